// flags: -mcpu=gfx1100
buffer_load_ubyte_d16_hi v2, v0, s[4:7], null offen glc slc dlc // encoding: 00 70 84 e0 00 02 41 7c
buffer_atomic_csub_u32 v2, v[0:1], s[4:7], s1 idxen offen glc // encoding: 00 40 dc e0 00 02 c1 01
buffer_gl1_inv // encoding: 00 00 b0 e0 00 00 00 00
tbuffer_load_format_x v2, off, s[4:7], format:22, s1 // encoding: 00 00 b0 e8 00 02 01 01
tbuffer_load_d16_format_xyzw v[2:3], off, s[4:7], s1 format:[BUF_FMT_16_16_16_16_FLOAT] // encoding: 00 80 cd e9 00 02 01 01
tbuffer_load_format_x v2, off, s[4:7], s1 format:[BUF_DATA_FORMAT_10_11_11,BUF_NUM_FORMAT_FLOAT] // encoding: 00 00 f0 e8 00 02 01 01
tbuffer_load_format_x v2, off, s[4:7], s1 format:[BUF_DATA_FORMAT_10_11_11] // error: no format with this layout
