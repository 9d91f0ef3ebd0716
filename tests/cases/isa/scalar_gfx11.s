// flags: -mcpu=gfx1150
s_andn2_b32 exec_lo, exec_lo, s3                         // encoding: 7e 03 7e 91 // prints: s_and_not1_b32 exec_lo, exec_lo, s3
s_andn1_wrexec_b32 s2, s3                                // encoding: 03 34 82 be // prints: s_and_not0_wrexec_b32 s2, s3
s_flbit_i32_b64 s2, s[4:5]                               // encoding: 04 0b 82 be // prints: s_clz_i32_u64 s2, s[4:5]
s_fmamk_f32 s1, s2, 2.5, s3                              // encoding: 02 03 01 a3 00 00 20 40 // prints: s_fmamk_f32 s1, s2, 0x40200000, s3
s_mul_f16 s1, 1.5, s3                                    // encoding: ff 03 81 a6 00 3e 00 00 // prints: s_mul_f16 s1, 0x3e00, s3
s_cmp_nlt_f32 s1, 0.5                                    // encoding: 01 f0 4e bf // prints: s_cmp_nlt_f32 s1, 0.5
s_waitcnt vmcnt(5) expcnt(1)                             // encoding: f1 17 89 bf // prints: s_waitcnt vmcnt(5) expcnt(1)
s_waitcnt_vscnt null, 3                                  // encoding: 03 00 7c bc // prints: s_waitcnt_vscnt null, 0x3
s_waitcnt_depctr depctr_va_vdst(2) depctr_sa_sdst(0)     // encoding: 9e 2f 88 bf // prints: s_waitcnt_depctr depctr_sa_sdst(0) depctr_va_vdst(2)
s_delay_alu instid0(TRANS32_DEP_2) | instskip(SKIP_1) | instid1(SALU_CYCLE_1) // encoding: a6 04 87 bf // prints: s_delay_alu instid0(TRANS32_DEP_2) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
s_sendmsg_rtn_b64 s[2:3], sendmsg(MSG_RTN_GET_REALTIME)  // encoding: 83 4d 82 be // prints: s_sendmsg_rtn_b64 s[2:3], sendmsg(MSG_RTN_GET_REALTIME)

s_waitcnt_vscnt s1, 0                                    // error: write null
s_waitcnt_depctr depctr_va_vcc(0) depctr_va_vcc(1)       // error: given twice
s_delay_alu instskip(VALU_DEP_1)                         // error: write one of SAME, NEXT
