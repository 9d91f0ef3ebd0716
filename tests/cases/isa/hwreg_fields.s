// flags: -mcpu=gfx1030
s_getreg_b32 s0, {id: 1, offset: 2, size: 3}                                 // encoding: 81 10 00 b9 // prints: s_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 3)
s_getreg_b32 s0, {size: 8, id: 6}                                            // encoding: 06 38 00 b9
s_getreg_b32 s0, {id: 1, id: 2}                                              // error: each at most once
