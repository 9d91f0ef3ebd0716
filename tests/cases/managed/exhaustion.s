// flags: -mcpu=gfx900
.exec_begin kernel              // note: widen this function's .exec_scratch
    .exec_scratch s[10:11]
    p_if vcc
    p_if vcc                    // error: no SGPR pair is free for the mask that p_if saves
    v_mov_b32 v0, s4
    p_endif                     // note: the source needs s4, and other masks hold 2 SGPRs
    p_endif
    s_endpgm
.exec_end

.exec_begin kernel              // note: with .exec_scratch s[A:B]
    p_if vcc                    // error: no SGPR pair is free
    s_nop 0
    p_endif
    s_movrels_b32 s0, s1
    s_endpgm
.exec_end

.exec_begin ps                  // note: a function that falls off its end
    p_if vcc                    // error: no SGPR pair is free
    s_nop 0
    p_endif
.exec_end
