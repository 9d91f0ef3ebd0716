// flags: -mcpu=gfx1030
.macro twice
    twice // error: nest more than 1000 deep
    twice
.endm
twice
