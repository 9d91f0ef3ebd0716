// flags: -mcpu=gfx1030 --lint -Wno-wait-missing -Wno-hazard

.type lane_of_a_copys_copy,@function
lane_of_a_copys_copy:
    s_or_saveexec_b32 s4, -1
    v_cndmask_b32 v3, 0, v0, s4
    v_add_nc_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
    s_mov_b32 exec_lo, s4 // note: WWM ends
    v_mov_b32 v4, v3
    v_add_nc_u32 v5, 1, v4 // note: misses this write
    v_readlane_b32 s5, v5, 15 // warning: takes lane 15
    v_mov_b32 v2, s5
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type lane_of_the_value_itself,@function
lane_of_the_value_itself:
    s_or_saveexec_b32 s4, -1
    v_cndmask_b32 v3, 0, v0, s4
    v_add_nc_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
    s_mov_b32 exec_lo, s4
    v_readlane_b32 s5, v3, 15
    v_readlane_b32 s6, v0, 15
    v_add_nc_u32 v2, s5, s6
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type scan_goes_on_after_wwm,@function
scan_goes_on_after_wwm:
    s_or_saveexec_b32 s4, -1
    v_cndmask_b32 v3, 0, v0, s4
    v_add_nc_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
    s_mov_b32 exec_lo, s4
    v_add_nc_u32_dpp v2, v3, v3 row_shr:2 bound_ctrl:1 // warning: lanes that are off again
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type old_result_stays_in_the_other_lanes,@function
old_result_stays_in_the_other_lanes:
    s_or_saveexec_b32 s4, -1
    v_cndmask_b32 v3, 0, v0, s4
    v_add_nc_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
    s_mov_b32 exec_lo, s4
    v_mov_b32 v2, v3
    v_mov_b32 v3, v1 // note: only the lanes that are on
    s_or_saveexec_b32 s4, -1
    v_add_nc_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1 // warning: wwm-undefined-lanes
    s_mov_b32 exec_lo, s4
    v_add_nc_u32 v2, v2, v3
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type other_lanes_are_filled_first,@function
other_lanes_are_filled_first:
    s_or_saveexec_b32 s4, -1
    v_mov_b32 v3, 0
    s_mov_b32 exec_lo, s4
    v_mov_b32 v3, v1
    s_or_saveexec_b32 s4, -1
    v_add_nc_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
    s_mov_b32 exec_lo, s4
    v_mov_b32 v2, v3
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type inverted,@function
inverted:
    s_xor_saveexec_b32 s4, -1 // note: they go off here
    v_permlanex16_b32 v3, v0, 0, 0 // warning: exec inverted
    s_mov_b32 exec_lo, s4
    s_endpgm

.type spilt_sgpr_is_overwritten,@function
spilt_sgpr_is_overwritten:
    v_writelane_b32 v3, s8, 0
    s_or_saveexec_b32 s4, -1
    v_mov_b32 v3, 0 // warning: overwrites lane 0 of v3
    s_mov_b32 exec_lo, s4
    v_readlane_b32 s8, v3, 0 // note: fetched here
    s_endpgm

.type constant_mask_in_a_branch,@function
constant_mask_in_a_branch:
    v_mov_b32 v2, 1
    v_cmp_gt_u32 vcc_lo, v0, v1
    s_and_saveexec_b32 s4, vcc_lo
    s_mov_b32 s5, exec_lo
    s_mov_b32 exec_lo, 3
    v_mov_b32 v2, 0 // warning: wwm-clobber
    s_mov_b32 exec_lo, s5
    s_mov_b32 exec_lo, s4
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type constant_mask_picks_lanes,@function
constant_mask_picks_lanes:
    v_mov_b32 v2, 1
    s_mov_b32 s5, exec_lo
    s_mov_b32 exec_lo, 3
    v_mov_b32 v2, 0
    s_mov_b32 exec_lo, s5
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type borrowed_lanes_are_put_back,@function
borrowed_lanes_are_put_back:
    s_mov_b32 s5, exec_lo
    s_mov_b32 exec_lo, 3
    buffer_store_dword v2, off, s[0:3], s32
    v_writelane_b32 v2, s8, 1
    buffer_load_dword v2, off, s[0:3], s32
    s_mov_b32 exec_lo, s5
    s_setpc_b64 s[30:31]

.type borrowed_lane_is_not_saved,@function
borrowed_lane_is_not_saved:
    s_mov_b32 s5, exec_lo
    s_mov_b32 exec_lo, 3
    buffer_store_dword v2, off, s[0:3], s32
    v_writelane_b32 v2, s8, 2 // warning: belong to the caller
    buffer_load_dword v2, off, s[0:3], s32
    s_mov_b32 exec_lo, s5
    s_setpc_b64 s[30:31]

.type reload_of_unsaved_lanes,@function
reload_of_unsaved_lanes:
    buffer_store_dword v40, off, s[0:3], s32
    v_mov_b32 v40, 0
    s_or_saveexec_b32 s4, -1
    buffer_load_dword v40, off, s[0:3], s32 // warning: belong to the caller
    s_mov_b32 exec_lo, s4
    s_setpc_b64 s[30:31]

.type entered_twice,@function
entered_twice:
    s_or_saveexec_b32 s4, -1
    s_or_saveexec_b32 s5, -1
    s_mov_b32 exec_lo, s5
    global_store_dword v0, v2, s[0:1] // warning: wwm-side-effect
    s_endpgm

.type sum_strays_into_wwm,@function
sum_strays_into_wwm:
    v_mov_b32 v5, v0
    s_mov_b32 s2, 0
.Lsum:
    s_or_saveexec_b32 s4, -1
    v_add_nc_u32 v5, 3, v5 // warning: wwm-clobber
    s_mov_b32 exec_lo, s4
    v_cmp_lt_u32 vcc_lo, 40, v5
    s_or_b32 s2, s2, vcc_lo
    s_andn2_b32 exec_lo, exec_lo, s2
    s_cbranch_execnz .Lsum
    s_or_b32 exec_lo, exec_lo, s2
    global_store_dword v0, v5, s[0:1]
    s_endpgm

.type spill_strays_into_wwm,@function
spill_strays_into_wwm:
    buffer_store_dword v0, off, s[0:3], s32 offset:4
    v_cmp_gt_u32 vcc_lo, 9, v0
    s_and_saveexec_b32 s6, vcc_lo
    v_mov_b32 v5, 1
    s_or_saveexec_b32 s4, -1
    buffer_store_dword v5, off, s[0:3], s32 offset:4 // warning: wwm-clobber
    s_mov_b32 exec_lo, s4
    s_or_b32 exec_lo, exec_lo, s6
    buffer_load_dword v5, off, s[0:3], s32 offset:4
    global_store_dword v0, v5, s[8:9]
    s_setpc_b64 s[30:31]
