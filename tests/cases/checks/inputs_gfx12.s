// flags: -mcpu=gfx1200 --lint
.include "kernel.inc"
.macro store value
  v_mov_b32 v1, \value
  ds_store_b32 v0, v1
  s_endpgm
.endm

code ported
  store s0 // warning: the descriptor puts nothing there
descriptor ported
  .amdhsa_group_segment_fixed_size 1024
  .amdhsa_system_sgpr_workgroup_id_x 1 // note: x in ttmp9
.end_amdhsa_kernel
code only_x
  store ttmp7 // warning: y and z only if one is enabled
descriptor only_x
  .amdhsa_group_segment_fixed_size 1024
.end_amdhsa_kernel
code with_z
  store ttmp7
descriptor with_z
  .amdhsa_group_segment_fixed_size 1024
  .amdhsa_system_sgpr_workgroup_id_z 1
.end_amdhsa_kernel
