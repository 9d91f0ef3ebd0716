// flags: -mcpu=gfx942
v_pk_add_f16 v1, 1.0, s3 op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[0,1] neg_hi:[1,0] clamp // encoding: 01 c9 8f d3 f2 06 00 50
v_pk_mad_u16 v1, v2, -1, v4 op_sel_hi:[1,1,0]                          // encoding: 01 00 89 d3 02 83 11 1c
v_pk_fma_f32 v[0:1], s[2:3], 2.0, v[4:5]                               // encoding: 00 40 b0 d3 02 e8 11 1c
v_fma_mixhi_f16 v1, -v2, |v3|, 0x3c00 op_sel_hi:[1,0,1]                // encoding: 01 42 a2 d3 02 07 ca 2b // prints: v_fma_mixhi_f16 v1, -v2, |v3|, 1.0 op_sel_hi:[1,0,1]
v_dot4_i32_i8 v1, v2, v3, v4 clamp                                     // encoding: 01 c0 a8 d3 02 07 12 1c
v_accvgpr_read v1, a2                                                  // encoding: 01 40 d8 d3 02 01 00 18 // prints: v_accvgpr_read_b32 v1, a2
v_accvgpr_write_b32 a1, s2                                             // encoding: 01 40 d9 d3 02 00 00 18

v_pk_add_f16 v1, 1.5, v3                                               // error: no literal
v_pk_add_f16 v1, s2, s3                                                // error: constant bus
v_pk_add_f16 v1, -v2, v3                                               // error: no neg modifier
v_dot2_f32_f16 v1, v2, v3, v4 op_sel:[1,0,0]                           // error: cannot swap halves
v_accvgpr_read_b32 v1, v2                                              // error: must be an AGPR
