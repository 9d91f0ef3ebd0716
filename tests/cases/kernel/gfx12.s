// flags: -mcpu=gfx1201
.p2align 8
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 9
  .amdhsa_next_free_sgpr 30
  .amdhsa_inst_pref_size 255
  .amdhsa_round_robin_scheduling 1
.end_amdhsa_kernel
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .rodata: 00 00 00 00 00 00 00 00 00 00 00 00 f0 0f 00 00 01 00 2c e0 80 00 00 00 00 04 00 00 00 00 00 00
