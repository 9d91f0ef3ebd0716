// flags: -mcpu=gfx1030 --lint -Wno-wait-missing -Wno-hazard

.type overwritten_on_one_path_round_a_loop,@function
overwritten_on_one_path_round_a_loop:
    s_mov_b32 s4, exec_lo
.Lround:
    v_cmpx_gt_u32 s8, v0
    global_store_dword v0, v2, s[0:1]
    s_mov_b32 exec_lo, s4 // warning: exec-save-clobbered
    s_bitcmp1_b32 s8, 0
    s_cbranch_scc0 .Leven
    v_cmp_eq_u32 s4, 0, v2 // note: overwritten here
.Leven:
    s_sub_u32 s8, s8, 1
    s_cbranch_scc0 .Lround
    s_endpgm

.type break_mask_overwritten,@function
break_mask_overwritten:
    s_mov_b32 s4, 0
.Lbreaks:
    s_bitcmp1_b32 s8, 0
    s_cbranch_scc0 .Lkept
    s_load_dword s4, s[0:1], 0 // note: overwritten here
.Lkept:
    v_add_nc_u32 v2, -1, v2
    v_cmp_eq_u32 vcc_lo, 0, v2
    s_or_b32 s4, s4, vcc_lo
    s_andn2_b32 exec_lo, exec_lo, s4
    s_cbranch_execnz .Lbreaks
    s_or_b32 exec_lo, exec_lo, s4 // warning: exec-save-clobbered
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type break_mask_cleared_in_each_trip,@function
break_mask_cleared_in_each_trip:
.Lcleared:
    s_mov_b32 s4, 0
    v_add_nc_u32 v2, -1, v2
    v_cmp_eq_u32 vcc_lo, 0, v2
    s_or_b32 s4, s4, vcc_lo
    s_andn2_b32 exec_lo, exec_lo, s4
    s_cbranch_execnz .Lcleared
    s_or_b32 exec_lo, exec_lo, s4 // warning: exec-save-clobbered
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type spill_lane_reused,@function
spill_lane_reused:
    s_and_saveexec_b32 s4, vcc_lo
    v_writelane_b32 v7, s4, 2 // note: put in that lane here
    s_mul_i32 s4, s8, s9
    v_writelane_b32 v7, s4, 2 // note: overwritten here
    v_readlane_b32 s5, v7, 2
    s_or_b32 exec_lo, exec_lo, s5 // warning: from lane 2 of v7
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type spill_lane_under_vector_work,@function
spill_lane_under_vector_work:
    s_and_saveexec_b32 s4, vcc_lo
    v_writelane_b32 v7, s4, 2
    v_mov_b32 v7, 0
    v_readlane_b32 s5, v7, 2
    s_or_b32 exec_lo, exec_lo, s5 // warning: from lane 2 of v7
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type flag_guards_the_restore,@function
flag_guards_the_restore:
    s_mov_b32 s9, 0
    s_cmp_lt_u32 s0, s1
    s_cbranch_scc1 .Lunsaved
    s_and_saveexec_b32 s40, vcc_lo
    s_mov_b32 s9, 1
.Lunsaved:
    global_store_dword v0, v2, s[0:1]
    s_cmp_eq_u32 s9, 0
    s_cbranch_scc1 .Lunrestored
    s_or_b32 exec_lo, exec_lo, s40
.Lunrestored:
    s_setpc_b64 s[30:31]

.type mask_flag_guards_the_restore,@function
mask_flag_guards_the_restore:
    s_mov_b32 s9, -1
    s_cmp_lt_u32 s0, s1
    s_cbranch_scc1 .Lno_save
    s_mov_b32 s10, exec_lo
    s_mov_b32 exec_lo, 1
    s_mov_b32 s9, 0
.Lno_save:
    s_and_b32 vcc_lo, exec_lo, s9
    s_cbranch_vccnz .Lno_restore
    s_mov_b32 exec_lo, s10
.Lno_restore:
    s_setpc_b64 s[30:31]

.type same_compare_guards_both,@function
same_compare_guards_both:
    s_cmp_lt_u32 s0, 5
    s_cbranch_scc1 .Lsmall
    s_and_saveexec_b32 s10, vcc_lo
.Lsmall:
    global_store_dword v0, v2, s[0:1]
    s_cmp_lt_u32 s0, 5
    s_cbranch_scc1 .Lsmall_again
    s_or_b32 exec_lo, exec_lo, s10
.Lsmall_again:
    s_setpc_b64 s[30:31]

.type unset_bits_are_masked_away,@function
unset_bits_are_masked_away:
    s_mov_b32 s4, exec_lo
    s_and_b32 s5, s40, 0
    v_cmpx_gt_u32 9, v0
    s_or_b32 s5, s5, s4
    s_mov_b32 exec_lo, s5
    s_setpc_b64 s[30:31]

.globl callers_sgpr
.type callers_sgpr,@function
callers_sgpr:
    s_and_saveexec_b32 s80, vcc_lo // warning: belongs to the caller
    s_mov_b32 exec_lo, s80
    s_setpc_b64 s[30:31] // note: without having restored s80

.globl callers_sgpr_is_put_back
.type callers_sgpr_is_put_back,@function
callers_sgpr_is_put_back:
    s_mov_b32 s4, s80
    s_and_saveexec_b32 s80, vcc_lo
    s_mov_b32 exec_lo, s80
    s_mov_b32 s80, s4
    s_setpc_b64 s[30:31]

.type local_convention,@function
local_convention:
    s_and_saveexec_b32 s80, vcc_lo
    s_mov_b32 exec_lo, s80
    s_setpc_b64 s[30:31]
