// flags: -mcpu=gfx1100 --lint
.include "kernel.inc"
code unpacks
  v_bfe_u32 v3, v0, 10, 10
  v_bfe_u32 v4, v0, 20, 10 // warning: work-item id z
  global_store_b32 v[3:4], v0, off
  s_endpgm
descriptor unpacks
  .amdhsa_system_vgpr_workitem_id 1
.end_amdhsa_kernel
code ported
  v_mov_b32 v3, v1 // warning: in bits 10 to 19 of v0
  global_store_b32 v[3:4], v0, off
  s_endpgm
descriptor ported
  .amdhsa_system_vgpr_workitem_id 1
.end_amdhsa_kernel
