// flags: -mcpu=gfx1030 -ferror-limit=0
s_mov_b32 s0, , 1             // error: expected an operand, not ','
s_mov_b32 s0, (1 + 2          // error: expected ')', not the end of the line
s_mov_b32 s[0, 1              // error: expected ']'
s_mov_b32 s0, 1 +             // error: expected an expression
v_add_f32 v0, |1 + 2|, v1     // error: expected '|'
v_add_f32 v0, neg(-v1), v1    // error: do not nest
s_mov_b32 s[unknown], 09      // error: unknown
s_mov_b32 s0, 09              // error: octal
s_mov_b32 s0, 0x10000000000000000 // error: 64 bits
s_mov_b32 s0, \x              // error: '\x' is not a parameter
s_mov_b32 s0, 1 # no          // error: only at the start of a line
s_mov_b32 s0, x@nowhere       // error: unknown relocation specifier
s_mov_b32 s0, 1@rel32@lo      // error: needs a symbol
.ascii "\q"                   // error: escapes
.nonsense 1 ? 2               // error: unknown directive
+ 1                           // error: expected an instruction
.error "mine \q"              // error: mine \q
.warning "mine too"           // warning: mine too
a: s_nop 0
b: s_mov_b32 s[b - a], 0      // error: where labels are
