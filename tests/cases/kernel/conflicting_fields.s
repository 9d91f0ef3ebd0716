// flags: -mcpu=gfx90a:xnack-
.amdhsa_kernel a
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel // error: must state .amdhsa_accum_offset
.amdhsa_kernel b
  .amdhsa_next_free_vgpr 513 // error: 512 VGPRs at most
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
.amdhsa_kernel c
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 103 // error: 102 SGPRs at most
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
.amdhsa_kernel d
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 6 // error: multiple of 4
.end_amdhsa_kernel
.amdhsa_kernel e
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 12 // error: past the kernel
.end_amdhsa_kernel
.amdhsa_kernel f
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
  .amdhsa_reserve_xnack_mask 1 // error: must be 0
.end_amdhsa_kernel
.amdhsa_kernel g
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
  .amdhsa_user_sgpr_queue_ptr 1
  .amdhsa_user_sgpr_count 1 // error: enables 2 user SGPRs
.end_amdhsa_kernel
.amdhsa_kernel h
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
  .amdhsa_kernarg_size 8
  .amdhsa_user_sgpr_kernarg_preload_length 3 // error: end at byte 12
.end_amdhsa_kernel
