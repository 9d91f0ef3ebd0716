// flags: -mcpu=gfx900 -c
start:
v_mov_b32 v0, ROWS                  // warning: forward-constant
// section .text: ff 02 00 7e 03 00 00 00
v_mov_b32 v0, end - start           // section .text: ff 02 00 7e 18 00 00 00
v_mov_b32 v0, end                   // section .text: ff 02 00 7e 04 00 00 00
end:
ROWS = 3
