// flags: -mcpu=gfx900 --lint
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
