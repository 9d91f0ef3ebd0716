// flags: -mcpu=gfx900 --lint -Wno-wait-missing
.macro AIM label
    s_getpc_b64 s[4:5]
.Lpc\@:
    s_add_u32 s4, s4, \label - .Lpc\@
    s_addc_u32 s5, s5, 0
.endm

// Two paths bring two targets, and each of those is checked.
.type two_targets,@function
two_targets:
    s_and_saveexec_b64 s[6:7], vcc
    AIM 1f
    s_cbranch_vccz 0f
    AIM 2f
0:  s_setpc_b64 s[4:5]
1:  s_setpc_b64 s[30:31]        // warning: exec-not-restored
2:  s_or_b64 exec, exec, s[6:7]
    s_setpc_b64 s[30:31]

// One path brings an unknown target, although all code is reached.
.type one_unknown,@function
one_unknown:
    s_cbranch_scc0 1f
    s_cbranch_vccz 0f
    AIM 1f
0:  s_setpc_b64 s[4:5]          // note: not-checked
1:  s_setpc_b64 s[30:31]

// The helper changes the address that the jump goes through.
.type helper,@function
helper:
    s_load_dwordx2 s[4:5], s[8:9], 0
    s_waitcnt lgkmcnt(0)
    s_add_u32 s4, s4, 8
    s_setpc_b64 s[10:11]
.type after_helper,@function
after_helper:
    AIM 1f
    s_call_b64 s[10:11], helper
    s_setpc_b64 s[4:5]          // note: not-checked
1:  s_setpc_b64 s[30:31]

// A pointer that is passed in or loaded leads to another function.
.type tail_call,@function
tail_call:
    s_cbranch_scc0 0f
    v_readfirstlane_b32 s4, v0
    v_readfirstlane_b32 s5, v1
0:  s_setpc_b64 s[4:5]

// A computed one need not, and nor need one that may come from a table of the function's labels.
.type computed,@function
computed:
    s_add_u32 s4, s4, s6
    s_setpc_b64 s[4:5]          // note: not-checked
.type by_table,@function
by_table:
    s_load_dwordx2 s[4:5], s[8:9], 0
.Lagain:
    s_waitcnt lgkmcnt(0)
    s_setpc_b64 s[4:5]          // note: not-checked
.rodata
    .quad .Lagain
