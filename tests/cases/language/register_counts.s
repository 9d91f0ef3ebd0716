// flags: -mcpu=gfx1030
v_mov_b32 v5, s9
s_mov_b64 vcc, ttmp[14:15]
.data
.byte .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr
.amdgcn.next_free_vgpr = 0
.text
v_mov_b32 v1, s2
.data
.byte .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr
// section .data: 06 0a 02 0a
