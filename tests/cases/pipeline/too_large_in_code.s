// flags: -mcpu=gfx1100
.zero (256 << 20) - 24
.section .text.more,"ax",@progbits
s_nop 0
s_nop 1
start:
s_nop 2
.long 0, 0
s_nop 3
s_nop 4 // error: the output is too large
s_nop 5
