// flags: -mcpu=gfx1030 --lint
.include "kernel.inc"
.macro end name
  s_endpgm
  descriptor \name
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .end_amdhsa_kernel
.endm

// What reaches no store, address or branch does no harm.
code dropped
  v_add_nc_u32 v3, v1, v5
  s_add_u32 s8, s9, 1
  v_mov_b32 v3, 0
  global_store_dword v0, v3, s[0:1]
end dropped

code accumulates
  s_mov_b32 s8, 4
1: v_fmac_f32 v6, v0, v0 // warning: v6 is read before anything writes it
  s_sub_u32 s8, s8, 1
  s_cbranch_scc0 1b
  global_store_dword v0, v6, s[0:1]
end accumulates

code zeroes
  v_xor_b32 v6, v6, v6
  v_and_b32 v5, 0, v5
  v_writelane_b32 v4, 0, 0
  v_add3_u32 v6, v4, v5, v6
  global_store_dword v0, v6, s[0:1]
end zeroes

// A subroutine sets the register for its caller.
code shares
  s_call_b64 s[8:9], 1f
  global_store_dword v0, v6, s[0:1]
  s_endpgm
1: v_mov_b32 v6, 0
  s_setpc_b64 s[8:9]
end shares
