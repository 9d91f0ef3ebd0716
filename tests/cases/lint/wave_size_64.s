// flags: -mcpu=gfx1030 -mattr=+wavefrontsize64 --lint
.macro function name
  .type \name,@function
\name:
.endm
function half_saved
  s_mov_b32 s4, exec_lo                         // warning: saves only exec_lo
  v_cmpx_lt_u32 v0, v1
  v_mov_b32 v2, 0
  s_mov_b64 exec, s[4:5]                        // note: s5 holds no saved mask
  s_endpgm

function half_narrowed
  v_cmp_lt_u32 vcc, v0, v1
  s_and_saveexec_b32 s4, vcc_lo                 // warning: exec-wave-size
  v_mov_b32 v2, 0                               // note: lanes 32 to 63
  s_or_b32 exec_lo, exec_lo, s4
  v_mov_b32 v3, 0
  s_endpgm

function half_restored
  s_mov_b64 s[4:5], exec
  v_cmp_lt_u32 vcc, v0, v1
  s_and_b32 exec_lo, exec_lo, vcc_lo
  s_and_b32 exec_hi, exec_hi, vcc_hi
  v_mov_b32 v2, 0
  s_mov_b32 exec_hi, s5                         // warning: changes only exec_hi
  v_mov_b32 v3, 0
  s_endpgm

function halves_on_purpose
  s_mov_b32 s5, exec_hi
  s_mov_b32 s4, exec_lo
  s_mov_b32 exec_hi, 0
  v_cmp_lt_u32 vcc, v0, v1
  s_and_b32 exec_lo, exec_lo, vcc_lo
  v_mov_b32 v2, 0
  s_mov_b32 exec_lo, s4
  v_mov_b32 v3, 0
  s_mov_b64 exec, s[4:5]
  s_mov_b32 exec_lo, 0xffff
  v_mov_b32 v4, 0
  s_endpgm
