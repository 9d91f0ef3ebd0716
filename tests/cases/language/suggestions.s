// flags: -mcpu=gfx1030
.macro load_tile offset, width   // note: did you mean the macro 'load_tile'?
    s_nop \ofset                 // error: did you mean '\offset'?
    s_nop \width_low             // error: write '\width\()'
.endm
.macro .barrier
.endm
load_tile 1, 2
load_tile widht=2                // error: no parameter 'widht'; did you mean 'width'?
LOAD_TILE 1, 2                   // error: unknown instruction
load_tiel offset=1               // error: unknown instruction or macro 'load_tiel'
.purgem load_til                 // error: did you mean 'load_tile'?
.barier                          // error: did you mean '.barrier'?
.p2algin 2                       // error: did you mean '.p2align'?
.word 1                          // error: did you mean '.long'?
rows = 4
s_mov_b32 s[row], 0              // error: did you mean 'rows'?
s_mov_b64 S[4:5], 0              // error: write s[...]
.set rows                        // error: write .set NAME, VALUE
.byte 256                        // error: -128 to 255
.ascii 'text'                    // error: double quotes
.rept 2
again:                           // error: write a numeric label
.endr
#define ROWS 4                   // error: preprocessor-line
# if this is prose, it draws nothing
