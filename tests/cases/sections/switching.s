// flags: -mcpu=gfx900 -c
.section .one, "a", @progbits
.byte 1
.pushsection .two, #alloc, #write
.byte 2
.popsection
.byte 3
.section .two
.byte 4
.previous
.byte 5
.ident "x"
// section .one: 01 03 05
// section .two: 02 04
// section .comment: 00 78 00
