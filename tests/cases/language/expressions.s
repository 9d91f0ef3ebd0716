// flags: -mcpu=gfx1030
// Precedence is LLVM's, not C's.
.byte 1 + 1 << 2, 2 | 1 + 1, 7 & 3 == 3, 0 && 0 || 1, 9 - 3 - 2, 12 / 2 * 3, 1 ! -2
// section .text: 05 04 ff 01 04 12 01
.byte -7 / 2, -7 % 4, -1 >> 60, !5, ~5, - -5, 2 <> 3, [1 + 2] * 2
// section .text: fd fd 0f 00 fa 05 ff 06
.byte 0x1e+1, 0b110, 010, 9U, 7ULL, 'a', '\n', ';'
// section .text: 1f 06 08 09 07 61 0a 3b
.byte max(1, 9, 4) + 1, or(1, 4)
// section .text: 0a 05
v2 = 3
vcc = 4
max = 5
"two words" = 6
.byte v2 + 1, vcc, max, "two words" + 1
// section .text: 04 04 05 07
one = 1.0
.quad one
// section .text: 00 00 00 00 00 00 f0 3f
.ifdef .gfxas
.ascii "\x41\101\t\"" ";"
.endif
// section .text: 41 41 09 22 3b
