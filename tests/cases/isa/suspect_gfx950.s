// flags: -mcpu=gfx950
v_bitop3_b32 v0, v1, v2, v3 bitop3:0x1f0        // warning: truncated-value
v_lshl_add_u64 v[0:1], v[2:3], 8, v[4:5]        // warning: truncated-value
buffer_inv nt                                   // warning: ignored-modifier
global_atomic_add_f64 a[0:1], v[2:3], a[4:5], off sc0 sc1 // warning: sc1 is dropped
v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[32:39], v[40:47], v[0:15]
v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[32:39], v[40:47], v[8:23] // warning: undefined-result
