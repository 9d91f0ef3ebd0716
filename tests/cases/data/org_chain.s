// flags: -mcpu=gfx1030
// Each step starts where the last one ended, and there are more of them than layout has rounds.
.data
start:
.rept 500
.org . + 4
.endr
end:
.text
.long end - start // encoding: d0 07 00 00
