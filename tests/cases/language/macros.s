// flags: -mcpu=gfx1030
.macro three, a:req b = 7, c=8 // a comment
    .byte \a, \b, \c
.endm
three 1 2 3
three 4 -1 2
three (1 + 1) "2 + 2"
three 1,, 2
three c=1, a = 2
three 1, /* a gap */ 2 ; 3
// section .text: 01 02 03 03 02 08 02 04 08 01 07 02 02 07 01 01 02 08

.macro sum total, first, rest:vararg
    .ifb \first
        .byte \total
        .exitm
    .endif
    sum (\total + \first), \rest
.endm
sum 0, 1, 2, 3, 4
// section .text: 0a

.macro maker name
    .macro \name\()_twice x
        .byte \x, \x
    .endm
.endm
maker emit
emit_twice 9
.purgem emit_twice
.macro emit_twice
    .byte \+, \@
.endmacro
emit_twice
emit_twice
// section .text: 09 09 00 0d 01 0e

.macro show value
    .byte value
.endm
value = 1
show 2
.altmacro
show 3
show %value + 4
show <6, 16 !>!> 1>
.noaltmacro
// section .text: 01 03 05 06 08
