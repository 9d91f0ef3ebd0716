// flags: -mcpu=gfx900
.include "kernel.inc"
.text
.p2align 8
  s_nop 0
shifted: // error: write .p2align 8
  s_endpgm
descriptor shifted
.end_amdhsa_kernel

.section .text.loose,"ax"
loose: // warning: its section is not
  s_endpgm
descriptor loose
.end_amdhsa_kernel

.data // note: where that section starts
in_data: // error: not executable
  s_endpgm
descriptor in_data
.end_amdhsa_kernel

.byte 0
.amdhsa_kernel odd // error: 'odd.kd' must be aligned to 64 bytes
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel

.section .unloaded,""
.amdhsa_kernel absent // error: not loaded
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
