// flags: -mcpu=gfx1030
.macro s_endpgm
.endm
.macros_off
s_endpgm
.macros_on
s_endpgm
// section .text: 00 00 81 bf
