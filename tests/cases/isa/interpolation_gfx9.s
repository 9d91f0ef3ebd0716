// flags: -mcpu=gfx906 -fpermissive
v_interp_p1_f32 v1, v2, attr32.w                     // encoding: 02 83 04 d4 // prints: v_interp_p1_f32_e32 v1, v2, attr32.w
v_interp_p2_f32 v1, -|v2|, attr3.y clamp div:2       // encoding: 01 82 71 d2 43 04 02 58 // prints: v_interp_p2_f32_e64 v1, -|v2|, attr3.y clamp div:2
v_interp_mov_f32 v1, p0, attr0.z                     // encoding: 02 02 06 d4 // prints: v_interp_mov_f32_e32 v1, p0, attr0.z
v_interp_p1lv_f16 v1, v2, attr7.x, -v3 high mul:4    // encoding: 01 00 75 d2 07 05 0e 94
v_interp_p2_f16 v1, v2, attr1.y, v3 op_sel:[1,1,1,1] // encoding: 01 68 77 d2 41 04 0e 04 // prints: v_interp_p2_f16 v1, v2, attr1.y, v3 op_sel:[1,0,1,1] // warning: ignored-modifier

v_interp_p1_f32 v1, v2, attr33.x                     // error: did you mean attr3.x?
v_interp_p1ll_f16 v1, s2, attr0.x                    // error: cannot be a scalar register
