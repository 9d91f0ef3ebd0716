// flags: -mcpu=gfx1030 -Wno-wwm-clobber
.exec_begin kernel
    v_mov_b32 v4, v0
    p_if vcc_lo
    v_mov_b32 v4, 1             // error: .wwm_vgpr
    p_wwm v5, v4
    p_endif
    global_store_dword v0, v4, s[0:1]
    s_endpgm
.exec_end
