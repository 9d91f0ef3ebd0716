// flags: -mcpu=gfx1100 -fpermissive
.quad 1 << 63
.quad 1 << 64           // warning: shifts by 0 and not 64
.quad 8 >> -1           // warning: shift-count
late = 1 << LATER       // warning: shifts by 6 and not 70
.quad late, late
LATER = 70
product = 2.0 * 3.0     // warning: float-as-integer
negative = -1.0         // warning: float-as-integer
high_word = 1.0 >> 32
