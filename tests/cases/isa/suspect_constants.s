// flags: -mcpu=gfx1100
// A constant that is read with another sign, or as another kind of number.
s_addk_i32 s0, 40000                    // error: reads 40000 as -25536
s_addk_i32 s0, 0x9c40
s_addk_i32 s0, -25536
s_movk_i32 s0, 1 << 15                  // error: sign-changed
s_movk_i32 s0, 0x8000 | 1
mask = 0xffff
.set same, mask
stride = 40000
s_movk_i32 s0, mask                     // warning: sign-changed
s_movk_i32 s0, same                     // warning: sign-changed
s_addk_i32 s0, stride                   // error: reads 40000 as -25536
.set mask, 40000
s_addk_i32 s0, mask                     // error: reads 40000 as -25536
.set stride, 0xffff
s_movk_i32 s0, stride                   // warning: sign-changed
s_cmpk_lt_i32 s0, 32768                 // error: sign-changed
s_cmpk_lt_u32 s0, 32768
s_mov_b64 s[0:1], -16
s_mov_b64 s[0:1], -256                  // error: reads -256 as 0x00000000ffffff00
s_mov_b64 s[0:1], 0xffffff00
s_mov_b64 s[0:1], 0xffffffffffffff00    // error: sign-changed
v_cmp_lt_i64 vcc_lo, -256, v[0:1]
v_cmp_lt_u64 vcc_lo, -256, v[0:1]       // error: zero-extends
v_cmp_lt_i64 vcc_lo, 3000000000, v[0:1] // error: sign-extends
v_mad_u64_u32 v[0:1], null, v2, v3, -256 // warning: zero-extends
v_cmp_lt_i16 vcc_lo, 40000, v0          // warning: sign-changed
v_max_i32 v0, 3000000000, v1            // warning: sign-changed
v_max_i32 v0, 1 << 31, v1
v_add_nc_u32 v0, 3000000000, v1

v_mul_f32 v0, 2, v1                     // warning: write 2.0
v_mul_f32_e32 v0, 2, v1                 // warning: integer-as-float
v_add_f32 v0, 1, v1                     // warning: integer-as-float
v_cmp_gt_f32_e32 vcc_lo, 1, v0          // the least denormal
v_add_f32_e32 v0, 1, v1                 // warning: integer-as-float
v_add_f16 v0, -100, v1                  // warning: a NaN
v_add_f64 v[0:1], 1000, v[2:3]          // warning: integer-as-float
v_fmaak_f32 v0, v1, v2, 3               // warning: integer-as-float
v_mul_f32 v0, 0, v1
v_mul_f32 v0, 0x2, v1
v_mul_f32 v0, 1065353216, v1
v_ldexp_f16 v0, v1, 3
v_cmp_class_f16 vcc_lo, v0, 3
v_pack_b32_f16 v0, v0, 5
v_cndmask_b32 v0, 5, v1, vcc_lo

v_add_nc_u32 v0, 1.0, v1                // the spelling of 0x3f800000
v_add_nc_u32_e32 v0, 1.5, v1            // warning: sees the float 1.5 as 0x3fc00000
s_mov_b64 s[0:1], lit(1.0)              // error: sees 1.0 as 0x3ff00000
s_mul_i32 s0, s1, 3.0                   // warning: float-as-integer
v_lshlrev_b32 v0, 2.0, v1               // warning: float-as-integer
v_mov_b16 v0.l, 1.5                     // error: float-as-integer
v_mov_b32 v0, 1.5
v_xor_b32 v0, -0.0, v1
v_add_f64 v[0:1], 0.1, v[2:3]           // error: float-truncated

v_pk_add_f16 v0, 1.5, v1                // warning: write 0x3e003e00
v_pk_add_u16 v0, 100, v1                // warning: half-constant
v_pk_add_f16 v0, 1.5, v1 op_sel_hi:[0,1]
v_pk_add_f16 v0, 0x3e00, v1
v_fma_mix_f32 v0, v1, 1.5, v2           // error: read as a single
v_fma_mix_f32 v0, v1, 1.5, v2 op_sel_hi:[0,1,0]
