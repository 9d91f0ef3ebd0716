// flags: -mcpu=gfx805
.amdhsa_kernel too_many
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 91     // error: 90 SGPRs at most beside those that it reserves
.end_amdhsa_kernel
.amdhsa_kernel without_flat_scratch
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 94
  .amdhsa_reserve_flat_scratch 0
.end_amdhsa_kernel
.amdhsa_kernel newer
  .amdhsa_fp16_overflow 0       // error: gfx805 has no .amdhsa_fp16_overflow
.end_amdhsa_kernel
