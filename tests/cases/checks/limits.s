// flags: -mcpu=gfx1030 -Wextra
.include "kernel.inc"
descriptor most, 256, 106
  .amdhsa_group_segment_fixed_size 65536
  .amdhsa_private_segment_fixed_size 262112
  .amdhsa_user_sgpr_count 16
  .amdhsa_system_vgpr_workitem_id 2
.end_amdhsa_kernel
.amdhsa_kernel more
  .amdhsa_next_free_vgpr 257 // error: 256 at most
  .amdhsa_next_free_sgpr 107 // warning: 106 at most
  .amdhsa_group_segment_fixed_size 65537 // error: 65536 at most
  .amdhsa_private_segment_fixed_size 262113 // error: 262112 at most
  .amdhsa_user_sgpr_count 17 // error: 16 at most
  .amdhsa_system_vgpr_workitem_id 3 // warning: kernel-limit
.end_amdhsa_kernel
