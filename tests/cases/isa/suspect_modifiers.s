// flags: -mcpu=gfx1100
// Parts of a line that are dropped, and operands that cannot be used together.
v_pk_add_f16 v0, v1, v2 op_sel:[1,1,1]          // error: no bit for element 3 of op_sel
v_pk_add_f16 v0, v1, v2 op_sel:[1,1,0]
v_pk_add_f16 v0, v1, v2 op_sel_hi:[0,1,1]
v_pk_add_f16 v0, v1, v2 op_sel_hi:[1,1,0]       // warning: ignored-modifier
v_pk_add_f16 v0, v1, v2 neg_lo:[0,0,1]          // error: ignored-modifier
v_pk_fma_f16 v0, v1, v2, v3 op_sel_hi:[1,0]     // warning: write all 3
s_waitcnt vmcnt(0) lgkmcnt(0) vmcnt(3)          // error: 3 replaces the earlier 0
s_waitcnt vmcnt(0) vmcnt(0)
s_delay_alu instid0(VALU_DEP_1) | instid0(VALU_DEP_2) // error: instid0 is given twice
v_interp_p10_f32 v0, |v1|, v2, v3               // error: no bit for abs
buffer_load_b32 v[0:1], off, s[0:3], 0 notfe    // error: sets the tfe bit

v_dot2_f32_f16 v0, v1, v2, v3 op_sel:[1,0,0]
v_dot2_f32_f16 v0, v1, v2, v3 op_sel:[1,0,0] row_shl:1    // warning: leave out op_sel
v_dot2_f32_f16 v0, v1, v2, v3 op_sel_hi:[0,1,1] row_shl:1 // warning: undefined-result
v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
v_wmma_f32_16x16x16_f16 v[0:7], v[4:11], v[16:23], v[24:31] // warning: may write v[0:7] before it has read v[4:11]
v_wmma_f32_16x16x16_f16 v[0:7], v[16:23], v[16:23], v[4:11] // warning: exactly the same registers
v_mqsad_pk_u16_u8 v[0:1], v[2:3], v1, v[4:5]    // warning: undefined-result
v_mad_u64_u32 v[0:1], null, v2, v3, v[0:1]
v_mad_u64_u32 v[0:1], null, v1, v3, v[0:1]
v_mad_u64_u32 v[0:1], null, v4, v3, v[1:2]      // warning: exactly the same registers
v_mad_u64_u32 v[0:1], null, v0, v3, v[4:5]      // warning: undefined-result
v_cvt_i32_f32 v0, v1 mul:2                      // warning: only a float result is scaled
v_cvt_f32_i32 v0, v1 mul:2
s_waitcnt vmcnt(3) vmcnt(0)                     // warning: 0 replaces the earlier 3
v_pk_add_f16 v0, v1, v2 op_sel_hi:[1,1,0,1]     // warning: element 3
v_qsad_pk_u16_u8 v[0:1], v[2:3], v4, v[0:1]     // warning: registers of its own
