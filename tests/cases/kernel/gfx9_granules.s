// flags: -mcpu=gfx900 -Wno-kernel-entry
// vcc, the xnack mask and flat scratch count as SGPRs.
.rodata
.amdhsa_kernel none
  .amdhsa_next_free_vgpr 0
  .amdhsa_next_free_sgpr 0
.end_amdhsa_kernel
.amdhsa_kernel flat_scratch
  .amdhsa_next_free_vgpr 5
  .amdhsa_next_free_sgpr 11
.end_amdhsa_kernel
.amdhsa_kernel xnack_only
  .amdhsa_next_free_vgpr 256
  .amdhsa_next_free_sgpr 12
  .amdhsa_reserve_flat_scratch 0
.end_amdhsa_kernel

// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 ac 00 80 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 81 00 ac 00 80 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 7f 00 ac 00 80 00 00 00 00 00 00 00 00 00 00 00
