// flags: -mcpu=gfx90a
.exec_begin kernel
    .wwm_vgpr pair, 2
    .wwm_vgpr %one
    global_load_dwordx2 %pair, v0, s[0:1]   // prints: global_load_dwordx2 v[2:3], v0, s[0:1]
    v_mov_b32 %one, 0                       // prints: v_mov_b32_e32 v1, 0
    s_endpgm
.exec_end

// Names pass through macros as text.
.macro copy to, from
    v_mov_b32 \to, \from
.endm
.exec_begin kernel
    .wwm_vgpr pair, 2
    copy %pair[1], %pair[0]                 // prints: v_mov_b32_e32 v1, v0
    s_endpgm
.exec_end
