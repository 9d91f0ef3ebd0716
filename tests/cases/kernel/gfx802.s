// flags: -mcpu=tonga -Wno-kernel-entry
// A wave always takes 96 SGPRs.
.rodata
.amdhsa_kernel few
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel

// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 c0 02 ac 00 80 00 00 00 00 00 00 00 00 00 00 00
