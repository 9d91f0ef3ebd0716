// flags: -mcpu=gfx90a
.include "kernel.inc"
code exact
  v_accvgpr_write_b32 a3, v3
  s_endpgm
descriptor exact
  .amdhsa_accum_offset 4
.end_amdhsa_kernel

code over
  v_mov_b32 v4, 0 // error: kernel-accum-offset
  v_accvgpr_write_b32 a4, v3 // error: .amdhsa_next_free_vgpr must be at least 9
  s_endpgm
descriptor over
  .amdhsa_accum_offset 4 // note: is 4 here
.end_amdhsa_kernel
