// flags: -mcpu=gfx1150
// LLVM makes a single of a literal for a scalar instruction that reads a half.
s_cvt_f32_f16 s0, 1.5    // error: sees 1.5 as 0
s_floor_f16 s0, 1.5      // error: float-as-integer
s_cmp_lt_f16 s0, 1.5     // error: float-as-integer
s_cvt_f32_f16 s0, 1.0
s_cvt_f32_f16 s0, 0x3e00
