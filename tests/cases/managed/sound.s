// flags: -mcpu=gfx1030
// Correct functions, whose inserted code looks a little like a fault.

mask_of_a_continue_serves_another_loop:
.exec_begin kernel
    p_loop
        p_if vcc_lo
            p_continue s10
        p_endif
        p_loop
            v_cmp_eq_u32 vcc_lo, 0, v17
            p_break vcc_lo
            p_continue s26
        p_endloop
        v_cmp_eq_u32 s22, 0, v16
        p_break s22
    p_endloop
    s_endpgm
.exec_end

name_is_filled_again:
.exec_begin kernel
.wwm_vgpr a
    p_if vcc_lo
        v_writelane_b32 %a, s14, 12
        p_wwm v3, %a
        p_set_inactive %a, v3, 0
        v_readlane_b32 s14, %a, 12
        v_mov_b32 v1, s14
        global_store_dword v0, v1, s[4:5]
    p_endif
    s_endpgm
.exec_end

result_feeds_the_next_trip:
.exec_begin kernel
.wwm_vgpr a
    p_loop
        p_break s20
        v_cmp_gt_u32 vcc_lo, 100, v4
        p_continue vcc_lo
        v_lshl_add_u32 v11, v11, 1, s26
        p_set_inactive %a, v11, 0x1234567
        v_readlane_b32 s26, %a, 17
        p_wwm v14, %a
        v_xor_b32 v11, v14, v11
        v_cmp_gt_u32 vcc_lo, 200, v5
        p_break vcc_lo
    p_endloop
    global_store_dword v0, v11, s[4:5]
    s_endpgm
.exec_end

copy_in_dead_code:
.exec_begin kernel
    s_and_saveexec_b32 s12, 0
    p_softwqm v14, s9 // warning: does nothing
    s_or_b32 exec_lo, exec_lo, s12
    global_store_dword v0, v14, s[4:5]
    s_endpgm
.exec_end

// SCC is live where a function falls off its end, so it is saved and put back.
scc_is_kept_for_another_path:
.exec_begin ps
.exec_scratch s[60:99]
.wwm_vgpr a
    p_loop
        s_mov_b32 s26, exec_lo
        v_cmpx_gt_u32 7, v7
        s_cbranch_execz .Lskip
        p_wwm_begin
        v_add_nc_u32 %a, %a, %a
        p_wwm_end
.Lskip:
        s_or_b32 exec_lo, exec_lo, s26
        p_break vcc_lo
    p_endloop
.exec_end
