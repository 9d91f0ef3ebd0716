// flags: -mcpu=fiji
// tba and tma take the places of four trap registers.
s_mov_b64 tma, tba // encoding: 6c 01 ee be
s_load_dwordx8 ttmp[4:11], s[0:1], 0xffffc // encoding: 00 1d 0e c0 fc ff 0f 00
s_mov_b32 s0, ttmp12 // error: gfx803 has no ttmp12
s_mov_b32 s0, xnack_mask_lo // error: gfx803 has no xnack_mask_lo
s_mov_b32 s0, src_shared_base // error: gfx803 has no src_shared_base

s_load_dword s0, s[0:1], -4 // error: from 0 to
s_load_dword s0, s[0:1], s2 offset:4 // error: offset
s_waitcnt vmcnt(15) lgkmcnt(0) // encoding: 7f 00 8c bf
s_waitcnt vmcnt(16) // error: from 0 to 15
flat_load_dword v0, v[0:1] offset:0 glc // encoding: 00 00 51 dc 00 00 00 00
flat_load_dword v0, v[0:1] offset:4 // error: add it to the address
global_load_dword v0, v[0:1], off // error: its counterpart here is flat_load_dword

// An addition writes a carry, and the 16-bit instructions are those that gfx9 calls legacy.
v_add_u32 v0, vcc, v1, v2 // encoding: 01 05 00 32 // prints: v_add_u32_e32 v0, vcc, v1, v2
v_subb_u32 v0, s[2:3], v1, v2, s[4:5] // encoding: 00 02 1d d1 01 05 12 00
v_add_u32 v0, v1, v2 // error: carry_out
v_add_co_u32 v0, vcc, v1, v2 // error: write v_add_u32, its name here
v_mad_f16 v0, v1, v2, v3 // encoding: 00 00 ea d1 01 05 0e 04
v_mad_legacy_f16 v0, v1, v2, v3 // error: write v_mad_f16, its name here
v_pk_add_f16 v0, v1, v2 // error: gfx803 has no v_pk_add_f16
v_movrels_b32 v0, v1 // encoding: 01 6f 00 7e

v_mac_f32_sdwa v0, v1, v2 src0_sel:WORD_1 // encoding: f9 04 00 2c 01 16 05 06
v_mac_f32_sdwa v0, v1, v2 dst_sel:WORD_1 // error: dst_sel
v_add_f32_sdwa v0, s1, v2 // error: vector register
v_cmp_class_f32 vcc, v1, sext(v2) clamp src1_sel:BYTE_0 // encoding: f9 04 20 7c 01 20 06 08
v_cmp_eq_f32_sdwa s[0:1], v1, v2 // error: can only be vcc
ds_swizzle_b32 v0, v1 offset:swizzle(FFT,16) // error: gfx803 has no ROTATE or FFT mode

// Each 16-bit value has a register to itself.
buffer_load_format_d16_xyz v[0:2], off, s[0:3], 0 // encoding: 00 00 28 e0 00 00 00 80
image_load v[0:1], v2, s[0:7] dmask:3 r128 d16 // encoding: 00 83 00 f0 02 00 00 80
image_load v0, v2, s[0:7] dmask:1 a16 // error: too many operands
