// flags: -mcpu=gfx900 --lint
  s_mov_b64 s[8:9], exec
  s_cmp_eq_u32 s0, 0                            // note: the compare result is put in scc here
  s_branch .Lon
.Lon:
  s_and_b64 exec, exec, s[8:9]                  // warning: scc-clobbered
  s_or_b64 exec, exec, s[8:9]
  s_cselect_b32 s1, 1, 2                        // note: this reads scc

  s_sub_u32 s2, s2, 1
  s_and_b64 exec, exec, s[8:9]                  // warning: overwrites the carry
  s_subb_u32 s3, s3, 0

// Nobody wanted this carry.
  s_add_u32 s2, s2, 1
  s_and_b64 exec, exec, s[8:9]
  s_cbranch_scc0 .Lend

// This compare has its reader on another path.
  s_cmp_eq_u32 s0, 1
  s_cbranch_vccz .Lother
  s_and_b64 exec, exec, s[8:9]
  s_cbranch_scc0 .Lend
  s_endpgm
.Lother:
  s_cselect_b32 s1, 1, 2
.Lend:
  s_endpgm
