// flags: -mcpu=gfx942
flat_load_dwordx4 a[0:3], v[4:5] inst_offset:4095 sc1 nt // encoding: ff 0f 5e de 04 00 80 00
global_store_dword v1, v2, s[2:3] offset:-4096 sc0 // encoding: 00 90 71 dc 01 02 02 00
global_atomic_add_x2 v[0:1], v[4:5], v[2:3], off nt sc0 // encoding: 00 80 8b dd 04 02 7f 00
global_load_lds_dword v[4:5], off // encoding: 00 80 a8 dc 04 00 7f 00
scratch_load_dword v2, v1, s1 // encoding: 00 60 50 dc 01 00 01 02
scratch_store_byte off, v2, off offset:3 // encoding: 03 40 60 dc 00 02 7f 00
global_atomic_add v0, v[4:5], v2, off // error: needs sc0
global_atomic_add v[4:5], v2, off sc0 // error: needs a destination
flat_atomic_add a0, v[4:5], v2 sc0 // error: both be VGPRs
global_load_dword v2, v[4:5], s[2:3] // error: one VGPR when saddr is given
flat_load_dword v2, v[4:5] offset:-1 // error: from 0 to 4095
