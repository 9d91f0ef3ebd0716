// flags: -mcpu=gfx1150
.exec_begin ps
    p_if vcc_lo
    exp mrt0 v0, v0, v0, v0 done // warning: the priority must drop
    p_endif
    s_endpgm
.exec_end
