// flags: -mcpu=gfx1030
flat_store_dwordx3 v[4:5], v[0:2] offset:2047 dlc // encoding: ff 17 7c dc 04 00 7d 00
global_load_dword_addtid v2, s[2:3] // encoding: 00 80 58 dc 00 00 02 02
global_load_sbyte v[4:5], off glc lds // encoding: 00 a0 25 dc 04 00 7d 00
scratch_load_dword v2, v1, off offset:-2048 // encoding: 00 48 30 dc 01 00 7d 02
scratch_load_dword v2, off, off // encoding: 00 40 30 dc 00 00 7f 02
scratch_load_dword v2, v1, s1 // error: not both
global_load_dword v2, v[4:5], off offset:2048 // error: from -2048 to 2047
