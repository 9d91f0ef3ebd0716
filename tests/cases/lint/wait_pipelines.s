// flags: -mcpu=gfx90a --lint
.macro function name
.type \name,@function
\name:
.endm

.macro loads_in_turn
1:  global_load_dword v2, v0, s[0:1]
    s_waitcnt vmcnt(8)
    s_cbranch_scc1 1b
.endm

// Each stage may leave the loop.
.macro staged_loads count
1:
.rept 3
    global_load_dword v2, v0, s[0:1]
    s_waitcnt vmcnt(\count)
    s_cbranch_scc1 2f
.endr
    s_branch 1b
2:
.endm

function a_whole_trip_ends_it
    global_load_dword v1, v0, s[0:1]
    staged_loads 3
    v_mov_b32 v3, v1
    s_endpgm

function a_whole_trip_is_too_short
    global_load_dword v1, v0, s[0:1]
    staged_loads 4
    v_mov_b32 v3, v1                            // warning: wait-missing
    s_endpgm

function takes_eight_trips
    global_load_dword v1, v0, s[0:1]
    loads_in_turn
    v_mov_b32 v3, v1                            // warning: wait-missing
    s_endpgm

function takes_a_second_trip
    global_load_dword v1, v0, s[0:1]
1:  s_waitcnt vmcnt(1)
    global_load_dword v2, v0, s[0:1]
    s_cbranch_scc1 1b
    v_mov_b32 v3, v1                            // warning: wait-missing
    s_endpgm

function may_make_no_trip
    global_load_dword v1, v0, s[0:1]
1:  s_waitcnt vmcnt(1)
    s_cbranch_scc1 2f
    global_load_dword v2, v0, s[0:1]
    s_branch 1b
2:  v_mov_b32 v3, v1                            // warning: wait-missing
    s_endpgm

function loop_can_be_skipped
    global_load_dword v1, v0, s[0:1]
    s_cbranch_vccz 2f
    staged_loads 3
    v_mov_b32 v3, v1                            // warning: wait-missing
    s_endpgm

function load_of_the_last_trip
    loads_in_turn
    v_mov_b32 v3, v2                            // warning: wait-missing
    s_endpgm

function trips_add_nothing
    global_load_dword v1, v0, s[0:1]
1:  s_waitcnt vmcnt(8)
    s_cbranch_scc1 1b
    v_mov_b32 v3, v1                            // warning: wait-missing
    s_endpgm

.macro stage count
    ds_write_b32 v0, v1
    ds_read_b32 v2, v0 offset:256
    s_waitcnt lgkmcnt(\count)
.endm

function write_beside_a_pipeline
1:  s_barrier
    stage 1
    s_cbranch_scc1 1b
    ds_write_b32 v4, v5
    s_cbranch_vccz 1b
    s_endpgm

function outer_loop_fills_the_first_buffer
1:  ds_write_b32 v0, v5
2:  s_barrier                                   // warning: wait-barrier
    stage 1
    s_cbranch_scc1 2b
    s_waitcnt lgkmcnt(0)
    s_cbranch_vccz 1b
    s_endpgm

function write_beside_a_plain_loop
1:  s_barrier                                   // warning: wait-barrier
    stage 0
    s_cbranch_scc1 1b
    ds_write_b32 v4, v5
    s_cbranch_vccz 1b
    s_endpgm

function write_before_a_pipeline
    ds_write_b32 v4, v5
1:  s_barrier                                   // warning: wait-barrier
    stage 1
    s_cbranch_scc1 1b
    s_endpgm

function barrier_beside_a_pipeline
1:  stage 2
    s_cbranch_scc1 1b
    s_barrier
    s_cbranch_vccz 1b
    s_endpgm

function outer_loop_reads_the_last_buffer
1:  stage 2
    s_cbranch_scc1 1b
    s_barrier                                   // warning: wait-barrier
    ds_read_b32 v3, v0
    s_waitcnt lgkmcnt(0)
    s_cbranch_vccz 1b
    s_endpgm

function barrier_after_a_loop_of_barriers
1:  stage 1
    s_barrier
    ds_write_b32 v4, v5
    s_cbranch_scc1 1b
    s_barrier                                   // warning: wait-barrier
    s_cbranch_vccz 1b
    s_endpgm
