// flags: -mcpu=gfx900
buffer_load_dword v2, off, s[4:7], s1 offset:4095 slc glc // encoding: ff 4f 52 e0 00 02 01 01
buffer_load_dwordx2 v[2:4], v[0:1], ttmp[4:7], -1 idxen offen tfe // encoding: 00 30 54 e0 00 02 9c c1
buffer_load_ushort v1, s[4:7], m0 offen lds // encoding: 00 10 49 e0 01 00 01 7c
buffer_store_lds_dword s[4:7], 0 offset:8 lds glc // encoding: 08 40 f5 e0 00 00 01 80
buffer_store_format_d16_xyz v[2:3], v0, s[4:7], 0 idxen // encoding: 00 20 38 e0 00 02 01 80
buffer_atomic_cmpswap_x2 v[4:7], off, s[4:7], 0 glc // encoding: 00 40 84 e1 00 04 01 80
buffer_wbinvl1_vol // encoding: 00 00 fc e0 00 00 00 00
tbuffer_load_format_x v2, off, s[4:7], nfmt:2, dfmt:3, s1 // encoding: 00 00 18 e9 00 02 01 01
tbuffer_store_format_xy v[2:3], off, s[4:7], s1 format:[BUF_NUM_FORMAT_FLOAT,BUF_DATA_FORMAT_32_32] // encoding: 00 80 da eb 00 02 01 01
buffer_load_dword v2, v1, s[4:7], s1 // error: must be off
buffer_load_dword v2, off, s[4:7], s1 tfe // error: 64 bits wide with tfe
buffer_load_dword v2, off, s[4:7], s1 offset:-4 // error: offset must be from 0
tbuffer_load_format_x v2, off, s[4:7], s1 format:[BUF_FMT_32_FLOAT] // error: gfx900 has no
tbuffer_load_format_x v2, off, s[4:7], dfmt:1, s1 format:2 // error: given twice
