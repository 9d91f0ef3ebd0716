// flags: -mcpu=gfx1030 --compat=llvm14
value = 1
.altmacro
.macro show value
    .byte value, \value
.endm
show %1 + 1
// section .text: 01 02
