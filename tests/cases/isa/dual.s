// flags: -mcpu=gfx1100
v_dual_mov_b32 v0, s1 :: v_dual_and_b32 v255, 0x1234, v2             // encoding: 01 00 24 ca ff 04 fe 00 34 12 00 00
v_dual_fmaak_f32 v3, s1, v2, 1.5 :: v_dual_fmamk_f32 v4, v0, 1.5, v2 // encoding: 01 04 44 c8 00 05 04 03 00 00 c0 3f // prints: v_dual_fmaak_f32 v3, s1, v2, 0x3fc00000 :: v_dual_fmamk_f32 v4, v0, 0x3fc00000, v2
v_dual_cndmask_b32 v0, s1, v2 :: v_dual_cndmask_b32 v1, s1, v3       // encoding: 01 04 52 ca 01 06 00 00
v_dual_dot2acc_f32_f16 v0, v1, v2 :: v_dual_fmac_f32 v1, v2, v3      // encoding: 01 05 00 cb 02 07 00 00

v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2                       // error: one even and one odd
v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5                       // error: same bank
v_dual_fmamk_f32 v0, v1, 1.0, v3 :: v_dual_fmac_f32 v1, v2, v4       // error: addends must differ
v_dual_mov_b32 v0, 100 :: v_dual_mov_b32 v1, 101                     // error: one literal
v_dual_cndmask_b32 v0, s1, v2 :: v_dual_mov_b32 v1, s2               // error: constant bus
v_dual_and_b32 v0, v1, v2 :: v_dual_mov_b32 v1, v2                   // error: only be the second half
v_dual_mov_b32 v0, v1                                                // error: half of a pair
