// flags: -mcpu=gfx908
v_mfma_f32_32x32x2bf16 a[0:31], v1, a2, a[32:63] cbsz:7 abid:15 blgp:7 // encoding: 00 7f e8 d3 01 05 82 f4 // warning: undefined-result
v_mfma_i32_4x4x4i8 a[1:4], a1, v2, a[2:5]                              // encoding: 01 00 d2 d3 01 05 0a 0c

v_mfma_f32_4x4x1f32 v[0:3], v1, v2, v[0:3]                             // error: vdst must be an AGPR
v_mfma_f32_4x4x1f32 a[0:3], v1, v2, 0                                  // error: expected a register for src2
v_accvgpr_write_b32 a1, s2                                             // error: cannot be a scalar register
