// flags: -mcpu=gfx1100
.loc 1 2                        // error: there is no file 1
.file 1 "a.c"                   // note: it is declared here
.file 1 "b.c"                   // error: there is already a file 1
.loc 0 2                        // error: there is no file 0
.file -1 "a.c"                  // error: a file number from 0 to 4294967295, not -1
.file 2                         // error: expected a path in double quotes
.file 2 "a\0.c"                 // error: cannot hold a zero byte
.file 2 "a.c" md5 "abc"         // error: expected a checksum
.file 2 "a.c" sha1 0x12         // error: expected 'md5', 'source'
.loc                            // error: expected a file number
.loc 1 -2                       // error: a line from 0
.loc 1 2 3 is_stmt 2            // error: from 0 to 1, not 2
.loc 1 2 3 discriminator        // error: expected a discriminator
.loc 1 2 3 prolog_end           // error: 'prologue_end'
.cfi_sections .debug_line       // error: expected '.eh_frame' or '.debug_frame'
.cfi_offset s1, 4               // error: needs a .cfi_startproc
.cfi_startproc simple
.cfi_startproc                  // error: expected .cfi_endproc
.cfi_offset s1                  // error: takes 2 arguments
.cfi_undefined vcc              // error: expected a DWARF register
.cfi_undefined s106             // error: expected a DWARF register
.cfi_ofset s1, 4                // error: unknown directive
.cfi_endproc
