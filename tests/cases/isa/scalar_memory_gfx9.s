// flags: -mcpu=gfx900
s_load_dwordx2 s[2:3], s[4:5], -8                        // encoding: 82 00 06 c0 f8 ff 1f 00 // prints: s_load_dwordx2 s[2:3], s[4:5], -0x8
s_load_dword s1, s[4:5] glc                              // encoding: 42 00 03 c0 00 00 00 00 // prints: s_load_dword s1, s[4:5], 0x0 glc
s_load_dword s1, s[4:5], m0                              // encoding: 42 00 00 c0 7c 00 00 00 // prints: s_load_dword s1, s[4:5], m0
s_buffer_store_dwordx4 s[8:11], s[4:7], s3 offset:16     // encoding: 02 42 6a c0 10 00 00 06 // prints: s_buffer_store_dwordx4 s[8:11], s[4:7], s3 offset:0x10
s_atomic_cmpswap_x2 s[8:11], s[2:3], 4 glc               // encoding: 01 02 87 c2 04 00 00 00 // prints: s_atomic_cmpswap_x2 s[8:11], s[2:3], 0x4 glc
s_atomic_inc s8, s[2:3], 4                               // encoding: 01 02 2e c2 04 00 00 00 // prints: s_atomic_inc s8, s[2:3], 0x4
s_memtime s[6:7]                                         // encoding: 80 01 90 c0 00 00 00 00 // prints: s_memtime s[6:7]

s_buffer_load_dword s1, s[4:7], -4                       // error: from 0 to 1048575
s_load_dword m0, s[4:5], 0                               // error: cannot be m0
s_load_dword s1, s[4:5], 0 dlc                           // error: no dlc
