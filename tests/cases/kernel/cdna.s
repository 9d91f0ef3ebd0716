// flags: -mcpu=gfx942 -mattr=+tgsplit -Wno-kernel-entry
.rodata
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 512
  .amdhsa_next_free_sgpr 102
  .amdhsa_accum_offset 256
  .amdhsa_kernarg_size 64
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_kernarg_preload_length 14
  .amdhsa_user_sgpr_kernarg_preload_offset 2
  .amdhsa_enable_private_segment 1
.end_amdhsa_kernel

// section .rodata: 00 00 00 00 00 00 00 00 40 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 3f 00 01 00 7f 03 ac 00 a1 00 00 00 08 00 0e 01 00 00 00 00
