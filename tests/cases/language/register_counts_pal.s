// flags: -triple=amdgcn-amd-amdpal -mcpu=gfx90a
v_mov_b32 v4, s9
v_accvgpr_write_b32 a7, 0
.data
.byte .kernel.vgpr_count, .kernel.sgpr_count, .kernel.agpr_count
// section .data: 10 0a 08
