// flags: -mcpu=gfx1200 -mattr=+wavefrontsize64,+real-true16
v_wmma_f16_16x16x16_f16 v[0:1], v[8:9], v[12:13], v[0:1]  // encoding: 00 40 42 cc 08 19 02 1c
v_swmmac_i32_16x16x32_iu8 v[0:3], v8, v[12:13], v20 index_key:3  // encoding: 00 58 54 cc 08 19 52 1c
global_load_tr_b64 v4, v2, s[6:7]  // encoding: 06 00 16 ee 04 00 00 00 02 00 00 00
v_mov_b16 v0.h, v1.l  // encoding: 01 39 00 7f // prints: v_mov_b16_e32 v0.h, v1.l
v_minimum_f16 v0.h, v1.l, v2.h  // encoding: 00 50 67 d7 01 05 02 00 // prints: v_minimum_f16 v0.h, v1.l, v2.h op_sel:[0,1,1]
