// flags: -mcpu=gfx1100 --lint -Wextra -Wno-kernel-initial-sgprs
.include "kernel.inc"
.macro call name
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, \name@rel32@lo+4
  s_addc_u32 s5, s5, \name@rel32@hi+12
  s_swappc_b64 s[30:31], s[4:5]
.endm
code inner
  v_mov_b32 v20, 0 // error: v20 is beyond the registers of 'caller'
  ds_store_b32 v0, v0 // warning: 'caller' has none
  call outer
  s_setpc_b64 s[30:31]
code outer
  call inner
  s_setpc_b64 s[30:31]
code caller
  call outer
  s_endpgm
descriptor caller, 8, 32
.end_amdhsa_kernel
code bystander
  s_endpgm
descriptor bystander
.end_amdhsa_kernel
