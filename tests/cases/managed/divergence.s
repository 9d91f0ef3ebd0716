// flags: -mcpu=gfx1030
.exec_begin kernel
    p_if vcc_lo                 // note: may differ from wave to wave
    p_else
    p_if scc
    s_barrier                   // warning: divergent-barrier
    p_endif
    p_endif
    s_barrier

    p_loop
    s_barrier                   // warning: move it out of the p_loop
    p_if s0                     // note: may differ from wave to wave
    p_break -1
    p_endif
    p_endloop

    p_loop
    p_if vcc_lo
    p_endif
    s_barrier
    s_sub_u32 s1, s1, 1
    p_break scc
    p_endloop
    s_endpgm
.exec_end

.exec_begin kernel
    p_loop                      // warning: endless-loop
    p_continue vcc_lo
    p_break 0
    p_loop
    p_break vcc_lo
    p_endloop
    p_endloop
    s_endpgm
.exec_end

.exec_begin ps
    p_loop
    p_kill vcc_lo
    p_endloop
    s_endpgm
.exec_end
