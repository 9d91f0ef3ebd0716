// flags: -mcpu=gfx90a
.exec_begin kernel
    v_accvgpr_write_b32 a0, v0
    v_cmp_lt_u32 vcc, 5, v0
    p_if vcc
    v_mfma_f32_4x4x1f32 a[0:3], v0, v0, a[0:3]  // error: this writes a0 in lanes that are off
    p_endif
    s_nop 7
    v_mfma_f32_4x4x1f32 a[4:7], v0, v0, a[0:3]
    s_endpgm
.exec_end
