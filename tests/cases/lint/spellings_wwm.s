// flags: --lint -mcpu=gfx900
// WWM begins wherever the old mask is kept and every other lane comes on, however that is written.

.macro function name
.type \name,@function
\name:
.endm

function ones_in_a_register
  s_mov_b64 s[6:7], -1
  s_or_saveexec_b64 s[4:5], s[6:7]
  global_store_dword v1, v0, s[0:1]          // warning: wwm-side-effect
  s_mov_b64 exec, s[4:5]
  s_endpgm

function or_not_zero
  s_orn1_saveexec_b64 s[4:5], 0
  global_store_dword v1, v0, s[0:1]          // warning: wwm-side-effect
  s_mov_b64 exec, s[4:5]
  s_endpgm

function saved_by_or
  s_or_b64 s[4:5], exec, 0
  s_or_b64 exec, exec, -1
  global_store_dword v1, v0, s[0:1]          // warning: wwm-side-effect
  s_mov_b64 exec, s[4:5]
  s_endpgm

function work_after_the_save
  s_mov_b64 s[4:5], exec
  v_add_u32 v0, 1, v0
  s_mov_b64 s[8:9], s[4:5]
  s_xnor_b64 exec, exec, exec
  global_store_dword v1, v0, s[0:1]          // warning: wwm-side-effect
  s_and_b64 exec, exec, s[8:9]
  global_store_dword v1, v0, s[2:3]
  s_endpgm

function by_halves
  s_mov_b32 s4, exec_lo
  s_mov_b32 s5, exec_hi
  s_mov_b32 exec_lo, -1
  s_mov_b32 exec_hi, -1
  global_store_dword v1, v0, s[0:1]          // warning: wwm-side-effect
  s_mov_b32 exec_lo, s4
  s_mov_b32 exec_hi, s5
  global_store_dword v1, v0, s[2:3]
  s_endpgm

function saved_in_lanes
  v_writelane_b32 v9, exec_lo, 0
  v_writelane_b32 v9, exec_hi, 1
  s_mov_b64 exec, -1
  global_store_dword v1, v0, s[0:1]          // warning: wwm-side-effect
  s_endpgm

function inverted
  s_mov_b64 s[4:5], exec
  s_not_b64 exec, exec
  s_nop 4
  v_add_u32_dpp v3, v0, v0 row_shr:1 bound_ctrl:1 // warning: exec inverted
  s_mov_b64 exec, s[4:5]
  global_store_dword v1, v3, s[0:1]
  s_endpgm

function stale_lanes
  s_mov_b64 s[4:5], exec
  v_lshlrev_b32 v2, 1, v0
  s_cmp_eq_u32 0, 0
  s_orn2_b64 exec, s[4:5], exec
  s_nop 4
  v_add_u32_dpp v3, v2, v2 row_shr:1 bound_ctrl:1 // warning: wwm-undefined-lanes
  s_mov_b64 exec, s[4:5]
  global_store_dword v1, v3, s[0:1]
  s_endpgm

function filled_first
  s_mov_b64 s[4:5], exec
  v_lshlrev_b32 v2, 1, v0
  s_not_b64 exec, exec
  v_mov_b32 v2, 0
  s_not_b64 exec, exec
  s_mov_b64 exec, -1
  s_nop 4
  v_add_u32_dpp v3, v2, v2 row_shr:1 bound_ctrl:1
  s_mov_b64 exec, s[4:5]
  global_store_dword v1, v3, s[0:1]
  s_endpgm

// None of these is WWM.
function low_half_only
  s_mov_b64 s[4:5], exec
  s_bfm_b64 exec, 32, 0
  global_store_dword v1, v0, s[0:1]
  s_mov_b64 exec, s[4:5]
  s_endpgm

function saveexec_as_a_restore
1:
  v_cmpx_gt_u32 vcc, 7, v0
  v_mov_b32 v0, 0
  s_mov_b64 s[6:7], -1
  s_or_saveexec_b64 vcc, s[6:7]
  global_store_dword v1, v0, s[0:1]
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc1 1b
  s_endpgm

function mask_kept_for_later
  v_cmpx_gt_u32 vcc, 7, v0
  s_mov_b64 s[4:5], exec
  v_mov_b32 v0, 0
  s_mov_b64 exec, -1
  global_store_dword v1, v0, s[0:1]
  s_mov_b64 exec, s[4:5]
  global_store_dword v1, v0, s[2:3]
  s_endpgm

function else_in_a_full_wave
  s_mov_b64 exec, -1
  v_cmp_gt_u32 vcc, 7, v0
  s_and_saveexec_b64 s[4:5], vcc
  s_mov_b64 s[6:7], exec
  s_andn2_b64 exec, s[4:5], exec
  global_store_dword v1, v0, s[0:1]
  s_mov_b64 exec, s[6:7]
  global_store_dword v1, v0, s[2:3]
  s_endpgm
