// flags: -mcpu=gfx942 --lint
// Wait states are counted on the shortest path, which may be a loop's edge.
  s_mov_b64 s[8:9], exec
.Lloop:
  v_mov_b32_dpp v1, v2 row_shr:1                // warning: needs 5 wait states here, and gets 1
  s_cmp_eq_u32 s0, 0
  v_cmpx_lt_u32 vcc, v0, v1                     // note: writes exec here
  s_cbranch_scc1 .Lloop
  s_mov_b64 exec, s[8:9]
  v_cmpx_lt_u32 vcc, v0, v1
  s_cbranch_scc1 .Lshort
  s_nop 7
.Lshort:
  v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, 0    // warning: needs 4 wait states here, and gets 1
  v_cmpx_lt_u32 vcc, v0, v2
  s_nop 2
  v_readfirstlane_b32 s1, v0                    // warning: needs 4 wait states here, and gets 3
  v_cmpx_lt_u32 vcc, v0, v3
  s_nop 3
  v_readfirstlane_b32 s1, v0
  s_mov_b64 exec, s[8:9]
  v_mov_b32_dpp v1, v2 row_shr:1
  s_endpgm
