// flags: -mcpu=gfx900
// Data that the bytes cannot hold.
.data
.ascii "\x41g", "\x041"
.ascii "\x41b"    // error: keeps only the last two
.double 1e999     // error: stored as inf
.float 1e-50      // warning: stored as 0
.float inf
.fill 1, 8, -1    // error: low 32 bits
.fill 1, 16, 0    // error: cut to 8 bytes
.p2align 3, 0x100 // error: low 8 bits
x = 2.0 * 3.0     // error: expressions have only integers
