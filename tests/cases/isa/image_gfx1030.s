// flags: -mcpu=gfx1030
image_sample_d v0, [v4, v6, v8, v10, v12, v14], s[8:15], s[4:7] dmask:0x1 dim:2D // encoding: 0c 01 88 f0 04 00 22 00 06 08 0a 0c 0e 00 00 00
image_sample_d_g16 v0, v[4:6], s[8:15], s[4:7] dmask:0x1 dim:SQ_RSRC_IMG_2D a16 // encoding: 09 01 88 f0 04 00 22 40
image_sample_d v0, v[4:11], s[8:15], s[4:7] dmask:0x1 dim:2D // encoding: 08 01 88 f0 04 00 22 00
image_bvh_intersect_ray v[0:3], v[4:11], s[8:11] a16 // encoding: 01 9f 98 f1 04 00 02 40
image_load v0, v4, s[8:15] dmask:0x1 // error: needs its dim
image_load v0, v4, s[8:15] dmask:0x1 dim:2D_ARRAY // error: address is 3 VGPRs
image_load v0, v4, s[8:15] dmask:0x3 dim:1D // error: vdata is 2 registers
image_msaa_load v0, v[4:5], s[8:15] dmask:0x1 dim:2D // error: 2D_MSAA
