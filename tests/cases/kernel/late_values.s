// flags: -mcpu=gfx90a -Wno-kernel-entry
.rodata
.amdhsa_kernel k
  .amdhsa_next_free_vgpr max(vgprs, 1)
  .amdhsa_next_free_sgpr sgprs
  .amdhsa_accum_offset vgprs - 4
  .amdhsa_reserve_flat_scratch stack
  .amdhsa_private_segment_fixed_size 16 * vgprs
  .amdhsa_uses_dynamic_stack stack
.end_amdhsa_kernel
.set vgprs, 40
.set sgprs, 27
.set stack, 1

// section .rodata: 00 00 00 00 80 02 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 08 00 00 00 04 01 ac 00 80 00 00 00 00 08 00 00 00 00 00 00
