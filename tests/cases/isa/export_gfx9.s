// flags: -mcpu=gfx900 -fpermissive
exp mrt0 v1, v2, v3, v4 done vm  // encoding: 0f 18 00 c4 01 02 03 04
exp param31 off, v2, off, v255   // encoding: fa 03 00 c4 00 02 00 ff
exp null off, off, off, off done // encoding: 90 08 00 c4 00 00 00 00
exp mrt7 v1, v2, v3, v4 compr    // encoding: 7f 04 00 c4 01 03 00 00 // prints: exp mrt7 v1, v1, v3, v3 compr // warning: ignored-modifier
exp mrtz off, v2, v3, off compr  // encoding: 8c 04 00 c4 00 03 00 00 // prints: exp mrtz off, off, v3, v3 compr // warning: ignored-modifier

exp pos4 v1, v2, v3, v4          // error: gfx900 has no pos4
exp mrt8 v1, v2, v3, v4          // error: expected a name for the export target
exp mrt0 s1, v2, v3, v4          // error: expected a VGPR or off
exp mrt0 v1, v2, v3, v4 vm done  // error: done must come before vm
