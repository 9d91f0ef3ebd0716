// flags: -mcpu=gfx900 -c
.fill 1000000000000, 4, 0           // error: too large
