// flags: -mcpu=gfx900 -c
.bss
.zero 8
.long 0
.long 1                             // error: only zeros
