// flags: -mcpu=gfx1100 -mattr=+wavefrontsize64 --lint
.macro fill count
  .rept \count
  v_mov_b32 v9, 0
  .endr
.endm
  s_mov_b64 s[8:9], exec
  v_mov_b32 v1, 1                               // note: under the old exec
  fill 2
  s_mov_b64 exec, s[8:9]                        // note: exec changes here
  v_mov_b32 v2, 2
  fill 4
  v_add_f32 v3, v1, v2                          // warning: exec-hazard
  s_waitcnt_depctr 0x0fff

  v_mov_b32 v1, 1
  fill 3
  s_mov_b64 exec, s[8:9]
  v_mov_b32 v2, 2
  v_add_f32 v3, v1, v2

  v_mov_b32 v1, 1
  s_mov_b64 exec, s[8:9]
  v_mov_b32 v2, 2
  v_add_f32 v3, v2, v2
  fill 4
  v_add_f32 v3, v1, v2
  s_endpgm
