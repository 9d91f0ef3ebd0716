// flags: -mcpu=gfx1030 -mwavefrontsize64
.include "kernel.inc"
// Every wave has all the SGPRs, and shared VGPRs follow its own.
code shares
  v_mov_b32 v11, s105
  s_endpgm
code shares_too_few
  v_mov_b32 v12, 0 // error: v12 is beyond
  s_endpgm
.irp name, shares, shares_too_few
  descriptor \name, 4, 8
  .amdhsa_shared_vgpr_count 1
  .end_amdhsa_kernel
.endr

code forgets_end
  s_cbranch_scc0 1f
  s_endpgm
1: global_store_dword v0, v0, s[0:1] // warning: kernel-end
code never_returns
  s_swappc_b64 s[30:31], s[0:1]
.irp name, forgets_end, never_returns
  descriptor \name, 256, 32
  .amdhsa_uses_dynamic_stack 1
  .end_amdhsa_kernel
.endr
