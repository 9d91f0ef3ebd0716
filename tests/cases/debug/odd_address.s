// flags: -mcpu=gfx1100
.file 1 "a"
.loc 1 3
.byte 1
.loc 1 4
.byte 2, 3, 4
// The length, version 4, the header's length, and the machine's parameters:
// section .debug_line: 35 00 00 00 04 00 19 00 00 00 04 01 01 fb 0e 0d 00 01 01 01 01 00 00 00 01 00 00 01
// No directory, and one file:
// section .debug_line: 00 61 00 00 00 00 00
// The address and line 3; one byte on, line 4; three bytes on, the end:
// section .debug_line: 00 09 02 00 00 00 00 00 00 00 00 14 09 01 00 13 09 03 00 00 01 01
