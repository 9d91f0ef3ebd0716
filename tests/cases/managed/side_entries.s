// flags: -mcpu=gfx1100
// Only the paths from a function's start are planned.
calls:
.exec_begin kernel
    s_call_b64 s[20:21], 1f
    s_endpgm
1:  s_cbranch_scc0 2f
    s_setpc_b64 s[20:21]
2:  p_if vcc_lo // error: cannot stand in a subroutine
    p_endif
    s_setpc_b64 s[20:21]
.exec_end
first:
.exec_begin func
    s_setpc_b64 s[30:31]
second:
    p_softwqm v0, v1 // error: after another entry
    s_setpc_b64 s[30:31]
.exec_end
    s_call_b64 s[30:31], second
shader:
.exec_begin ps
    s_endpgm
.globl other_shader
other_shader:
    image_sample v4, v0, s[0:7], s[8:11] dmask:1 dim:1D // error: after another entry
    s_endpgm
.exec_end
dead_code:
.exec_begin kernel
    s_call_b64 s[20:21], 2f
    s_endpgm
1:  p_if vcc_lo
    p_endif
    s_cbranch_scc0 1b
    s_endpgm
2:  s_setpc_b64 s[20:21]
.exec_end
