// flags: -mcpu=gfx908:xnack-
.include "kernel.inc"
code exact
  v_mov_b32 v7, s23
  v_accvgpr_write_b32 a7, v0
  v_cmp_eq_u32 vcc, 0, v0
  s_endpgm
descriptor exact
.end_amdhsa_kernel

code over
  global_load_dwordx2 v[7:8], v[0:1], off // error: v8 is beyond the registers of 'over'
  s_mov_b64 [s24,s25], 0 // warning: .amdhsa_next_free_sgpr must be at least 26
  s_cbranch_vccz 0 // warning: this uses vcc
  s_mov_b32 flat_scratch_lo, 0 // warning: this uses flat_scratch
  s_endpgm
descriptor over // note: .amdhsa_next_free_vgpr is 8 here
  .amdhsa_reserve_vcc 0 // note: is 0 here
  .amdhsa_reserve_flat_scratch 0 // note: is 0 here
.end_amdhsa_kernel

code accumulators
  v_accvgpr_write_b32 a8, v0 // error: a8 is beyond
  s_endpgm
descriptor accumulators
.end_amdhsa_kernel

// The next function is not part of a kernel.
code neighbour
  v_mov_b32 v100, 0
  s_setpc_b64 s[30:31]
