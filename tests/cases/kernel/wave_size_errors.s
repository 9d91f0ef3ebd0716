// flags: -mcpu=gfx900
.wave_size 64
.wave_size 32 // error: gfx900 has only waves of 64 lanes
.wave_size 16 // error: must be 32 or 64, not 16
.amdhsa_kernel k
    .amdhsa_next_free_vgpr 8
    .wave_size 64 // error: cannot be inside a descriptor
    .amdhsa_next_free_sgpr 0
.end_amdhsa_kernel
