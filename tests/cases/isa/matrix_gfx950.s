// flags: -mcpu=gfx950
v_mfma_f32_4x4x1f32 v[0:3], v1, a2, 1.0                                // encoding: 00 00 c2 d3 01 05 ca 13 // prints: v_mfma_f32_4x4x1_16b_f32 v[0:3], v1, a2, 1.0
v_mfma_f32_32x32x8bf16 a[0:15], v[0:1], v[2:3], a[0:15]                // encoding: 00 80 e0 d3 00 05 02 04 // prints: v_mfma_f32_32x32x8_bf16 a[0:15], v[0:1], v[2:3], a[0:15]
v_mfma_f64_4x4x4_4b_f64 v[0:1], v[2:3], a[4:5], v[6:7] neg:[1,0,1]     // encoding: 00 00 ef d3 02 09 1a b4
v_smfmac_f32_32x32x64_fp8_bf8 a[0:15], v[2:5], a[16:23], v1 cbsz:1 abid:2 // encoding: 00 91 cf d3 02 21 06 14
v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:5], a[4:7], 0 cbsz:2 blgp:4    // encoding: 00 82 ad d3 00 09 02 92
v_mfma_scale_f32_32x32x64_f8f6f4 a[0:15], v[0:7], v[8:11], a[0:15], v20, v21 op_sel:[1,0,0] op_sel_hi:[0,1,0] blgp:4 // encoding: 00 08 ac d3 14 2b 02 10 00 88 ae d3 00 11 02 84
v_mfma_ld_scale_b32 v1, s2 op_sel:[0,1]                                // encoding: 00 50 ac d3 01 05 00 18

v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:5], v[0:7], 0                  // error: src0 takes 8 registers
v_mfma_f32_4x4x1f32 v[0:3], v1, v2, a[0:3]                             // error: both be VGPRs
v_mfma_f32_16x16x1f32 a[0:15], v1, v2, a[2:17]                         // error: same registers as vdst
