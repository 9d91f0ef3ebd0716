// flags: -mcpu=gfx942 --lint -Wno-wait-missing -Wno-hazard

.macro describe name
.pushsection .rodata
.p2align 6
.amdhsa_kernel \name
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_user_sgpr_dispatch_id 1
    .amdhsa_enable_private_segment 1
    .amdhsa_private_segment_fixed_size 16
    .amdhsa_next_free_vgpr 16
    .amdhsa_next_free_sgpr 16
    .amdhsa_accum_offset 8
.end_amdhsa_kernel
.popsection
.endm

.globl constant_mask
.p2align 8
.type constant_mask,@function
constant_mask:
    s_bfm_b64 exec, 16, 0 // note: they go off here
    v_mov_b32 v2, 1 // warning: without lanes 16 to 63
    s_mov_b64 exec, -1
    global_store_dword v0, v2, s[0:1] // note: is used here
    s_endpgm
    describe constant_mask

.globl constants_that_cover_the_use
.p2align 8
.type constants_that_cover_the_use,@function
constants_that_cover_the_use:
    s_mov_b64 exec, 0xffff
    v_mov_b32 v2, 1
    s_mov_b64 exec, 0xffff0000
    v_mov_b32 v2, 2
    s_mov_b32 s4, 0xff
    s_lshl_b32 exec_lo, s4, 12
    s_mov_b32 exec_hi, 0
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe constants_that_cover_the_use

.globl through_an_agpr_and_a_compare
.p2align 8
.type through_an_agpr_and_a_compare,@function
through_an_agpr_and_a_compare:
    v_cmpx_gt_u32 vcc, 9, v0
    v_accvgpr_write_b32 a0, v0 // warning: unwritten-lanes
    s_mov_b64 exec, -1
    v_accvgpr_read_b32 v2, a0
    v_cmp_eq_u32 s[4:5], 3, v2
    s_and_b64 exec, exec, s[4:5]
    global_store_dword v0, v0, s[0:1]
    s_endpgm
    describe through_an_agpr_and_a_compare

.globl compare_is_masked_away
.p2align 8
.type compare_is_masked_away,@function
compare_is_masked_away:
    v_cmp_gt_u32 s[8:9], 9, v0
    s_and_saveexec_b64 s[6:7], s[8:9]
    v_mov_b32 v2, v0
    s_mov_b64 exec, s[6:7]
    v_cmp_eq_u32 s[4:5], 3, v2
    s_and_b64 s[4:5], s[4:5], s[8:9]
    s_and_b64 exec, exec, s[4:5]
    global_store_dword v0, v0, s[0:1]
    s_endpgm
    describe compare_is_masked_away

.globl both_arms
.p2align 8
.type both_arms,@function
both_arms:
    v_cmp_gt_u32 vcc, 9, v0
    s_and_saveexec_b64 s[4:5], vcc
    v_mov_b32 v2, 1
    s_andn2_b64 exec, s[4:5], exec
    v_mov_b32 v2, 2
    s_mov_b64 exec, s[4:5]
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe both_arms

.globl select_picks_the_written_side
.p2align 8
.type select_picks_the_written_side,@function
select_picks_the_written_side:
    v_cmp_gt_u32 vcc, 9, v0
    s_and_saveexec_b64 s[4:5], vcc
    v_mov_b32 v2, 1
    s_mov_b64 exec, s[4:5]
    v_cndmask_b32 v2, 0, v2, vcc
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe select_picks_the_written_side

.globl select_picks_the_other_side
.p2align 8
.type select_picks_the_other_side,@function
select_picks_the_other_side:
    v_cmp_gt_u32 vcc, 9, v0
    s_and_saveexec_b64 s[4:5], vcc
    v_mov_b32 v2, 1 // warning: unwritten-lanes
    s_mov_b64 exec, s[4:5]
    v_cndmask_b32 v2, v2, v0, vcc
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe select_picks_the_other_side

.globl test_is_repeated
.p2align 8
.type test_is_repeated,@function
test_is_repeated:
    v_cmpx_gt_u32 vcc, 9, v0
    v_mov_b32 v2, 1
    s_mov_b64 exec, -1
    v_cmpx_gt_u32 vcc, 5, v0
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe test_is_repeated

.globl flag_is_tested
.p2align 8
.type flag_is_tested,@function
flag_is_tested:
    global_load_dword v1, v0, s[0:1]
    v_mov_b32 v3, 0
    v_cmpx_gt_u32 vcc, 9, v1
    v_mov_b32 v2, v1
    v_mov_b32 v3, 1
    s_mov_b64 exec, -1
    v_cmpx_ne_u32 vcc, 0, v3
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe flag_is_tested

.globl other_data_is_tested
.p2align 8
.type other_data_is_tested,@function
other_data_is_tested:
    global_load_dword v1, v0, s[0:1]
    v_cmpx_gt_u32 vcc, 9, v0
    v_mov_b32 v2, 1 // warning: unwritten-lanes
    s_mov_b64 exec, -1
    v_cmpx_gt_u32 vcc, 5, v1
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe other_data_is_tested

.globl ignored_dword
.p2align 8
.type ignored_dword,@function
ignored_dword:
    v_mov_b32 v4, 0
    v_cmpx_gt_u32 vcc, 9, v0
    v_mov_b32 v5, 1
    s_mov_b64 exec, -1
    v_mad_u64_u32 v[2:3], vcc, v0, 3, v[4:5]
    global_store_dword v0, v2, s[0:1]
    v_pk_mul_f32 v[2:3], v[4:5], v[4:5] op_sel_hi:[0,0]
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe ignored_dword

