// flags: -mcpu=gfx900 -c
a = b + 1                           // error: in terms of itself
b = a + 1
.long a
