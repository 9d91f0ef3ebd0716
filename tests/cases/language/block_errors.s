// flags: -mcpu=gfx1030 -ferror-limit=0
// A faulty first line still opens its block, so that the rest of the block draws no errors.
.if 1
.else
.else                 // error: cannot follow '.else'
.endif
.endif                // error: has no '.if'
.rept -1              // error: negative
    nonsense
.endr
.endr                 // error: has no '.rept'
.macro bad a, a       // error: already a parameter
    nonsense
.endm
.macro bad a:optional // error: expected 'req' or 'vararg'
.endm
.macro pair a:req, b
.endm
.macro pair           // error: already defined
.endm
pair                  // error: required parameter 'a'
pair 1, 2, 3          // error: too many arguments
pair c=1              // error: no parameter 'c'
pair a=1, 2           // error: NAME=VALUE
pair (1               // error: has no ')'
.purgem other         // error: no macro 'other'
.exitm                // error: not inside a macro
.macro open           // error: has no '.endm'