.globl first_lane_is_read
.p2align 8
.type first_lane_is_read,@function
first_lane_is_read:
    v_mbcnt_lo_u32_b32 v1, exec_lo, 0
    v_mbcnt_hi_u32_b32 v1, exec_hi, v1
    v_cmp_eq_u32 vcc, 0, v1
    s_and_saveexec_b64 s[4:5], vcc
    global_atomic_add v2, v1, v0, s[0:1] sc0
    s_mov_b64 exec, s[4:5]
    v_readfirstlane_b32 s4, v2
    v_mov_b32 v2, s4
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe first_lane_is_read

.globl dpp_reads_known_lanes
.p2align 8
.type dpp_reads_known_lanes,@function
dpp_reads_known_lanes:
    s_mov_b32 exec_lo, 0x11111111
    s_mov_b32 exec_hi, 0x11111111
    v_mov_b32 v3, 1
    v_mov_b32 v4, 1 // warning: unwritten-lanes
    s_mov_b64 exec, -1
    v_mov_b32_dpp v2, v3 quad_perm:[0,0,0,0]
    global_store_dword v0, v2, s[0:1]
    v_mov_b32_dpp v2, v4 quad_perm:[1,1,1,1]
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe dpp_reads_known_lanes

.globl scalar_test_is_repeated
.p2align 8
.type scalar_test_is_repeated,@function
scalar_test_is_repeated:
    s_cmp_eq_u32 s2, 7
    s_cbranch_scc0 .Lnarrow
    v_mov_b32 v2, 0
.Lnarrow:
    v_cmpx_gt_u32 vcc, 9, v0
    v_mov_b32 v2, 1
    s_mov_b64 exec, -1
    s_cmp_lg_u32 s2, 7
    s_cbranch_scc1 .Lunused
    global_store_dword v0, v2, s[0:1]
.Lunused:
    s_endpgm
    describe scalar_test_is_repeated

.globl carrier_is_copied_in_a_branch
.p2align 8
.type carrier_is_copied_in_a_branch,@function
carrier_is_copied_in_a_branch:
    v_writelane_b32 v7, s2, 5 // note: is put in a lane here
    v_cmp_gt_u32 vcc, 3, v0
    s_and_saveexec_b64 s[4:5], vcc
    v_accvgpr_write_b32 a0, v7 // warning: may leave out lane 5
    s_mov_b64 exec, s[4:5]
    v_accvgpr_read_b32 v6, a0
    v_readlane_b32 s2, v6, 5 // note: fetched here
    v_mov_b32 v2, s2
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe carrier_is_copied_in_a_branch

.globl carrier_is_spilt_in_two_parts
.p2align 8
.type carrier_is_spilt_in_two_parts,@function
carrier_is_spilt_in_two_parts:
    v_writelane_b32 v7, s2, 5
    scratch_store_dword off, v7, off
    s_not_b64 exec, exec
    scratch_store_dword off, v7, off
    scratch_load_dword v6, off, off
    s_not_b64 exec, exec
    scratch_load_dword v6, off, off
    v_readlane_b32 s2, v6, 5
    v_mov_b32 v2, s2
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe carrier_is_spilt_in_two_parts

.globl constant_mask_is_a_lane_short
.p2align 8
.type constant_mask_is_a_lane_short,@function
constant_mask_is_a_lane_short:
    v_writelane_b32 v7, s2, 0
    v_writelane_b32 v7, s3, 1
    s_mov_b64 s[4:5], exec
    s_mov_b64 exec, 1
    scratch_store_dword off, v7, off // warning: may leave out lane 1
    s_mov_b64 exec, 3
    scratch_load_dword v6, off, off
    s_mov_b64 exec, s[4:5]
    v_readlane_b32 s2, v6, 1
    v_mov_b32 v2, s2
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe constant_mask_is_a_lane_short

.globl value_outlives_its_waterfall
.p2align 8
.type value_outlives_its_waterfall,@function
value_outlives_its_waterfall:
    s_mov_b64 s[4:5], exec
    s_mov_b32 s9, 0
.Ltrip:
    v_readfirstlane_b32 s8, v0 // note: each trip reads
    v_cmp_eq_u32 vcc, s8, v0
    s_add_u32 s9, s9, s8
    s_andn2_b64 exec, exec, vcc
    s_cbranch_execnz .Ltrip
    s_mov_b64 exec, s[4:5]
    v_mov_b32 v2, s9
    v_add_u32 v2, s8, v2 // warning: after a waterfall loop
    global_store_dword v0, v2, s[0:1]
    s_endpgm
    describe value_outlives_its_waterfall

// The branch spills and reloads v3 while it holds nothing, as compilers do with the whole of a tuple.
.globl spill_of_nothing
.p2align 8
.type spill_of_nothing,@function
spill_of_nothing:
    v_cmp_gt_u32 vcc, 7, v0
    s_and_saveexec_b64 s[4:5], vcc
    scratch_store_dword off, v3, off
    scratch_load_dword v3, off, off
    s_andn2_b64 exec, s[4:5], exec
    v_mov_b32 v3, 1 // warning: unwritten-lanes
    s_mov_b64 exec, s[4:5]
    global_store_dword v0, v3, s[0:1] // note: is used here
    s_endpgm
    describe spill_of_nothing
