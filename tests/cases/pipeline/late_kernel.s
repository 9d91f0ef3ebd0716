// flags: -mcpu=gfx1100
// Only the descriptor shows that these lines are a kernel's.
k: // warning: must be aligned to 256 bytes
  v_mov_b32 v0, 1
  .long 0xbf800000
  v_dual_mov_b32 v1, v0 :: v_dual_mov_b32 v40, v1 // error: v40 is beyond
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 2
  .amdhsa_next_free_sgpr 0
  .amdhsa_wavefront_size32 1
.end_amdhsa_kernel
