// flags: -mcpu=gfx1100
// What a helper does with lanes counts for the function that calls it.
samples:
.exec_begin ps
    s_call_b64 s[20:21], sample // error: this callee takes a derivative
    s_endpgm
.exec_end
feeds:
.exec_begin ps
    s_call_b64 s[20:21], double // error: feeds a derivative
    image_sample v4, v1, s[0:7], s[8:11] dmask:1 dim:1D
    s_endpgm
.exec_end
passes_by:
.exec_begin ps
    s_call_b64 s[20:21], double
    image_sample v4, v0, s[0:7], s[8:11] dmask:1 dim:1D
    s_endpgm
.exec_end
sums:
.exec_begin kernel
    .wwm_vgpr t
    s_call_b64 s[20:21], double
    p_set_inactive %t, v1, 0
    v_mov_b32 v1, 0
    s_call_b64 s[20:21], double // error: p_set_inactive
    v_add_f32_dpp %t, v1, %t row_shr:1
    p_wwm v0, %t
    s_endpgm
.exec_end
multiplies:
.exec_begin kernel
    s_call_b64 s[20:21], multiply
    p_if vcc_lo
    s_call_b64 s[20:21], multiply // error: also writes the lanes that are off
    s_call_b64 s[20:21], multiply // gfxas: allow(wwm-clobber)
    p_endif
    s_endpgm
.exec_end
multiplies_by_hand:
.exec_begin kernel
    s_and_saveexec_b32 s4, vcc_lo
    s_call_b64 s[20:21], multiply // error: also writes the lanes that are off
    s_mov_b32 exec_lo, s4
    s_call_b64 s[20:21], multiply
    s_endpgm
.exec_end
multiplies_further:
.exec_begin kernel
    p_if vcc_lo
    s_swappc_b64 s[20:21], s[0:1] // error: also writes the lanes that are off
    s_call_b64 s[20:21], multiply_and_leave // error: also writes the lanes that are off
    s_call_b64 s[30:31], delegates
    p_endif
    s_endpgm
.exec_end
delegates:
.exec_begin func
    s_call_b64 s[20:21], multiply // error: also writes the lanes that are off
    s_branch multiply // error: also writes the lanes that are off
.exec_end
multiply_and_leave:
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], 0
    s_branch delegates
    .quad multiply
waits:
.exec_begin kernel
    p_if vcc_lo                 // note: this mask
    s_call_b64 s[20:21], meet   // warning: skips this callee's barrier
    p_endif
    s_endpgm
.exec_end

sample:
    image_sample v4, v1, s[0:7], s[8:11] dmask:1 dim:1D
    s_setpc_b64 s[20:21]
double:
    v_add_f32 v1, v0, v0
    s_setpc_b64 s[20:21]
multiply:
    v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], 0
    s_setpc_b64 s[20:21]
meet:
    s_barrier
    s_setpc_b64 s[20:21]
