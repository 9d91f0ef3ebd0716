// flags: -mcpu=gfx906
// Errors say what to write.
v_ad_f32_e32 v0, v1, v2             // error: did you mean v_add_f32_e32?
frobnicate v0                       // error: unknown instruction 'frobnicate'
s_and_not1_b32 s0, s1, s2           // error: which is on gfx11, gfx12; write s_andn2_b32
buffer_load_b32 v0, off, s[0:3], 0  // error: write buffer_load_dword
v_add_nc_u32 v0, v1, v2             // error: which is on gfx10, gfx11, gfx12; its counterpart here is v_add_u32
v_addc_u32 v0, vcc, v1, v2, vcc     // error: on gfx8; write v_addc_co_u32, its name here
s_wait_loadcnt 0                    // error: its counterpart here is s_waitcnt
s_add_f32 s0, s1, s2                // error: which is on gfx11.5
image_bvh_intersect_ray v0          // error: which is on gfx1013, gfx10.3, gfx11
v_fract_f64_dpp v[4:5], v[4:5]      // error: leave out the suffix, or write _e32, _e64
v_add_f32_e32 v0, v1, s2            // error: must be a vector register // note: fit v_add_f32_e64
v_add_u32 v0, vcc, v1, v2           // error: src0 // note: these operands fit v_add_co_u32
v_fma_f32 v0, v1, 1.5, v2           // error: no literal // note: assembles on gfx10, gfx11
v_fma_f32 v0, s0, s1, v2            // error: s0 and s1 both need the constant bus
v_cndmask_b32 v0, 1000, v1, vcc     // error: vcc and the literal 0x3e8 both
s_add_u32 s0, 100, 200              // error: ssrc0 already has the literal 0x64
buffer_load_dword v0, v1, s[0:3], 0 ofen            // error: 'ofen'; did you mean offen?
buffer_load_dword v0, off, s[0:3], 0 OFFSET:4       // error: did you mean offset?
buffer_load_dword v0, off, s[0:3], 0 offset:-4      // error: from 0 to 4095
buffer_load_dword v0, off, s[0:3], 0 sc0            // error: write glc
buffer_load_dword v0, off, s[0:3], 0 dlc            // error: takes no dlc modifier with these operands
buffer_load_dword v0, off, s[0:3] glc               // error: missing its soffset operand before glc
global_load_dword v0, v[0:1], OFF                   // error: did you mean off?
ds_read2_b32 v[0:1], v2 offset:4                    // error: did you mean offset0?
v_mov_b32_dpp v0, v1 row_sl:1                       // error: did you mean row_shl?
s_waitcnt lgkcnt(0)                                 // error: did you mean lgkmcnt?
s_getreg_b32 s0, hwreg(HW_REG_MOD)                  // error: did you mean HW_REG_MODE?
image_atomic_umin v12, v8, s[8:15] dmask:0x3 glc    // error: vdata is 2 registers, not 1
v_mov_b32 V0, v1                    // error: 'V0' is not a register; did you mean v0?
v_add_f32 v0, v1, V2                // error: did you mean v2?
v_add_f32 v0, v1                    // error: it takes vdst, src0, src1
v_cmp_u_f16 s[1:2], v0, v1          // error: multiple of 2; did you mean s[0:1]?
global_load_dwordx4 v[0:2], v[4:5], off // error: did you mean v[0:3]?
s_mov_b32 s104, 0                   // error: its SGPRs end at s101
SCALE = 1.5
v_mul_f32 v0, SCALE, v1             // error: write it directly in the operand
