// flags: -mcpu=gfx1030 --lint -Wno-wait-missing -Wno-hazard

.type work_past_a_loop,@function
work_past_a_loop:
    s_mov_b32 s4, 0
.Lcount:
    v_add_nc_u32 v2, -1, v2
    v_cmp_eq_u32 vcc_lo, 0, v2
    s_or_b32 s4, s4, vcc_lo
    s_andn2_b32 exec_lo, exec_lo, s4 // note: the last lanes go off
    s_cbranch_execnz .Lcount
    v_mov_b32 v5, 0
    v_mov_b32 v2, 7 // warning: does nothing
    s_or_b32 exec_lo, exec_lo, s4
    global_store_dword v0, v2, s[0:1]
    s_endpgm

.type result_before_the_restore,@function
result_before_the_restore:
    s_and_saveexec_b32 s4, vcc_lo
    s_cbranch_execz .Lskipped
    v_sqrt_f32 v1, v1
.Lskipped:
    v_mov_b32 v0, v1 // warning: exec-not-restored
    s_or_b32 exec_lo, exec_lo, s4
    s_setpc_b64 s[30:31] // note: is used here

.type ballot_never_ends,@function
ballot_never_ends:
    v_cmpx_gt_u32 9, v0 // note: may leave no lane on
.Lpoll:
    global_load_dword v2, v0, s[0:1] glc
    v_cmp_ne_u32 s4, 0, v2
    s_cmp_eq_u32 s4, 0
    s_cbranch_scc1 .Lpoll // warning: never ends
    s_endpgm

.type ballot_ends_without_lanes,@function
ballot_ends_without_lanes:
    v_cmpx_gt_u32 9, v0
.Lwait:
    global_load_dword v2, v0, s[0:1] glc
    v_cmp_eq_u32 vcc_lo, 0, v2
    s_cbranch_vccnz .Lwait
    s_endpgm

.type counter_ends_it,@function
counter_ends_it:
    v_cmpx_gt_u32 9, v0
.Lsearch:
    v_cmp_eq_u32 vcc_lo, s4, v2
    s_cbranch_vccnz .Lfound
    s_sub_u32 s4, s4, 1
    s_cbranch_scc0 .Lsearch
.Lfound:
    s_endpgm

.type uniform_branch_never_ends,@function
uniform_branch_never_ends:
    v_cmpx_gt_u32 9, v0
.Luniform:
    s_add_u32 s4, s4, 1
    s_cmp_gt_u32 s4, 9
    s_cselect_b32 s5, -1, 0
    s_and_b32 vcc_lo, exec_lo, s5
    s_cbranch_vccz .Luniform // warning: never ends
    s_endpgm

.type first_lane_never_ends,@function
first_lane_never_ends:
    v_cmpx_gt_u32 9, v0
.Lbits:
    v_cmp_ne_u32 s4, 0, v2
    s_bcnt1_i32_b32 s5, s4
    v_add_nc_u32 v2, -1, v2
    s_cbranch_scc0 .Lbits // warning: never ends
    s_endpgm

.type tested_before_the_narrowing,@function
tested_before_the_narrowing:
    v_cmp_gt_u32 vcc_lo, 9, v0
    s_cbranch_vccz .Lnobody
    s_and_saveexec_b32 s4, vcc_lo
    s_sendmsg sendmsg(MSG_INTERRUPT)
.Lnobody:
    s_endpgm

.type mask_made_ahead,@function
mask_made_ahead:
    v_cmp_gt_u32 vcc_lo, 9, v0
    s_and_b32 s5, exec_lo, vcc_lo
    s_mov_b32 exec_lo, s5
    s_sendmsg sendmsg(MSG_INTERRUPT) // warning: exec-empty
    s_endpgm

.type constant_has_a_lane,@function
constant_has_a_lane:
    s_mov_b32 s4, exec_lo
    s_mov_b32 exec_lo, 1
    s_sendmsg sendmsg(MSG_INTERRUPT)
    s_mov_b32 exec_lo, s4
    s_endpgm

.type restore_of_an_untested_mask,@function
restore_of_an_untested_mask:
    v_cmpx_gt_u32 9, v0
    v_cmp_gt_u32 vcc_lo, 9, v1
    s_and_saveexec_b32 s4, vcc_lo
    s_cbranch_execz .Linner
    v_mov_b32 v2, 0
.Linner:
    s_or_b32 exec_lo, exec_lo, s4
    s_sendmsg sendmsg(MSG_INTERRUPT) // warning: exec-empty
    s_endpgm

.type restore_after_a_loop,@function
restore_after_a_loop:
    v_cmpx_gt_u32 9, v0
    s_mov_b32 s4, 0
.Lgather:
    v_add_nc_u32 v2, -1, v2
    v_cmp_eq_u32 vcc_lo, 0, v2
    s_or_b32 s4, s4, vcc_lo
    s_andn2_b32 exec_lo, exec_lo, s4
    s_cbranch_execnz .Lgather
    s_or_b32 exec_lo, exec_lo, s4
    s_sendmsg sendmsg(MSG_INTERRUPT) // warning: exec-empty
    s_endpgm

.type ballot_against_a_zero_in_registers,@function
ballot_against_a_zero_in_registers:
    v_cmpx_gt_u32 9, v0
.Lballot:
    v_add_nc_u32 v2, -1, v2
    v_cmp_eq_u32 s4, 0, v2
    s_mov_b32 s5, 0
    s_mov_b64 s[6:7], 0
    s_cmp_eq_u64 s[4:5], s[6:7]
    s_cbranch_scc1 .Lballot // warning: this loop never ends
    s_endpgm
