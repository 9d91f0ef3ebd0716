// flags: -mcpu=gfx1100
// Equal expansions share their text, but each keeps its own place and count.
.macro first value
  .if \value
    .error "stop" // error: stop
  .endif
.endm
.macro second value
  .if \value
    .error "stop" // error: stop
  .endif
.endm
first 1
second 0
second 1

// A repetition's body gives way to the next one at its depth, and to no other.
.irp outer, 1, 2
  .irp inner, \outer, 7
    s_nop \inner // prints: s_nop 1 s_nop 7 s_nop 2 s_nop 7
  .endr
  .irpc digit, 3\outer
    s_nop \digit // prints: s_nop 3 s_nop 1 s_nop 3 s_nop 2
  .endr
.endr
