// flags: --lint -mcpu=gfx1030
// A kill is any narrowing whose test ends the shader, and a waterfall loop any compare with a lane's own value.

.macro shader name
.type \name,@function
\name:
  s_mov_b32 s20, exec_lo
  v_cmp_lt_f32 vcc_lo, 0, v2
.endm

.macro none_left
1:
  s_mov_b32 exec_lo, 0
  exp null off, off, off, off done vm
  s_endpgm
.endm

shader tested_by_a_compare
  s_andn2_b32 s20, s20, vcc_lo
  s_cmp_eq_u32 s20, 0
  s_cbranch_scc1 1f
  exp mrt0 v0, v1, v2, v3 done vm            // warning: killed-lanes-revived
  s_endpgm
  none_left

shader by_xor
  s_mov_b32 s21, s20
  s_xor_b32 s20, s20, vcc_lo
  s_cbranch_scc0 1f
  s_mov_b32 exec_lo, s20
  v_mul_f32 v0, v0, v3
  s_mov_b32 exec_lo, s21
  exp mrt0 v0, v1, v2, v3 done vm            // warning: killed-lanes-revived
  s_endpgm
  none_left

shader into_another_register
  s_and_b32 s22, vcc_lo, s20
  s_cbranch_scc0 1f
  s_mov_b32 exec_lo, s22
  v_mul_f32 v0, v0, v3
  s_mov_b32 exec_lo, s20
  exp mrt0 v0, v1, v2, v3 done vm            // warning: killed-lanes-revived
  s_endpgm
  none_left

shader into_another_register_mended
  s_and_b32 s22, vcc_lo, s20
  s_cbranch_scc0 1f
  s_mov_b32 exec_lo, s22
  exp mrt0 v0, v1, v2, v3 done vm
  s_endpgm
  none_left

shader by_cmpx
  v_cmpx_lt_f32 0.5, v3
  s_cbranch_execz 1f
  v_mul_f32 v0, v0, v3
  s_or_b32 exec_lo, exec_lo, s20
  exp mrt0 v0, v1, v2, v3 done vm            // warning: killed-lanes-revived
  s_endpgm
  none_left

shader complement_in_a_branch
  s_and_saveexec_b32 s21, vcc_lo
  v_cmp_lt_f32 s22, 0.5, v3
  s_not_b32 s23, s22
  s_andn2_b32 s24, s20, s23                  // warning: live-mask-lost
  s_cbranch_scc0 1f
  s_and_b32 exec_lo, s21, s24
  exp mrt0 v0, v1, v2, v3 done vm
  s_endpgm
  none_left

shader complement_after_exec
  s_not_b32 s23, vcc_lo
  s_and_b32 exec_lo, exec_lo, vcc_lo
  s_andn2_b32 s20, s20, s23
  s_cbranch_scc0 1f
  exp mrt0 v0, v1, v2, v3 done vm
  s_endpgm
  none_left

// The wave leaves if all its lanes agree, and otherwise none does.
shader vote
  s_andn2_b32 vcc_lo, exec_lo, vcc_lo
  s_cbranch_scc0 1f
  exp mrt0 v0, v1, v2, v3 done vm
1:
  s_endpgm

shader scc_lost_to_a_copy_of_the_live_mask
  s_mov_b32 s21, s20
  s_cmp_eq_u32 s2, 0
  s_andn2_b32 s21, s21, vcc_lo               // warning: scc-clobbered
  s_cselect_b32 s3, 1.0, 2.0
  s_mov_b32 exec_lo, s21
  v_mul_f32 v0, s3, v0
  exp mrt0 v0, v1, v2, v3 done vm
  s_endpgm

.macro kernel name
.type \name,@function
\name:
  s_mov_b32 s20, exec_lo
.endm

// The message would be reported if the narrowing could leave no lane.
kernel through_copies
  v_mov_b32 v5, v0
1:
  v_readfirstlane_b32 s4, v5
  s_mov_b32 s6, s4
  v_mov_b32 v6, s6
  v_cmp_ne_u32 vcc_lo, v0, v6
  s_andn1_saveexec_b32 s5, vcc_lo
  s_sendmsg sendmsg(MSG_INTERRUPT)
  s_xor_b32 exec_lo, exec_lo, s5
  s_cbranch_execnz 1b
  s_mov_b32 exec_lo, s20
  v_add_nc_u32 v2, s6, v0                    // warning: after a waterfall loop
  global_store_dword v1, v2, s[0:1]
  s_endpgm

kernel lane_by_number
1:
  s_mov_b32 s5, exec_lo
  s_ff1_i32_b32 s3, exec_lo
  v_readlane_b32 s4, v0, s3
  v_cmpx_eq_u32 s4, v0
  s_sendmsg sendmsg(MSG_INTERRUPT)
  s_andn2_b32 exec_lo, s5, exec_lo
  s_cbranch_execnz 1b
  s_mov_b32 exec_lo, s20
  v_add_nc_u32 v2, s4, v0                    // warning: after a waterfall loop
  global_store_dword v1, v2, s[0:1]
  s_endpgm

kernel other_lanes_than_the_first
  v_readfirstlane_b32 s4, v0
  v_cmpx_lt_u32 s4, v0
  s_sendmsg sendmsg(MSG_INTERRUPT)           // warning: exec-empty
  s_endpgm

kernel another_scalar
  v_readfirstlane_b32 s4, v0
  v_cmpx_eq_u32 s5, v0
  s_sendmsg sendmsg(MSG_INTERRUPT)           // warning: exec-empty
  s_endpgm

kernel tested_in_another_register
  v_cmp_lt_f32 vcc_lo, 0, v2
  s_and_b32 s4, exec_lo, vcc_lo
  s_cbranch_scc0 1f
  s_and_saveexec_b32 s5, vcc_lo
  s_sendmsg sendmsg(MSG_INTERRUPT)
1:
  s_endpgm
