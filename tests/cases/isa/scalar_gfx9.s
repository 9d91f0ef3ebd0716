// flags: -mcpu=gfx900
s_mov_b64 s[2:3], exec                                   // encoding: 7e 01 82 be // prints: s_mov_b64 s[2:3], exec
s_andn2_saveexec_b64 s[4:5], vcc                         // encoding: 6a 23 84 be // prints: s_andn2_saveexec_b64 s[4:5], vcc
s_addc_u32 s1, s2, 0x1234                                // encoding: 02 ff 01 82 34 12 00 00 // prints: s_addc_u32 s1, s2, 0x1234
s_bitcmp1_b64 s[6:7], 40                                 // encoding: 06 a8 0f bf // prints: s_bitcmp1_b64 s[6:7], 40
s_movk_i32 s3, -2                                        // encoding: fe ff 03 b0 // prints: s_movk_i32 s3, 0xfffe
s_cmpk_lt_u32 s3, 0xfffe                                 // encoding: fe ff 03 b6 // prints: s_cmpk_lt_u32 s3, 0xfffe
s_call_b64 s[30:31], 5                                   // encoding: 05 00 9e ba // prints: s_call_b64 s[30:31], 5
s_nop 0x41                                               // encoding: 41 00 80 bf // prints: s_nop 0x41 // warning: truncated-value
s_endpgm                                                 // encoding: 00 00 81 bf // prints: s_endpgm
s_waitcnt vmcnt(33) & lgkmcnt(2)                         // encoding: 71 82 8c bf // prints: s_waitcnt vmcnt(33) lgkmcnt(2)
s_waitcnt expcnt_sat(99)                                 // encoding: 7f cf 8c bf // prints: s_waitcnt vmcnt(63) expcnt(7) lgkmcnt(15)
s_getreg_b32 s9, hwreg(HW_REG_HW_ID, 8, 4)               // encoding: 04 1a 89 b8 // prints: s_getreg_b32 s9, hwreg(HW_REG_HW_ID, 8, 4)
s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0xf0              // encoding: 01 f8 00 ba f0 00 00 00 // prints: s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0xf0
s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 2)                 // encoding: 22 02 90 bf // prints: s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 2)
s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)                // encoding: 03 00 90 bf // prints: s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
s_sendmsg sendmsg(1, 5, 3)                               // encoding: 51 03 90 bf // prints: s_sendmsg sendmsg(1, 5, 3)
s_set_gpr_idx_on s7, gpr_idx(DST, SRC1)                  // encoding: 07 0a 11 bf // prints: s_set_gpr_idx_on s7, gpr_idx(SRC1,DST)

s_cmpk_lt_u32 s3, -1                                     // error: from 0 to 65535
s_waitcnt lgkmcnt(16)                                    // error: from 0 to 15
s_waitcnt vscnt(0)                                       // error: is not a field
s_getreg_b32 s9, hwreg(HW_REG_HW_ID1)                    // error: gfx900 has no HW_REG_HW_ID1
s_getreg_b32 s9, hwreg(1, 2)                             // error: OFFSET, SIZE
s_sendmsg sendmsg(MSG_GS)                                // error: needs an operation
s_sendmsg sendmsg(MSG_INTERRUPT, 0)                      // error: takes no operation
s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP, 0)             // error: takes no stream
s_set_gpr_idx_mode gpr_idx(DST, DST)                     // error: given twice
s_setpc_b64 src_scc                                      // error: cannot be src_scc
s_mov_b32 src_shared_base, 0                             // error: cannot be src_shared_base
s_mov_b32 s0, src_flat_scratch_base_lo                   // error: gfx900 has no
