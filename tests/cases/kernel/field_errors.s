// flags: -mcpu=gfx1100
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8 // note: it is set here
  .amdhsa_next_free_sgpr 8
  .amdhsa_next_free_vgpr 9 // error: already has
  .amdhsa_ieee_mode 2 // error: must be 0 or 1
  .amdhsa_float_round_mode_32 -1 // error: must be 0 to 3
  .amdhsa_accum_offset 4 // error: gfx1100 has no
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1 // error: .amdhsa_enable_private_segment
  .amdhsa_user_sgpr_count later // error: at once
  .amdhsa_next_free_agpr 1 // error: has no field
.end_amdhsa_kernel
.amdhsa_ieee_mode 1 // error: needs an .amdhsa_kernel
.amdhsa_kernel open // error: has no .end_amdhsa_kernel
