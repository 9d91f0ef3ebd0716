// flags: -mcpu=gfx900 --lint
.include "kernel.inc"
code open_end
  .long 0x7e020300             // v_mov_b32 v1, v0
  .long 0xdc708000, 0x007f0100 // warning: kernel-end
descriptor open_end
.end_amdhsa_kernel

code pointerless
  .long 0xc0060200 // warning: gets no pointer
  .long 0
  .long 0xbf810000, 0x7e500300 // s_endpgm, and then data that would name v40
descriptor pointerless
  .amdhsa_kernarg_size 8
.end_amdhsa_kernel
