// flags: -mcpu=gfx1030
.include "kernel.inc"
code narrow
  v_cmp_eq_u32 vcc_lo, 0, v0 // note: for 32 lanes
  s_endpgm
descriptor narrow
  .amdhsa_wavefront_size32 0 // warning: launched with 64 lanes
.end_amdhsa_kernel

code either
  v_mov_b32 v0, s105
  s_endpgm
descriptor either, 8, 0
  .amdhsa_wavefront_size32 0
.end_amdhsa_kernel

.wave_size 64
code wide
  v_cmp_eq_u32 s[0:1], 0, v0 // note: for 64 lanes
  s_endpgm
descriptor wide
  .amdhsa_wavefront_size32 1 // warning: -mno-wavefrontsize64
.end_amdhsa_kernel
