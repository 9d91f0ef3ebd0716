// flags: -mcpu=gfx1030 -Wno-kernel-entry
v_cmp_eq_u32 vcc_lo, v0, v1 // encoding: 00 03 84 7d
.wave_size 64
v_cmp_eq_u32 vcc, v0, v1 // encoding: 00 03 84 7d
k: s_endpgm

// The descriptor follows: its wave32 bit is clear, and 8 VGPRs are two granules.
.rodata
.amdhsa_kernel k
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 0
.end_amdhsa_kernel
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 01 00 ac e0 80 00 00 00 00 00 00 00 00 00 00 00
