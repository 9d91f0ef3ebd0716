// flags: -mcpu=gfx1100
v_cmpx_gt_u32 s1, v2                                                         // encoding: 01 04 98 7d
v_cmpx_gt_u32 v2, s1                                                         // encoding: 7e 00 cc d4 02 03 00 00
v_cmp_tru_f32 vcc_lo, v1, v2                                                 // encoding: 01 05 3e 7c // prints: v_cmp_t_f32_e32 vcc_lo, v1, v2
v_cmp_eq_u32 vcc, v1, v2                                                     // error: wave32
v_mov_b32 v0, m0                                                             // encoding: 7d 02 00 7e
v_mov_b32 v0, null                                                           // encoding: 7c 02 00 7e
v_mov_b32 v0, src_flat_scratch_base_lo                                       // error: has no src_flat_scratch_base_lo
v_fma_f32 v0, s1, 0x1234, v2                                                 // encoding: 00 00 13 d6 01 fe 09 04 34 12 00 00
v_fma_f32 v0, s1, s2, s3                                                     // error: constant bus
v_lshlrev_b64 v[0:1], s0, s[2:3]                                             // error: constant bus
v_ffbh_u32 v0, v1                                                            // encoding: 01 73 00 7e // prints: v_clz_i32_u32_e32 v0, v1
v_permlanex16_b32 v0, v1, s0, s1 op_sel:[1,0]                                // encoding: 00 08 5c d6 01 01 04 00

// Halves
v_add_f16 v1.h, v2.l, v3.h                                                   // encoding: 02 07 03 65
v_add_f16 v200.h, v2.l, v3.h                                                 // encoding: c8 50 32 d5 02 07 02 00
v_add_f16 v200, v2, v3                                                       // encoding: c8 00 32 d5 02 07 02 00
v_add_f16_e64 v1.h, v2.l, v3.l op_sel:[0,0,0]                                // encoding: 01 40 32 d5 02 07 02 00
v_add_f16 v1.l, v2, v3.l                                                     // error: .l or .h
v_add_f16_e64 v1.l, v2.l, v3.l op_sel:[1,0,0]                                // error: other half

// DPP
v_add_f32 v1, v2, v3 dpp8:[7,6,5,4,3,2,1,0] fi:1                             // encoding: ea 06 02 06 02 77 39 05
v_fma_f32 v1, -v2, v3, s4 row_xmask:3 bound_ctrl:1                           // encoding: 01 00 13 d6 fa 06 12 20 02 63 09 ff
v_fma_f32 v1, v2, s3, v4 row_xmask:3                                         // error: src1 must be a vector register
