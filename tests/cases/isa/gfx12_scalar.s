// flags: -mcpu=gfx1200
s_add_u32 s0, s1, s2  // encoding: 01 02 00 80 // prints: s_add_co_u32 s0, s1, s2
s_addk_i32 s0, 0x10  // encoding: 10 00 80 b7 // prints: s_addk_co_i32 s0, 0x10
s_add_nc_u64 s[0:1], s[2:3], 0x12345  // encoding: 02 ff 80 a9 45 23 01 00
s_mul_u64 s[0:1], s[2:3], s[4:5]  // encoding: 02 04 80 aa
s_min_f32 s0, s1, 1.0  // encoding: 01 f2 00 a1 // prints: s_min_num_f32 s0, s1, 1.0
s_maximum_f16 s0, s1, s2  // encoding: 01 02 00 a9
s_wait_loadcnt 0x3  // encoding: 03 00 c0 bf
s_wait_kmcnt 0x0  // encoding: 00 00 c7 bf
s_wait_storecnt_dscnt 0x102  // encoding: 02 01 c9 bf
s_waitcnt_depctr depctr_sa_sdst(0)  // encoding: 9e ff 88 bf // prints: s_wait_alu depctr_sa_sdst(0)
s_barrier_signal -1  // encoding: c1 4e 80 be
s_barrier_signal_isfirst m0  // encoding: 7d 4f 80 be
s_barrier_wait -1  // encoding: ff ff 94 bf // prints: s_barrier_wait -1
s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)  // encoding: 01 09 80 b8 // prints: s_getreg_b32 s0, hwreg(HW_REG_WAVE_MODE, 4, 2)
s_getreg_b32 s0, hwreg(HW_REG_SHADER_CYCLES_HI)  // encoding: 1e f8 80 b8
s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_SE_AID_ID)  // encoding: 87 4c 80 be
s_load_b96 s[4:6], s[0:1], -0x800000  // encoding: 00 a1 00 f4 00 00 80 f8
s_load_dword s4, s[0:1], s2  // encoding: 00 01 00 f4 00 00 00 04 // prints: s_load_b32 s4, s[0:1], s2 offset:0x0
s_load_u8 s4, s[0:1], 0x3 th:TH_LOAD_NT scope:SCOPE_DEV  // encoding: 00 21 c1 f4 03 00 00 f8
s_buffer_load_b64 s[4:5], s[0:3], m0 offset:0x7ffffc  // encoding: 00 21 02 f4 fc ff 7f fa
s_prefetch_data s[0:1], 0x40, null, 7  // encoding: c0 c1 04 f4 40 00 00 f8
s_prefetch_inst_pc_rel 0x100, s2, 1  // encoding: 40 a0 04 f4 00 01 00 04
s_dcache_inv  // encoding: 00 20 04 f4 00 00 00 00
