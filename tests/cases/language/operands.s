// flags: -mcpu=gfx1030
s3 = 6
s_mov_b32 s[s3 + 1], s3                      // encoding: 03 03 87 be
s_mov_b64 s[s3 : s3 + 1], [s2, s3]           // encoding: 02 04 86 be
s_mov_b32 m0 -1                              // encoding: c1 03 fc be
S_MOV_B32 s0, 5 -1,                          // encoding: 84 03 80 be
v_add_f32 v0 v1 -v2                          // encoding: 00 00 03 d5 01 05 02 40
v_add_f32 v [1], -|v[2]|, neg(abs(s4))       // encoding: 01 03 03 d5 02 09 00 60
v_add_f32 v0, -abs(v1), |-2.0|               // encoding: 00 03 03 d5 01 eb 01 20
v_add_f32 v0, v1, v2, clamp, mul: 1 + 1      // encoding: 00 80 03 d5 01 05 02 08
v_mov_b32 v0, .5                             // encoding: f0 02 00 7e
v_mov_b32 v0, 0x1.8p1                        // encoding: ff 02 00 7e 00 00 40 40
v_mov_b32 v0, -1e2                           // encoding: ff 02 00 7e 00 00 c8 c2
v_mov_b32 v0, v1 quad_perm:[s3 - 3, 2, 1, 0] // encoding: fa 02 00 7e 01 1b 00 ff
s_waitcnt vmcnt (s3) & lgkmcnt(0)            // encoding: 76 00 8c bf
derived = later + 1
later = 2
s_mov_b32 s0, derived                        // encoding: 83 03 80 be
first: s_nop 0                               // encoding: 00 00 80 bf
second:
// A distance takes a literal, however small it is.
s_mov_b32 s0, second - first                 // encoding: ff 03 80 be 04 00 00 00
