// flags: -mcpu=gfx1200
k: s_endpgm
.rodata
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
  .amdhsa_dx10_clamp 1           // error: gfx1200 has no .amdhsa_dx10_clamp; remove this line
  .amdhsa_ieee_mode 0            // error: gfx1200 has no .amdhsa_ieee_mode; remove this line
  .amdhsa_shared_vgpr_count 0    // error: gfx1200 has no .amdhsa_shared_vgpr_count
  .amdhsa_inst_pref_size 256     // error: must be 0 to 255
.end_amdhsa_kernel
