// flags: -mcpu=gfx1100
// A number that does not fit, or of which the hardware uses a part. 
buffer_load_b32 v1, v0, s[4:7], 0 offen offset:4100 // error: 4100 is encoded as 4
buffer_load_b32 v1, v0, s[4:7], 0 offen offset:4095
tbuffer_load_format_x v1, off, s[4:7], 0 offset:4096 // error: truncated-value
image_load v4, v[0:1], s[0:7] dmask:0x10 dim:2D     // error: 0x10 is encoded as 0x0
v_mov_b32 v0, v1 row_shl:1 row_mask:0x1f            // error: row_mask has 4 bits
v_mov_b32 v0, v1 row_shl:1 row_mask:-1
v_mov_b32 v0, v1 row_shl:1 fi:2                     // error: fi has 1 bit
v_mov_b32 v0, v1 dpp8:[0,1,2,3,4,5,6,7] fi:2        // error: fi is 0 or 1
v_mov_b32 v0, v1 row_shl:1 bank_mask:1.0            // error: float-as-integer
s_waitcnt 0x10000                                   // error: truncated-value
s_waitcnt 0xffff
s_nop 15
s_nop 16                                            // warning: reads 16 as 0
s_nop -1                                            // warning: reads -1 as 15
s_sleep 128                                         // warning: the most that it takes is 127
s_sleep 2.0                                         // error: float-as-integer
s_setprio 4                                         // warning: truncated-value
s_clause 64                                         // warning: keep to the bits of 0xf3f
s_waitcnt_vscnt null, 64                            // warning: truncated-value
s_waitcnt_expcnt null, 8                            // warning: truncated-value
s_getreg_b32 s0, hwreg(HW_REG_MODE, 30, 2)
s_getreg_b32 s0, hwreg(HW_REG_MODE, 30, 8)          // warning: only 2 are reached
s_getreg_b32 s0, 0xf841                             // warning: only 31 are reached
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0x30   // warning: give the value unshifted
s_sendmsg sendmsg(2, 3)                             // error: reads this as message 50
s_sendmsg_rtn_b32 s0, 0x180                         // error: truncated-value
s_mov_b32 src_scc, 0                                // error: cut to that of another register
s_load_b32 s0, s[4:5], 6                            // warning: offset 6 acts as 4
s_load_b32 s0, s[4:5], s2 offset:-1                 // warning: misaligned-offset
s_load_b32 s0, s[4:5], -4

v_lshlrev_b32 v0, 31, v1
v_lshlrev_b32 v0, 32, v1                            // warning: reads 32 as 0
v_lshlrev_b64 v[0:1], 63, v[2:3]
v_lshlrev_b64 v[0:1], 64, v[2:3]                    // warning: truncated-value
v_lshlrev_b16 v0, 16, v1                            // warning: truncated-value
v_pk_lshlrev_b16 v0, 0x50003, v1
v_pk_lshlrev_b16 v0, 0x100003, v1                   // warning: truncated-value
s_lshr_b32 s0, s1, 32                               // warning: truncated-value
s_bfm_b64 s[0:1], 64, 0                             // warning: truncated-value
s_bfe_u32 s0, s1, 0x80010
s_bfe_u32 s0, s1, 0x80020                           // warning: truncated-value
s_bitset1_b32 s0, 32                                // warning: truncated-value
v_bfe_u32 v0, v1, 0, 32                             // warning: truncated-value
v_cmp_class_f32 vcc_lo, v0, 0x400                   // warning: truncated-value
v_mul_u32_u24 v0, 0x1000000, v1                     // warning: truncated-value
v_mul_i32_i24 v0, 10000000, v1                      // warning: reads 10000000 as -6777216
v_mul_i32_i24 v0, -100, v1
v_mul_i32_i24 v0, 0xffffff9c, v1
v_readlane_b32 s0, v1, 31
v_readlane_b32 s0, v1, 40                           // warning: 40 selects lane 8
v_writelane_b32 v1, s0, -1                          // warning: -1 selects lane 31
v_dual_mov_b32 v0, v1 :: v_dual_lshlrev_b32 v1, 33, v2 // warning: v_dual_lshlrev_b32 uses only 5 bits

s_nop 256                                           // warning: reads 256 as 0
s_nop 0x10000                                       // error: has 16 bits
s_waitcnt_vscnt null, 40000                         // warning: truncated-value
s_sethalt 5
s_sethalt 2                                         // warning: keep to the bits of 0x5
s_sendmsg 0x103                                     // warning: truncated-value
s_clause 62
s_clause 63                                         // warning: this gives it 64
s_clause 0x100                                      // warning: this gives it 1
v_cvt_off_f32_i4 v0, -8
v_cvt_off_f32_i4 v0, 16                             // warning: reads 16 as 0
