// flags: -mcpu=gfx1100 -Wextra
// A bit pattern that makes sense, spelt as the inline constant that it happens to be. A suffix changes nothing.
v_add_nc_u32 v0, 1.0, v1       // warning: sees the float 1.0 as 0x3f800000
v_add_nc_u32_e32 v0, 1.0, v1   // warning: float-as-integer
s_add_i32 s0, s0, 0.5          // warning: float-as-integer
v_cmp_gt_f32_e32 vcc_lo, 1, v0 // warning: integer-as-float
v_add_nc_u32 v0, 0x3f800000, v1
