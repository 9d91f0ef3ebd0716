// flags: -mcpu=gfx1100
ds_read2st64_b64 v[4:7], v1 offset0:3 offset1:9          // encoding: 03 09 e0 d9 01 00 00 04 // prints: ds_load_2addr_stride64_b64 v[4:7], v1 offset0:3 offset1:9
ds_store_b96 v1, v[5:7] offset:65535                     // encoding: ff ff 78 db 01 05 00 00 // prints: ds_store_b96 v1, v[5:7] offset:65535
ds_max_rtn_i64 v[2:3], v1, v[4:5] gds                    // encoding: 00 00 9a d9 01 04 00 02 // prints: ds_max_rtn_i64 v[2:3], v1, v[4:5] gds
ds_bpermute_b32 v1, v2, v3 offset:4                      // encoding: 04 00 cc da 02 03 00 01 // prints: ds_bpermute_b32 v1, v2, v3 offset:4
ds_gws_barrier v3 offset:2 gds                           // encoding: 02 00 76 d8 03 00 00 00 // prints: ds_gws_barrier v3 offset:2 gds
ds_swizzle_b32 v1, v2 offset:swizzle(QUAD_PERM, 1, 0, 3, 2) // encoding: b1 80 d4 d8 02 00 00 01 // prints: ds_swizzle_b32 v1, v2 offset:swizzle(QUAD_PERM,1,0,3,2)
ds_swizzle_b32 v1, v2 offset:swizzle(BITMASK_PERM, "i1p0p") // encoding: 15 41 d4 d8 02 00 00 01 // prints: ds_swizzle_b32 v1, v2 offset:swizzle(BITMASK_PERM,"i1p0p")
ds_swizzle_b32 v1, v2 offset:swizzle(BROADCAST, 8, 5)    // encoding: b8 00 d4 d8 02 00 00 01 // prints: ds_swizzle_b32 v1, v2 offset:swizzle(BROADCAST,8,5)
ds_swizzle_b32 v1, v2 offset:swizzle(SWAP, 4)            // encoding: 1f 10 d4 d8 02 00 00 01 // prints: ds_swizzle_b32 v1, v2 offset:swizzle(SWAP,4)
ds_swizzle_b32 v1, v2 offset:swizzle(REVERSE, 16)        // encoding: 1f 3c d4 d8 02 00 00 01 // prints: ds_swizzle_b32 v1, v2 offset:swizzle(REVERSE,16)
ds_swizzle_b32 v1, v2 offset:swizzle(ROTATE, 1, 7)       // encoding: e0 c4 d4 d8 02 00 00 01 // prints: ds_swizzle_b32 v1, v2 offset:swizzle(ROTATE,1,7)
ds_swizzle_b32 v1, v2 offset:swizzle(FFT, 9)             // encoding: 09 e0 d4 d8 02 00 00 01 // prints: ds_swizzle_b32 v1, v2 offset:swizzle(FFT,9)

ds_gws_sema_p                                            // error: needs its gds
ds_load_2addr_b32 v[2:3], v1 offset0:256                 // error: from 0 to 255
ds_swizzle_b32 v1, v2 offset:swizzle(SWAP, 3)            // error: power of two
ds_swizzle_b32 v1, v2 offset:swizzle(BROADCAST, 4)       // error: GROUP_SIZE, LANE
ds_swizzle_b32 v1, v2 offset:swizzle(BITMASK_PERM, "01x10") // error: five of
