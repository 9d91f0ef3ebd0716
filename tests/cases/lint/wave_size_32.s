// flags: -mcpu=gfx1030 -mattr=+wavefrontsize32 --lint
// A ballot that is widened on purpose is data.
  v_cmp_lt_u32 s4, v0, v1
  s_mov_b32 s5, 0
  s_and_b64 s[4:5], s[4:5], s[0:1]

// So wide a save does no harm if it only goes back to exec.
  v_cmp_lt_u32 vcc_lo, v0, v1
  s_and_saveexec_b64 s[8:9], vcc
  v_mov_b32 v2, 0
  s_or_b64 exec, exec, s[8:9]

  v_cmp_lt_u32 vcc_lo, v0, v1
  s_and_saveexec_b64 s[8:9], vcc                // warning: exec-wave-size
  v_mov_b32 v2, s9                              // note: the unused upper half
  s_or_b64 exec, exec, s[8:9]

  v_cmp_lt_u32 s2, v0, v1
  s_not_b32 s6, s2                              // note: only s6 gets a mask
  s_and_b64 exec, exec, s[6:7]                  // warning: exec-wave-size
  v_mov_b32 v2, 0
  s_endpgm
