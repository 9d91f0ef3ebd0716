// flags: -mcpu=gfx1030
.rept 1 << 62 // error: expand to more than
    s_nop 0
.endr
