// flags: -mcpu=gfx950
v_bitop3_b32 v0, v1, v2, v3 bitop3:0x1f0        // error: truncated-value
v_lshl_add_u64 v[0:1], v[2:3], 8, v[4:5]        // warning: truncated-value
buffer_inv nt                                   // error: ignored-modifier
global_atomic_add_f64 a[0:1], v[2:3], a[4:5], off sc0 sc1 // error: sc1 is dropped
v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[32:39], v[40:47], v[0:15]
v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[32:39], v[40:47], v[8:23] // warning: undefined-result
v_mfma_f32_32x32x2_f32 v[0:15], v0, v16, 0      // warning: before it has read v0
v_mfma_f32_32x32x2_f32 a[0:15], v0, v16, 0
v_mfma_f32_16x16x4_f32 v[0:3], v0, v16, 0
v_lshl_add_u64 v[0:1], v[2:3], 4, v[4:5]
v_lshl_add_u64 v[0:1], v[2:3], 5, v[4:5]        // warning: shifts by 0 to 4
v_lshl_add_u64 v[0:1], v[2:3], 2.0, v[4:5]      // warning: shifts by 0 to 4
s_sethalt 4                                     // warning: uses only 1 bit
v_screen_partition_4se_b32 v0, 256              // warning: truncated-value
