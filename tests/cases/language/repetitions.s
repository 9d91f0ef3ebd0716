// flags: -mcpu=gfx1030
n = 0
.rept 2
    .rep 2
        .byte n
        n = n + 1
    .endr
.endr
.rept 3
    .byte \+
.endr
.rept 0
    .error "never"
.endr
// section .text: 00 01 02 03 00 01 02
.irp x, 1 2, 3 + 4
    .irpc digit, 05
        .byte \x\digit
    .endr
.endr
.irp x,
    .error "never"
.endr
// section .text: 0a 0f 14 19 2b 30
.rept 5
    .byte 0xee
    .if 1
        .exitm
    .endif
.endr
// section .text: ee
