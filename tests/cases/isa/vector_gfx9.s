// flags: -mcpu=gfx906 -fpermissive
// The short form wins where it can hold the operands.
v_add_f32 v1, s2, v3                                                         // encoding: 02 06 02 02 // prints: v_add_f32_e32 v1, s2, v3
v_add_f32 v1, v2, s3                                                         // encoding: 01 00 01 d1 02 07 00 00 // prints: v_add_f32_e64 v1, v2, s3
v_add_f32 v1, -|v2|, v3 clamp div:2                                          // encoding: 01 81 01 d1 02 07 02 38
v_cmp_lt_u32 v1, v2                                                          // encoding: 01 05 92 7d // prints: v_cmp_lt_u32_e32 vcc, v1, v2
v_cmp_eq_u64 vcc, v[2:3]                                                     // encoding: 6a 04 d4 7d
v_cmpx_class_f16 s[4:5], v1, v2                                              // encoding: 04 00 15 d0 01 05 02 00
v_add_co_u32 v1, v2, v3                                                      // encoding: 02 07 02 32
v_addc_co_u32 v1, s[2:3], v2, v3, s[4:5]                                     // encoding: 01 02 1c d1 02 07 12 00
v_div_scale_f32 v0, vcc, -v1, v2, v3                                         // encoding: 00 6a e0 d1 01 05 0e 24
v_mad_u16 v1, v2, v3, v4 op_sel:[1,0,0,1]                                    // encoding: 01 48 04 d2 02 07 12 04
v_add_f16 v200, v201, v202                                                   // encoding: c9 95 91 3f

// Constants
v_mul_f32 v0, 0.15915494, v1                                                 // encoding: f8 02 00 0a
v_mul_f32 v0, -|0.1|, v1                                                     // encoding: ff 02 00 0a cd cc cc bd
v_mul_f16 v0, 0x3c00, v1                                                     // encoding: f2 02 00 44
v_mul_f16 v0, -17, v1                                                        // encoding: ff 02 00 44 ef ff 00 00 // warning: integer-as-float
v_add_u16 v0, -17, v1                                                        // encoding: ff 02 00 4c ef ff ff ff
v_sqrt_f64 v[0:1], 1.5                                                       // encoding: ff 50 00 7e 00 00 f8 3f
v_sqrt_f64 v[0:1], 0.1                                                       // encoding: ff 50 00 7e 99 99 b9 3f // warning: float-truncated
v_mov_b32 v0, lit(1)                                                         // encoding: ff 02 00 7e 01 00 00 00
v_madak_f32 v0, 42.0, v1, 42.0                                               // encoding: ff 02 00 30 00 00 28 42
v_madak_f32 v0, 41.0, v1, 42.0                                               // error: one literal
v_mul_f16 v0, 1e10, v1                                                       // error: beyond the range
v_mov_b32 v0, 0x100000000                                                    // error: does not fit
v_fma_f32 v0, 100, v1, v2                                                    // error: no literal

// SDWA and DPP
v_add_u32 v1, sext(v2), s3 dst_sel:WORD_1 src0_sel:BYTE_2                    // encoding: f9 06 02 68 02 15 0a 86
v_cmp_lt_f32 s[2:3], -v1, v2 src1_sel:WORD_0                                 // encoding: f9 04 82 7c 01 82 16 04
v_mov_b32 v1, v2 row_bcast:31 row_mask:0xc bound_ctrl:0                      // encoding: fa 02 02 7e 02 43 09 cf
v_add_f32 v1, -v2, |v3| quad_perm:[3,2,1,0]                                  // encoding: fa 06 02 02 02 1b 90 ff
v_mov_b32 v1, v2 row_shr:16                                                  // error: from 1 to 15
v_mov_b32 v1, v2 row_share:1                                                 // error: gfx906 has no row_share
v_mov_b32 v1, v2 row_shr:1 bank_mask:1 row_mask:1                            // error: row_mask must come before bank_mask

// The constant bus
v_fma_f32 v0, s1, s1, v2                                                     // encoding: 00 00 cb d1 01 02 08 04
v_writelane_b32 v0, s1, m0                                                   // encoding: 00 00 8a d2 01 f8 00 00
v_fma_f32 v0, s1, s2, v2                                                     // error: constant bus
v_cndmask_b32 v0, s1, v2, vcc                                                // error: constant bus
v_subrev_f32 v0, lds_direct, v1                                              // error: cannot be src_lds_direct
v_cmp_class_f16_sdwa vcc, v4, 0x3f800000                                     // error: ten bits
