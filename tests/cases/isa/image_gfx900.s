// flags: -mcpu=gfx900
image_load v[0:2], v[4:7], s[8:15] dmask:0x7 unorm da // encoding: 00 57 00 f0 04 00 02 00
image_sample_c_b_cl v[0:2], v[4:11], s[8:15], s[4:7] dmask:0xf tfe d16 // encoding: 00 0f b9 f0 04 00 22 80
image_atomic_cmpswap v[0:1], [v4,v5], s[8:15] dmask:0x3 glc // encoding: 00 23 44 f0 04 00 02 00
image_sample_c_b v0, v[4:5], s[8:15], s[4:7] dmask:0x1 // error: 3 to 5 VGPRs
image_gather4 v[0:3], v4, s[8:15], s[4:7] dmask:0x3 // error: one channel
image_atomic_add v0, v4, s[8:15] dmask:0x2 // error: 0x1 or 0x3
