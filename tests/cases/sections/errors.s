// flags: -mcpu=gfx900 -c
.previous                           // error: no earlier section
.popsection                         // error: no .pushsection
.section .one, "a"
.section .one, "aw"                 // error: already has other flags
.section .two, "q"                  // error: expected flags
.section .two, "a", @things         // error: expected a section type
.section .two, "aM", @progbits      // error: size of an entry
.section .two, "aG", @progbits      // error: name of the section's group
.subsection -1                      // error: a subsection from 0 to
.section .two, "ao", @progbits, far // error: a label or a section from above
