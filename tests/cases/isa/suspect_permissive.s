// flags: -mcpu=gfx1100 -fpermissive
// On request, the bytes are LLVM's.
buffer_load_b32 v1, v0, s[4:7], 0 offen offset:4100 // encoding: 04 00 50 e0 00 01 41 80 // warning: truncated-value
s_addk_i32 s0, 40000                                // encoding: 40 9c 80 b7 // warning: sign-changed
s_sleep 2.0                                         // encoding: 00 00 83 bf // warning: float-as-integer
v_mul_f32 v0, 2, v1                                 // encoding: 82 02 00 10 // warning: integer-as-float
