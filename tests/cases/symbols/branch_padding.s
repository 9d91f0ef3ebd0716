// flags: -mcpu=gfx1010 -c
// A branch over 0x3f dwords gets a nop. That puts the branch before it at 0x3f too.
start:
s_branch first
s_branch second
.zero 4 * 61
first:
.zero 4 * 2
second:
.data
.short first - start, second - start // section .data: 04 01 0c 01
