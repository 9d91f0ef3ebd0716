// flags: -mcpu=stoney
s_mov_b64 s[0:1], xnack_mask // encoding: 68 01 80 be
buffer_load_format_d16_xyz v[0:1], off, s[0:3], 0 // encoding: 00 00 28 e0 00 00 00 80
image_load v0, v2, s[0:7] dmask:3 d16 // encoding: 00 03 00 f0 02 00 00 80
