// flags: -mcpu=gfx1100
// What only layout shows.
s_branch 40000          // error: branch-outside
s_branch 65534          // as a disassembler writes -2
v_mov_b32 v0, V1        // warning: not as a register; write v1
s_mov_b32 s0, VCC_LO    // warning: write vcc_lo
s_mov_b32 s0, exec_low  // warning: write exec_lo
s_mov_b32 s0, 4 + s2    // warning: outside any expression
s_mov_b32 s0, table
s_mov_b32 s0, V2@abs32@lo
.byte 1                 // note: stops being a multiple of 4
.short 2
s_nop 0                 // warning: misaligned-code
s_nop 0
.p2align 2
s_endpgm
.byte 1
