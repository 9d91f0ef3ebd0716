// flags: -mcpu=gfx1100 --lint -Wextra
.macro function name
.type \name,@function
\name:
.endm

function ends_nothing
    global_load_b32 v1, v0, s[0:1]
    s_waitcnt vmcnt(0)
    v_mov_b32 v2, v1
    s_waitcnt vmcnt(0)                          // warning: ends nothing
    v_mov_b32 v3, v1
    s_endpgm

function too_strict
    global_load_b32 v1, v0, s[0:1]
1:  global_load_b32 v2, v0, s[0:1]              // note: too soon
    s_waitcnt vmcnt(0)                          // warning: stricter than any later use needs
    v_mov_b32 v3, v1
    global_load_b32 v1, v0, s[0:1]
    s_waitcnt vmcnt(1)
    v_mov_b32 v3, v2
    s_cbranch_scc1 1b
    s_endpgm

function serves_a_later_use
    global_load_b32 v1, v0, s[0:1]
    global_load_b32 v2, v0, s[0:1]
    s_waitcnt vmcnt(0)
    v_mov_b32 v3, v1
    s_cbranch_scc1 1f
    v_mov_b32 v3, v2
1:  s_endpgm

function fences
    global_store_b32 v0, v0, s[0:1]
    s_waitcnt_vscnt null, 0
    v_mov_b32 v3, 0
    ds_load_b32 v1, v0
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v3, 1
    s_barrier
    s_waitcnt vmcnt(0)
    buffer_gl0_inv
    s_endpgm
