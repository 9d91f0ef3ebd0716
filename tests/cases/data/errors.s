// flags: -mcpu=gfx900 -c
.byte 256                           // error: does not fit in the 8 bits
.ascii 5                            // error: expected a string
.float x                            // error: expected a number
.space -1                           // error: negative
.fill -1                            // warning: empty-fill
.space 1, 256                       // error: truncated-value
.balign 3                           // error: power of two
.p2align 40                         // error: exponent from 0 to 31
.incbin "no such file"              // error: cannot read
