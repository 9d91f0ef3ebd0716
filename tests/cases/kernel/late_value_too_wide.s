// flags: -fpermissive -mcpu=gfx900 -Wno-kernel-entry -Wno-kernel-limit
.rodata
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_system_vgpr_workitem_id dimensions // warning: descriptor-field-range
.end_amdhsa_kernel
.set dimensions, 4

// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 41 00 ac 00 80 20 00 00 00 00 00 00 00 00 00 00
