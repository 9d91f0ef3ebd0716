// flags: -mcpu=gfx1100
image_sample_d v0, [v4, v6, v8, v10, v[12:16]], s[8:15], s[4:7] dmask:0x1 dim:3D // encoding: 09 01 70 f0 04 00 02 04 06 08 0a 0c
image_msaa_load v[0:3], v[4:6], s[8:15] dmask:0x2 dim:2D_MSAA // encoding: 18 02 60 f0 04 00 02 00
image_bvh64_intersect_ray v[0:3], [v[4:5], v7, v[9:11], v[13:15], v[17:19]], s[8:11] // encoding: 81 8f 68 f0 04 00 02 00 07 09 0d 11
image_sample_d v0, [v4, v6, v8, v10, v12, v14], s[8:15], s[4:7] dmask:0x1 dim:2D // error: at most 5 entries
