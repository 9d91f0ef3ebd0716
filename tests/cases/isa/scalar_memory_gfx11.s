// flags: -mcpu=gfx1100
s_load_dwordx8 s[8:15], s[2:3], 0x40 dlc glc             // encoding: 01 62 0c f4 40 00 00 f8 // prints: s_load_b256 s[8:15], s[2:3], 0x40 glc dlc
s_buffer_load_b32 s1, s[4:7], s9 offset:4                // encoding: 42 00 20 f4 04 00 00 12 // prints: s_buffer_load_b32 s1, s[4:7], s9 offset:0x4
s_load_b64 s[2:3], s[4:5], m0                            // encoding: 82 00 04 f4 00 00 00 fa // prints: s_load_b64 s[2:3], s[4:5], m0
s_gl1_inv                                                // encoding: 00 00 80 f4 00 00 00 00 // prints: s_gl1_inv

s_load_b32 s1, s[4:5], 0x100000                          // error: to 1048575
