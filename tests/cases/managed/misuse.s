// flags: -mcpu=gfx1030
.exec_begin kernel
    p_if vcc_lo                 // error: this p_if has no p_endif
    s_endpgm
.exec_end

.exec_begin kernel
    p_else                      // error: p_else needs a p_if before it
.exec_end

.exec_begin kernel
    p_loop                      // note: to close this
    p_endif                     // error: expected p_endloop here
.exec_end

.exec_begin kernel
    p_break vcc_lo              // error: belongs between p_loop and p_endloop
.exec_end

.exec_begin kernel
    p_loop
    s_and_saveexec_b32 s0, vcc_lo   // note: exec is narrowed here
    p_continue vcc_lo           // error: write that branch with p_if
    s_mov_b32 exec_lo, s0
    p_endloop
.exec_end

.exec_begin kernel
    p_kill vcc_lo               // error: write .exec_begin ps
.exec_end

.exec_begin func
    p_wqm v0, v1                // error: use p_strict_wqm
.exec_end

.exec_begin kernel
    s_cbranch_scc0 1f           // error: this branch leads into a p_if
    p_if vcc_lo                 // note: the construct starts here
1:  s_nop 0
    p_endif
    s_endpgm
.exec_end

.exec_begin kernel
    p_if vcc_lo
    s_cbranch_scc0 1f           // error: with some lanes still off
    p_endif
1:  s_endpgm
.exec_end

.exec_begin kernel
    p_wwm_begin                 // note: WWM starts here
    s_mov_b32 exec_lo, 1        // error: write p_wwm_end before this
    p_wwm_end
.exec_end

.exec_begin kernel
    global_atomic_add v1, v0, v0, s[0:1] glc    // error: pass its result through p_set_inactive
    p_wwm v2, v1
    s_endpgm
.exec_end

.exec_begin kernel
    p_if vcc_lo                 // note: the construct starts here
    s_endpgm                    // error: ends the whole wave
    p_endif
.exec_end
