// Starts a kernel's code.
.macro code name
  .text
  .p2align 8
  .type \name, @function
\name:
.endm

// Starts its descriptor.
.macro descriptor name, vgprs=8, sgprs=24
  .rodata
  .p2align 6
  .amdhsa_kernel \name
  .amdhsa_next_free_vgpr \vgprs
  .amdhsa_next_free_sgpr \sgprs
.endm
