// flags: -mcpu=gfx900 --lint
.macro function name
.type \name,@function
\name:
.endm

function subroutine_loads
    s_call_b64 s[8:9], 1f
    v_mov_b32 v2, v1                            // warning: v1 is read
    s_endpgm
1:  global_load_dword v1, v0, s[0:1]
    s_setpc_b64 s[8:9]

function callers_stay_apart
    global_load_dword v1, v0, s[0:1]
    s_call_b64 s[8:9], 1f
    s_waitcnt vmcnt(1)
    global_load_dword v2, v1, s[0:1]
    s_call_b64 s[8:9], 1f
    v_mov_b32 v3, v1
    v_mov_b32 v3, v2                            // warning: v2 is read
    s_endpgm
1:  global_store_dword v0, v0, s[0:1]
    s_setpc_b64 s[8:9]

function choice_of_targets
    global_load_dword v1, v0, s[0:1]
    s_getpc_b64 s[8:9]
1:  s_cselect_b32 s4, 2f - 1b, 20
    s_add_u32 s8, s8, s4
    s_addc_u32 s9, s9, 0
    s_setpc_b64 s[8:9]
    s_endpgm
2:  v_mov_b32 v2, v1                            // warning: v1 is read
    s_endpgm

// The load is in flight only where the jump leads to its wait.
function resumption
    s_getpc_b64 s[8:9]
1:  s_mov_b32 s4, 4f - 1b
    s_cbranch_vccz 2f
    global_load_dword v1, v0, s[0:1]
    s_mov_b32 s4, 3f - 1b
2:  s_add_u32 s8, s8, s4
    s_addc_u32 s9, s9, 0
    s_setpc_b64 s[8:9]
3:  s_waitcnt vmcnt(0)
4:  v_mov_b32 v1, 0
    s_endpgm
