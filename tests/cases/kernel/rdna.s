// flags: -mcpu=gfx1100 -Wno-kernel-entry
// The descriptor's own wave size sets the VGPR granule.
.rodata
.amdhsa_kernel wave32
  .amdhsa_next_free_vgpr 33
  .amdhsa_next_free_sgpr 8
  .amdhsa_inst_pref_size 63
.end_amdhsa_kernel
.amdhsa_kernel wave64
  .amdhsa_next_free_vgpr 33
  .amdhsa_next_free_sgpr 8
  .amdhsa_wavefront_size32 0
  .amdhsa_shared_vgpr_count 3
  .amdhsa_workgroup_processor_mode 0
.end_amdhsa_kernel

// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 f0 03 00 00 04 00 ac e0 80 00 00 00 00 04 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 03 00 00 00 08 00 ac c0 80 00 00 00 00 00 00 00 00 00 00 00
