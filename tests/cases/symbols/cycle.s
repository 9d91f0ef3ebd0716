// flags: -mcpu=gfx900 -c
a = b + 1
b = a + 1                           // error: in terms of itself
.long a
