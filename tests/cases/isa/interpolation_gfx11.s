// flags: -mcpu=gfx1100
lds_param_load v1, attr5.z wait_vdst:15                  // encoding: 01 16 0f ce
lds_direct_load v9                                       // encoding: 09 00 10 ce // prints: lds_direct_load v9 wait_vdst:0
v_interp_p10_f32 v1, -v2, v3, -v4 clamp wait_exp:7       // encoding: 01 87 00 cd 02 07 12 a4
v_interp_p2_f16_f32 v1.h, v2.l, v3, v4 op_sel:[0,0,0,1]  // encoding: 01 40 03 cd 02 07 12 04 // prints: v_interp_p2_f16_f32 v1.h, v2.l, v3, v4 op_sel:[0,0,0,1] wait_exp:0
v_interp_p10_rtz_f16_f32 v1, v2, v3, v4 op_sel:[1,0,1,0] // encoding: 01 28 04 cd 02 07 12 04 // prints: v_interp_p10_rtz_f16_f32 v1, v2, v3, v4 op_sel:[1,0,1,0] wait_exp:0

v_interp_p2_f32 v1, v2, v3, v4 wait_exp:8                // error: from 0 to 7
v_interp_p10_f16_f32 v1, v2.l, v3, v4.l op_sel:[1,0,0,0] // error: the other half
