// flags: -mcpu=gfx900 --lint
.macro function name
.type \name,@function
\name:
.endm

function counted
    global_load_dword v1, v0, s[0:1]
    global_load_dwordx2 v[2:3], v0, s[0:1]      // note: the load starts here
    global_store_dword v0, v0, s[2:3]
    s_waitcnt vmcnt(2)                          // note: takes 2 later accesses
    v_add_f32 v1, v1, v1
    v_add_f32 v1, v1, v3                        // warning: v3 is read while the load
    v_add_f32 v1, v1, v2
    s_endpgm

function skipped_store
    global_load_dword v1, v0, s[0:1]
    s_cbranch_scc1 1f
    global_store_dword v0, v0, s[2:3]
1:  s_waitcnt vmcnt(1)
    v_mov_b32 v1, 0                             // warning: v1 is overwritten
    s_endpgm

function scalar_loads_overtake
    s_load_dwordx2 vcc, s[0:1], 0
    s_load_dword s4, s[0:1], 8
    s_waitcnt lgkmcnt(1)                        // note: needs a count of 0
    s_cbranch_vccz 1f                           // warning: vcc is read
1:  s_endpgm

function scalar_load_among_lds
    ds_read_b32 v1, v0
    s_load_dword s4, s[0:1], 0
    ds_read_b32 v2, v0
    s_waitcnt lgkmcnt(1)
    v_mov_b32 v3, v1
    v_mov_b32 v3, v2                            // warning: v2 is read while the LDS access
    s_endpgm

function overwriting_in_order
    global_load_dword v1, v0, s[0:1]
    global_load_short_d16_hi v1, v0, s[0:1]
    ds_read_u16_d16 v2, v0
    ds_read_u16_d16_hi v2, v0
    ds_read_b32 v1, v0                          // warning: v1 is overwritten
    s_endpgm

function flat_needs_both
    flat_load_dword v2, v[0:1]
    s_waitcnt vmcnt(0)
    v_mov_b32 v3, v2                            // warning: flat access
    s_endpgm

function full_counter
    ds_read_b32 v1, v0
    ds_read_b32 v2, v0
    .rept 14
    ds_write_b32 v0, v0
    .endr
    v_mov_b32 v3, v1
    v_mov_b32 v3, v2                            // warning: v2 is read
    s_endpgm

function across_iterations
    global_load_dword v1, v0, s[0:1]
1:  global_load_dword v2, v0, s[0:1]
    s_waitcnt vmcnt(1)
    v_add_f32 v3, v3, v1
    global_load_dword v1, v0, s[0:1]
    s_waitcnt vmcnt(1)
    v_add_f32 v3, v3, v2
    s_cbranch_scc1 1b
    s_endpgm

function only_round_the_loop
1:  v_add_f32 v3, v3, v1                        // warning: v1 is read
    global_load_dword v1, v0, s[0:1]
    s_cbranch_scc1 1b
    s_endpgm

function export_sources
    exp param0 v0, v0, v0, v0
    exp param1 v1, v1, v1, v1
    exp pos0 v2, v2, v2, v2 done
    s_waitcnt expcnt(1)
    v_mov_b32 v0, v2
    v_mov_b32 v1, 0                             // warning: an export may still be reading it
    s_endpgm

function other_lanes
    v_cmp_lt_u32 vcc, 4, v0
    s_and_saveexec_b64 s[4:5], vcc
    global_load_dword v1, v0, s[0:1]
    s_xor_b64 exec, exec, s[4:5]
    v_mov_b32 v1, 0
    s_or_b64 exec, exec, s[4:5]
    s_endpgm

function no_wait_at_entry
    v_mov_b32 v0, v1                            // warning: a load of the caller's
    s_setpc_b64 s[30:31]

function no_wait_at_return
    s_waitcnt 0
    global_load_dword v0, v[0:1], off
    s_setpc_b64 s[30:31]                        // warning: returns while the load of v0

function callee_waits
    global_load_dword v0, v[0:1], off
    s_swappc_b64 s[30:31], s[4:5]
    v_mov_b32 v1, v0
    s_endpgm
