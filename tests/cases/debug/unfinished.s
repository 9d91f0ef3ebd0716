// flags: -mcpu=gfx1100
.file 1 "a.c"
.file 4000000000 "b.c"  // error: there is a file 4000000000 but no file 2
.cfi_startproc          // error: has no '.cfi_endproc'
s_endpgm
