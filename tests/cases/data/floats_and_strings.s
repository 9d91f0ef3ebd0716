// flags: -mcpu=gfx900 -c -fpermissive
.data
.float 1.5, -2, inf, -inf           // section .data: 00 00 c0 3f 00 00 00 c0 00 00 80 7f 00 00 80 ff
.double 0.5                         // section .data: 00 00 00 00 00 00 e0 3f
.ascii "a", "b\n"                   // section .data: 61 62 0a
.asciz "\101"                       // section .data: 41 00
.float 1e50                         // section .data: 00 00 80 7f // warning: truncated-value
