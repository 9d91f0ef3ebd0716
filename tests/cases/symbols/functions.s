// flags: -mcpu=gfx90a -c
.data
.byte max(-1, late, 2), or(1, late, 8)                  // section .data: 05 0d
.byte alignto(late, 4), totalnumvgprs(3, late)          // section .data: 08 0b
.byte extrasgprs(1, 0, 0), extrasgprs(0, 0, 1), extrasgprs(0, 1, 0) // section .data: 02 04 06
.byte occupancy(10, 4, 256, 8, 10, 81, late)            // section .data: 09
.byte occupancy(10, 4, 256, 8, 10, 0, 65)               // section .data: 03
late = 5
