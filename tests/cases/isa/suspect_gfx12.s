// flags: -mcpu=gfx1200 -Wextra
s_waitcnt vmcnt(1)                                     // warning: ignores these counts
s_waitcnt 0
s_wait_kmcnt 32                                        // warning: truncated-value
s_sleep 0x8000
s_load_u8 s0, s[0:1], 3
s_load_b32 s0, s[0:1], 3                               // warning: misaligned-offset
v_s_rcp_f32 vcc_lo, s0                                 // warning: may not write vcc
v_s_rcp_f32 s0, v0                                     // warning: cannot be a VGPR
v_dual_mov_b32 v0, v2 :: v_dual_add_f32 v1, v0, v3     // warning: exchange the halves
v_dual_add_f32 v1, v0, v3 :: v_dual_mov_b32 v0, v2
