// out[i] = factor * in[i] for each i below count, on gfx1100. To try it without a GPU:
//
//     gfxas run scale_gfx1100.s f32x6=1,2,-0.5 f32x6:- f32:1.5 u32:6

.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"

.kernel scale
.arg in, buffer
.arg out, buffer
.arg factor, f32
.arg count, u32
.group_size 32
.insert_waits

    s_load_b128 s[16:19], s[scale.arguments:scale.arguments+1], scale.in
    s_load_b64 s[20:21], s[scale.arguments:scale.arguments+1], scale.factor
    v_lshl_add_u32 v0, s[scale.group_x], 5, v0
    v_cmpx_gt_u32 s21, v0
    v_lshlrev_b32 v1, 2, v0
    global_load_b32 v2, v1, s[16:17]
loaded:
    v_mul_f32 v2, s20, v2
    global_store_b32 v1, v2, s[18:19]
    s_endpgm
.end_kernel
