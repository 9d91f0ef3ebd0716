// A pixel shader for foliage: it drops the pixels where a texture is see-through, and shades the others with a
// finer texture. gfxas writes all the exec handling; `gfxas -S textured_ps_gfx1100.s` shows it.
//
// The driver sets up:
//     s[0:7], s[8:15]   the colour texture and the detail texture
//     s[16:19]          the sampler
//     s20               where the interpolation data is
//     v0, v1            the pixel's barycentric coordinates
//     attr0.xy          the texture coordinates

.amdgcn_target "amdgcn-amd-amdpal--gfx1100"

.text
.globl textured
.type textured, @function
.p2align 8
textured:
.exec_begin ps
    // The coordinates feed a sample, so helper lanes compute them too.
    s_mov_b32 m0, s20
    lds_param_load v2, attr0.x
    lds_param_load v3, attr0.y
    v_interp_p10_f32 v4, v2, v0, v2 wait_exp:1
    v_interp_p10_f32 v5, v3, v0, v3 wait_exp:0
    v_interp_p2_f32 v4, v2, v1, v4 wait_exp:7
    v_interp_p2_f32 v5, v3, v1, v5 wait_exp:7
    image_sample v[0:3], v[4:5], s[0:7], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D
    s_waitcnt vmcnt(0)

    // A see-through pixel writes nothing, but stays on to help its neighbours with the second sample.
    v_cmp_gt_f32 vcc_lo, 0.5, v3
    p_demote vcc_lo

    v_mul_f32 v4, 4.0, v4
    v_mul_f32 v5, 4.0, v5
    image_sample v6, v[4:5], s[8:15], s[16:19] dmask:0x1 dim:SQ_RSRC_IMG_2D
    s_waitcnt vmcnt(0)
    v_mul_f32 v0, v0, v6
    v_mul_f32 v1, v1, v6
    v_mul_f32 v2, v2, v6
    exp mrt0 v0, v1, v2, v3 done
    s_endpgm
.exec_end
.size textured, . - textured

// The processor fetches instructions ahead, so there must be something after the last one.
.p2alignl 7, 0xbf9f0000 // s_code_end
.fill 96, 4, 0xbf9f0000
