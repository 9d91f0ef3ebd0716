// flags: -mcpu=gfx1100
exp dual_src_blend1 v1, v2, off, off done // encoding: 63 09 00 f8 01 02 00 00
exp prim v1, off, off, off done row_en    // encoding: 41 29 00 f8 01 00 00 00

exp null off, off, off, off               // error: gfx1100 has no null
exp mrt0 v1, v1, v2, v2 compr             // error: compr
