// flags: -mcpu=gfx1100
.exec_begin kernel
    .wwm_vgpr a
    .wwm_vgpr b, 2
    v_mov_b32 %b, 0                                 // error: 32 bits wide
    v_dual_mov_b32 %a, 0 :: v_dual_mov_b32 v0, 1
    v_dual_mov_b32 %a, 0 :: v_dual_mov_b32 %a, 1    // error: one even and one odd
    s_endpgm
.exec_end

.exec_begin kernel
    .wwm_vgpr fits
    .wwm_vgpr t                                     // error: no room for %t
    number = 0
    .rept 255
        v_mov_b32 v[number], 0
        number = number + 1
    .endr
    s_endpgm
.exec_end

.exec_begin kernel
    .wwm_vgpr t, 9                                  // error: 9 free VGPRs in a row
    s_swappc_b64 s[30:31], s[0:1]                   // note: only v40-v47
    s_endpgm
.exec_end

.exec_begin kernel                                  // note: indexes registers from v0 up
    .exec_scratch s[20:23]
    .wwm_vgpr t                                     // error: no room for %t
    v_movrels_b32 v0, v1
    s_endpgm
.exec_end
