// flags: -mcpu=gfx1100
in_branch:
.exec_begin kernel
    v_mov_b32 v8, 0
    v_cmp_lt_u32 vcc_lo, 5, v0
    p_if vcc_lo
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]    // error: writes v8 // note: ignores exec
    p_endif
    global_store_b32 v0, v8, s[0:1]
    s_endpgm
.exec_end

in_loop:
.exec_begin kernel
    v_mov_b32 v8, 0
    p_loop
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]    // error: writes v8
    v_cmp_lt_f32 vcc_lo, v0, v8
    p_break vcc_lo
    p_endloop
    global_store_b32 v0, v8, s[0:1]
    s_endpgm
.exec_end

used_only_inside:
.exec_begin kernel
    v_mov_b32 v8, 0
    v_cmp_lt_u32 vcc_lo, 5, v0
    p_if vcc_lo
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]
    global_store_b32 v0, v8, s[0:1]
    p_endif
    s_endpgm
.exec_end

all_lanes_agree:
.exec_begin kernel
    v_mov_b32 v8, 0
    p_loop
    s_bitcmp1_b32 s2, 0
    p_continue scc
    s_bitcmp1_b32 s2, 1
    p_if scc
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]
    p_else
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]
    p_endif
    s_sub_u32 s2, s2, 1
    p_break scc
    p_endloop
    global_store_b32 v0, v8, s[0:1]
    s_endpgm
.exec_end

whole_quads:
.exec_begin ps
    v_mov_b32 v4, 0
    v_cmp_lt_f32 vcc_lo, 0, v0
    p_if vcc_lo
    lds_param_load v4, attr0.x  // error: this writes v4 in lanes that are off
    s_waitcnt expcnt(0)
    p_endif
    exp mrt0 v4, v4, v4, v4 done
    s_endpgm
.exec_end

result:
.exec_begin func
    v_cmp_lt_u32 vcc_lo, 5, v0
    p_if vcc_lo
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]    // error: writes v8
    p_endif
    s_setpc_b64 s[30:31]
.exec_end
