// flags: -mcpu=gfx900 --lint
.macro choose
  s_cmp_eq_u32 s2, 0
  s_and_b64 exec, exec, vcc
  s_cselect_b32 s3, 1, 2
.endm

  v_cmp_lt_f32 vcc, 0, v0
  choose // gfxas: allow(scc-clobbered)
  choose ; gfxas:allow( exec-empty , scc-clobbered )
  choose // gfxas: allow(scc, scc-clobbered-too) // warning: scc-clobbered
  choose // The same cause draws no second finding.

  s_cmp_eq_u32 s2, 0
  s_and_b64 exec, exec, vcc // gfxas: allow(scc-clobbered)
  s_cselect_b32 s3, 1, 2
  s_endpgm
