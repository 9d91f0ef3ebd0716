// flags: -mcpu=gfx1100
v_mac_f32 v0, v1, v2                // error: gfx10.1; its counterpart here is v_fmac_f32
v_cmp_eq_u32 vcc, v0, v1            // error: did you mean vcc_lo? // note: this is wave64 code
v_wmma_f32_16x16x16_f16 v[0:3], v[8:15], v[16:23], v[0:3] // error: 256 bits // note: -mwavefrontsize64
v_fma_f32 v0, s0, 1.5, s2           // error: s0, the literal 0x3fc00000 and s2 all need the constant bus
s_waitcnt vscnt(0)                  // error: write s_waitcnt_vscnt null, N
v_dual_mul_f32 v0, v4, v5 :: v_dual_add_f32 v1, v8, v6 // error: v4 and v8 are in the same bank
v_dual_mov_b32 v0, v5 :: v_dual_mov_b32 v2, v6         // error: v0 and v2 are both even
v_dual_mov_b32 v0, v5 :: v_mov_b32 v1, v6              // error: did you mean v_dual_mov_b32?
v_fma_f32 v0, 2, v1                 // error: missing its src2
