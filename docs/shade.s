// Stretches a coordinate in WQM, halves the texel in a divergent loop, and reads a neighbour in WWM.
shade:
    s_mov_b64 s[20:21], exec
    s_wqm_b64 exec, exec
    v_interp_p1_f32 v2, v0, attr0.x
    v_interp_p2_f32 v2, v1, attr0.x
    v_cmp_gt_f32 vcc, 0.5, v2
    s_and_saveexec_b64 s[22:23], vcc
    s_cbranch_execz .Lsample
    v_mul_f32 v2, 2.0, v2
.Lsample:
    s_or_b64 exec, exec, s[22:23]
    s_and_b64 exec, exec, s[20:21]
    image_sample v4, v2, s[0:7], s[8:11] dmask:0x1
    s_waitcnt vmcnt(0)
    s_mov_b64 s[22:23], 0
.Lhalve:
    v_mul_f32 v4, 0.5, v4
    v_cmp_nlt_f32 vcc, 1.0, v4
    s_or_b64 s[22:23], vcc, s[22:23]
    s_andn2_b64 exec, exec, s[22:23]
    s_cbranch_execnz .Lhalve
    s_or_b64 exec, exec, s[22:23]
    s_or_saveexec_b64 s[22:23], -1
    v_cndmask_b32 v5, 0, v4, s[22:23]
    s_nop 1
    v_max_f32_dpp v5, v5, v5 row_shr:1
    s_mov_b64 exec, s[22:23]
    exp mrt0 v4, v4, v4, v5 done vm
    s_endpgm
