// flags: -mcpu=gfx900 -c
label:                              // note: earlier definition
.set label, 1                       // error: already defined
once = 1                            // note: earlier definition
.equiv once, 2                      // error: already defined
.weak soft
.globl soft                         // error: already declared weak
.globl .Lprivate                    // error: stays out of the object
.type label, @thing                 // error: expected @function
.amdgpu_lds tile, 16, 3             // error: power of two
.long alignto(1)                    // error: takes 2 arguments
