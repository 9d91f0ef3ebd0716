// flags: -mcpu=gfx900
.amdhsa_kernel typos
  .amdhsa_next_free_vgrp 1 // error: did you mean .amdhsa_next_free_vgpr?
  .amdhsa_kernarg_segment_ptr 1 // error: did you mean .amdhsa_user_sgpr_kernarg_segment_ptr?
  .amdhsa_kernarg_segment_size 8 // error: did you mean .amdhsa_kernarg_size?
.end_amdhsa_kernel
.amdhsa_kernel short // note: starts here
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel // error: must state .amdhsa_next_free_vgpr
  .amdhsa_next_free_vgpr 1 // error: needs an .amdhsa_kernel
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
