// flags: -mcpu=gfx1102
.include "kernel.inc"
.macro kernel name, user, wave32, line:vararg
  code \name
  \line
  s_endpgm
  descriptor \name
  .amdhsa_user_sgpr_count \user
  .amdhsa_system_sgpr_workgroup_id_y 1
  .amdhsa_wavefront_size32 \wave32
  .end_amdhsa_kernel
.endm
kernel short, 13, 1, v_mov_b32 v0, s14 // warning: write .amdhsa_user_sgpr_count 14 // note: from s13 to s14
kernel padded, 14, 1, v_mov_b32 v0, s15
kernel wide, 2, 0, v_mov_b32 v0, s2
kernel overwrites, 2, 1, s_mov_b32 s2, 0
