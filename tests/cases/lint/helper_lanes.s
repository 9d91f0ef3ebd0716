// flags: -mcpu=gfx1100 --lint -Wno-wait-missing -Wno-hazard

// gfxas: stage(ps)
.type swizzle_in_exact,@function
swizzle_in_exact:
    ds_swizzle_b32 v2, v0 offset:swizzle(QUAD_PERM,1,0,3,2) // warning: helper lanes are off
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type fetches_inactive_inputs,@function
fetches_inactive_inputs:
    v_mov_b32_dpp v2, v0 quad_perm:[1,0,3,2] fi:1
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type fetches_inactive_results,@function
fetches_inactive_results:
    v_add_f32 v1, v0, v0 // note: runs in Exact
    v_mov_b32_dpp v2, v1 dpp8:[1,0,3,2,5,4,7,6] fi:1 // warning: wqm-missing
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type result_is_dropped,@function
result_is_dropped:
    v_mov_b32_dpp v3, v0 quad_perm:[1,0,3,2]
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type rows_are_no_quads,@function
rows_are_no_quads:
    v_mov_b32_dpp v2, v0 row_shr:1
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type parameter_spread_in_a_branch,@function
parameter_spread_in_a_branch:
    s_mov_b32 s8, exec_lo
    s_wqm_b32 exec_lo, exec_lo
    lds_param_load v3, attr0.x // note: each lane of the quad
    v_mov_b32_dpp v2, v3 quad_perm:[0,0,0,0]
    v_cmpx_lt_f32 0, v0 // note: may go off here
    v_add_f32_dpp v2, v3, v2 quad_perm:[1,1,1,1] // warning: spreads the parameter
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type parameter_fetched_in_a_branch,@function
parameter_fetched_in_a_branch:
    lds_param_load v3, attr0.x
    s_mov_b32 s8, exec_lo
    v_cmpx_lt_f32 0, v0
    v_mov_b32_dpp v2, v3 quad_perm:[0,0,0,0] fi:1
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type parameter_spread_in_strict_wqm,@function
parameter_spread_in_strict_wqm:
    s_mov_b32 s8, exec_lo
    v_cmpx_lt_f32 0, v0
    s_mov_b32 s9, exec_lo
    s_wqm_b32 exec_lo, exec_lo
    lds_param_load v3, attr0.x
    v_mov_b32_dpp v3, v3 quad_perm:[0,0,0,0]
    s_mov_b32 exec_lo, s9
    v_mov_b32 v2, v3
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type parameter_fills_the_other_arm,@function
parameter_fills_the_other_arm:
    v_mov_b32 v2, 0
    s_mov_b32 s8, exec_lo
    v_cmpx_lt_f32 0, v0
    lds_param_load v2, attr0.x // warning: wwm-clobber
    v_interp_p10_f32 v2, v2, v0, v2
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type first_lane_in_wqm,@function
first_lane_in_wqm:
    s_mov_b32 s8, exec_lo
    v_add_nc_u32 v3, 1, v0
    v_readfirstlane_b32 s4, v3
    s_wqm_b32 exec_lo, exec_lo
    v_readfirstlane_b32 s5, v3 // warning: wqm-missing
    v_add_f32 v2, s4, s5
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm

// gfxas: stage(ps)
.type kill_takes_waiting_lanes,@function
kill_takes_waiting_lanes:
    s_mov_b32 s8, exec_lo
    v_cmp_lt_f32 s9, 0, v1 // note: not limited to the lanes that are on
    v_cmp_lt_f32 vcc_lo, 0, v0
    s_and_saveexec_b32 s10, vcc_lo // note: they go off here
    s_and_not1_b32 s8, s8, s9 // warning: live-mask-lost
    s_cbranch_scc0 .Lnone
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm
.Lnone:
    s_endpgm

// gfxas: stage(ps)
.type kill_by_keep_mask,@function
kill_by_keep_mask:
    s_mov_b32 s8, exec_lo
    v_cmpx_lt_f32 0, v0
    v_cmp_lt_f32 s9, 0, v1
    s_and_b32 s8, s8, s9 // warning: live-mask-lost
    s_cbranch_scc0 .Lnone_kept
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm
.Lnone_kept:
    s_endpgm

// gfxas: stage(ps)
.type live_mask_takes_the_compare,@function
live_mask_takes_the_compare:
    s_mov_b32 s8, exec_lo
    v_cmp_lt_f32 vcc_lo, 0, v1
    s_cmp_eq_u32 s0, 0
    s_and_not1_b32 s8, s8, vcc_lo // warning: change of the live mask
    s_cselect_b32 s1, 1.0, 2.0
    v_mov_b32 v2, s1
    s_mov_b32 exec_lo, s8
    exp mrt0 v2, v2, v2, v2 done
    s_endpgm
