// flags: -mcpu=gfx900 -c
.data
.long 0
.org 2                              // error: cannot go back
.byte big                           // error: truncated-value
.p2alignl 3, 1                      // error: cannot be filled
.long 1 / zero                      // error: division by zero
.short elsewhere                    // error: 'elsewhere' is not defined
big = 300
zero = 0
