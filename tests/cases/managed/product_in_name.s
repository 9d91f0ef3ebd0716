// flags: -mcpu=gfx90a
// A name does not excuse a product that destroys ordinary lanes.
k:
.exec_begin kernel
.wwm_vgpr t, 4
    v_mov_b32 %t[0], 0
    p_if vcc
    v_mfma_f32_4x4x1f32 %t, v8, v9, 0    // error: their value is read later
    p_endif
    s_nop 9
    global_store_dword v0, %t[0], s[0:1]
    s_endpgm
.exec_end
