// flags: -mcpu=gfx950
ds_add_rtn_f64 a[2:3], v1, a[4:5]                        // encoding: 00 00 f8 da 01 04 00 02 // prints: ds_add_rtn_f64 a[2:3], v1, a[4:5]
ds_read_b96_tr_b6 v[1:3], v0                             // encoding: 00 00 c2 d9 00 00 00 01 // prints: ds_read_b96_tr_b6 v[1:3], v0
ds_gws_init a2 gds                                       // encoding: 00 00 33 db 02 00 00 00 // prints: ds_gws_init a2 gds

ds_add_rtn_u32 a1, v1, v2                                // error: all VGPRs or all AGPRs
ds_gws_init v1 gds                                       // error: even number
ds_write_b32 v1, v2 gds                                  // error: no gds
