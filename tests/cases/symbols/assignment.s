// flags: -mcpu=gfx900 -c
// A use above the first definition takes that one; each later use takes the one above it.
.data
.byte a                             // section .data: 01
a = 1
.byte a                             // section .data: 01
.set a, a + 1
.byte a                             // section .data: 02
sum = part + 1
part = 3
part = 9
.byte sum                           // section .data: 04
1: .byte 1f - 1b                    // section .data: 01
1: .byte 1b - .                     // section .data: 00
.byte . - 1b, 9, . - 1b, 1f - .      // section .data: 01 09 03 01
1:
