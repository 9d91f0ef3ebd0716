// flags: -mcpu=gfx900 -c
.data
start:
.byte 1                             // section .data: 01
.balign 4, 0xee                     // section .data: ee ee ee
.fill 2, 3, 0x112233                // section .data: 33 22 11 33 22 11
.p2align 4, 0xdd, 2
.space 2, 7                         // section .data: 07 07
.org start + 14, 9                  // section .data: 09 09
.fill end - middle, 1, 5            // section .data: 05 05
middle:
.zero 2                             // section .data: 00 00
end:

.text
s_nop 1                             // section .text: 01 00 80 bf
.p2align 3                          // section .text: 00 00 80 bf
.short 1                            // section .text: 01 00
.p2align 4                          // section .text: 00 00 00 00 80 bf
