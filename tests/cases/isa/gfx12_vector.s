// flags: -mcpu=gfx12-generic
v_max_f32 v0, v1, v2  // encoding: 01 05 00 2c // prints: v_max_num_f32_e32 v0, v1, v2
v_add_f64 v[0:1], s[2:3], v[4:5]  // encoding: 02 08 00 04 // prints: v_add_f64_e32 v[0:1], s[2:3], v[4:5]
v_lshlrev_b64 v[0:1], 3, v[4:5]  // encoding: 83 08 00 3e // prints: v_lshlrev_b64_e32 v[0:1], 3, v[4:5]
v_minimum_f32 v0, -v1, |v2| clamp  // encoding: 00 82 65 d7 01 05 02 20
v_med3_f32 v0, v1, v2, v3  // encoding: 00 00 31 d6 01 05 0e 04 // prints: v_med3_num_f32 v0, v1, v2, v3
v_mad_u64_u32 v[0:1], null, v2, v3, 0  // encoding: 00 7c fe d6 02 07 02 02 // prints: v_mad_co_u64_u32 v[0:1], null, v2, v3, 0
v_s_rcp_f32 s0, -s1 mul:2  // encoding: 00 00 84 d6 01 00 00 28
v_permlanex16_var_b32 v0, v1, v2 op_sel:[1,0]  // encoding: 00 08 10 d7 01 05 02 00
v_cvt_f32_fp8 v0, v1 byte_sel:1  // encoding: 00 10 ec d5 01 01 00 00 // prints: v_cvt_f32_fp8_e64 v0, v1 byte_sel:1
v_cvt_pk_f32_bf8 v[0:1], -17  // encoding: ff de 00 7e ef ff 00 00 // prints: v_cvt_pk_f32_bf8_e32 v[0:1], 0xffef
v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]  // encoding: 00 40 69 d7 01 05 02 00
v_cvt_sr_bf8_f32 v0, v1, v2 byte_sel:2  // encoding: 00 40 6c d7 01 05 02 00
v_dot4_f32_fp8_bf8 v0, v1, v2, v3 neg_lo:[0,0,1]  // encoding: 00 40 24 cc 01 05 0e 9c
v_pk_max_f16 v0, v1, v2  // encoding: 00 40 1c cc 01 05 02 18 // prints: v_pk_max_num_f16 v0, v1, v2
v_cmp_lt_f16 vcc_lo, v0.h, v1.l  // encoding: 80 03 02 7c // prints: v_cmp_lt_f16_e32 vcc_lo, v0.h, v1.l
v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v8  // encoding: 04 01 10 ca 08 01 00 00
v_dual_max_num_f32 v0, v4, v5 :: v_dual_min_num_f32 v1, v6, v7  // encoding: 04 0b 96 ca 06 0f 00 00
v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], 1.0 neg_hi:[1,0,1]  // encoding: 00 45 40 cc 08 19 ca 1b
v_wmma_bf16_16x16x16_bf16 v[0:3], v[8:11], v[12:15], 0x3f80  // encoding: 00 40 43 cc 08 19 ca 1b // prints: v_wmma_bf16_16x16x16_bf16 v[0:3], v[8:11], v[12:15], 1.0
v_wmma_i32_16x16x32_iu4 v[0:7], v[8:9], v[12:13], v[0:7] neg_lo:[1,1,0] clamp  // encoding: 00 c0 4a cc 08 19 02 7c
v_swmmac_f32_16x16x32_fp8_bf8 v[0:7], v[8:9], v[12:15], v20 index_key:1  // encoding: 00 48 58 cc 08 19 52 1c
