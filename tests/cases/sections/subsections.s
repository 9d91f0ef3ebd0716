// flags: -mcpu=gfx1030
.data
.data 7
.p2align 2, 0xee
last: .byte 7
.subsection 2
.byte 2
.previous
.byte 8
.pushsection .data, 0
first: .byte last - first
.popsection
.byte 9
// section .data: 04 02 ee ee 07 08 09
