// flags: -mcpu=gfx1100
// A managed function is found after lines that shared an item.
v_mov_b32 v0, v1
v_mov_b32 v1, v2
s_endpgm
shader:
.exec_begin ps
  .wwm_vgpr copy
  v_mov_b32 v0, 1 // encoding: 81 02 00 7e
  p_set_inactive %copy, v0, 0
  v_add_nc_u32 %copy, %copy, %copy
  p_wwm v0, %copy
  s_endpgm
.exec_end

// A later kernel gives every line its item.
.p2align 8
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
