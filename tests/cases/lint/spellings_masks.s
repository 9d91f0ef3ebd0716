// flags: --lint -mcpu=gfx1030 -Wno-wait-missing
// A mask is the same one after a copy, and a test of exec the same however it branches.

.macro function name
.type \name,@function
\name:
.endm

function quads_made_in_a_register
  s_mov_b32 s20, exec_lo
  s_wqm_b32 s21, s20
  s_mov_b32 exec_lo, s21                     // note: helper lanes come on here
  v_add_f32 v0, 0.5, v0
  global_store_dword v2, v0, s[12:13]        // warning: wqm-side-effect
  s_mov_b32 exec_lo, s20
  image_sample v4, v[0:1], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D
  exp mrt0 v4, v4, v4, v4 done vm
  s_endpgm

function saved_late_and_copied
  s_wqm_b32 exec_lo, exec_lo
  s_mov_b32 s21, exec_lo                     // note: saves exec after s_wqm
  s_mov_b32 s20, s21
  s_and_b32 s22, exec_lo, s20
  s_mov_b32 exec_lo, s22                     // warning: live-mask-lost
  exp mrt0 v0, v1, v2, v3 done vm
  s_endpgm

function copy_of_the_live_mask_overwritten
  s_mov_b32 s21, exec_lo
  s_mov_b32 s20, s21                         // note: the live mask is saved here
  s_wqm_b32 exec_lo, exec_lo
  s_load_dword s20, s[0:1], 0                // note: is overwritten here
  s_and_b32 exec_lo, s20, exec_lo            // warning: live-mask-lost
  exp mrt0 v0, v1, v2, v3 done vm
  s_endpgm

function skipped_by_a_jump
  v_cmp_lt_f32 vcc_lo, 0, v0
  s_and_saveexec_b32 s4, vcc_lo              // note: go off here
  s_cmp_lg_u32 exec_lo, 0
  s_cbranch_scc1 1f
  s_branch 2f
1:
  v_sqrt_f32 v0, v0
2:
  v_mov_b32 v1, 0                            // warning: exec-not-restored
  s_or_b32 exec_lo, exec_lo, s4
  global_store_dword v1, v0, s[0:1]          // note: is used here
  s_endpgm

function mask_made_before_it_is_moved
  v_cmp_lt_f32 vcc_lo, 0, v0
  s_cmp_eq_u32 s2, 0
  s_and_b32 s4, exec_lo, vcc_lo              // warning: scc-clobbered
  s_mov_b32 exec_lo, s4
  s_cselect_b32 s3, 1.0, 2.0
  v_mul_f32 v0, s3, v0
  global_store_dword v1, v0, s[0:1]
  s_endpgm
