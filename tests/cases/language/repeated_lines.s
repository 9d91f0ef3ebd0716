// flags: -mcpu=gfx1100
// A line that comes again is only taken from memory if nothing can have changed its meaning.
.rept 600
s_nop 0
.endr
.macro load
s_nop 0
s_mov_b32 s[number], 0
.endm
number = 1
load // encoding: 00 00 80 bf 80 00 81 be
number = 2
load // encoding: 00 00 80 bf 80 00 82 be
.macro use
s_nop 0
v_mov_b32 v9, 0
.endm
use
.set .amdgcn.next_free_vgpr, 0
use
.if .amdgcn.next_free_vgpr != 10
.error "the repeat was not counted"
.endif
