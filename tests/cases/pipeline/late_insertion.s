// flags: -mcpu=gfx1100
// Only the function below the directive gets a wait, however many lines are above it.
.type above, @function
above:
  s_nop 0
  s_nop 0
  s_nop 0
  s_endpgm
.type also_above, @function
also_above:
  global_load_b32 v0, v1, s[0:1]
  v_mov_b32 v2, v0 // prints: v_mov_b32_e32 v2, v0
  s_endpgm
.insert_waits
.type below, @function
below:
  global_load_b32 v0, v1, s[0:1]
  v_mov_b32 v2, v0 // prints: s_waitcnt vmcnt(0) v_mov_b32_e32 v2, v0
  s_endpgm

// A later kernel gives every line its item.
.p2align 8
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
