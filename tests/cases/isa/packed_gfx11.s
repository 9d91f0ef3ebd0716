// flags: -mcpu=gfx1100
v_pk_mul_f16 v1, 1.5, s3                                               // encoding: 01 40 10 cc ff 06 00 18 00 3e 00 00 // prints: v_pk_mul_f16 v1, 0x3e00, s3 // warning: half-constant
v_dot4_i32_i8 v1, v2, v3, v4 neg_lo:[1,1,0]                            // encoding: 01 40 16 cc 02 07 12 7c // prints: v_dot4_i32_iu8 v1, v2, v3, v4 neg_lo:[1,1,0]
v_dot2_f32_bf16 v1, v2, v3, s4 neg_hi:[1,0,0] row_shl:1                // encoding: 01 41 1a cc fa 06 12 18 02 01 01 ff // prints: v_dot2_f32_bf16_e64_dpp v1, v2, v3, s4 neg_hi:[1,0,0] row_shl:1 row_mask:0xf bank_mask:0xf
v_fma_mix_f32 v1, -v2, v3, v4 dpp8:[7,6,5,4,3,2,1,0] fi:1              // encoding: 01 00 20 cc ea 06 12 24 02 77 39 05 // prints: v_fma_mix_f32_e64_dpp v1, -v2, v3, v4 dpp8:[7,6,5,4,3,2,1,0] fi:1
v_wmma_f32_16x16x16_bf16 v[0:7], v[8:15], v[16:23], 1.0                // encoding: 00 40 41 cc 08 21 ca 1b
v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7] op_sel:[0,0,1] // encoding: 00 60 42 cc 08 21 02 1c
v_wmma_i32_16x16x16_iu4 v[0:7], v[8:9], v[10:11], v[0:7] neg_lo:[1,0,0] clamp // encoding: 00 c0 45 cc 08 15 02 3c

v_wmma_f32_16x16x16_f16 v[0:3], v[8:15], v[16:23], v[0:3]              // error: vdst is 256 bits wide
