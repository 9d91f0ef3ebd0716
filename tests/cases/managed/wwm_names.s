// flags: -mcpu=gfx1100 -mattr=+real-true16 -Wno-kernel-entry -Wno-kernel-end -Wno-wait-missing
// The lowest VGPRs that the function never names, wherever it names them.
operands:
.exec_begin kernel
    .wwm_vgpr t
    .wwm_vgpr acc, 2
    .wwm_vgpr v1
    v_mov_b32 %t, v0                        // prints: v_mov_b32_e32 v1, v0
    v_add_f32 %acc[1], -%t, -|%acc[2-2]|    // prints: v_add_f32_e64 v6, -v1, -|v5|
    v_add_f64 %acc, abs(%acc[0:1]), 1.0     // prints: v_add_f64 v[5:6], |v[5:6]|, 1.0
    v_add_f16 %t.h, %v1.l, %acc[1].h        // prints: v_add_f16_e32 v1.h, v2.l, v6.h
    image_load v3, [%acc[1], %t], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D // prints: image_load v3, [v6, v1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D
    v_mov_b32 %t, later                     // encoding: ff 02 02 7e 05 00 00 00 // warning: not known until later
later = 5
later = 6
    v_mov_b32 v4, %t                        // prints: v_mov_b32_e32 v4, v1
    s_endpgm
.exec_end

// Taking the lowest place for each in turn would leave none for c.
banks:
.exec_begin kernel
    .wwm_vgpr a
    .wwm_vgpr b
    .wwm_vgpr c
    v_dual_mov_b32 %a, 0 :: v_dual_mov_b32 %c, 1 // prints: v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 1
    v_dual_mov_b32 %b, 0 :: v_dual_mov_b32 %c, 1 // prints: v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v1, 1
    s_endpgm
.exec_end

arguments_and_results:
.exec_begin func
    .wwm_vgpr t
    v_mov_b32 %t, 0     // prints: v_mov_b32_e32 v32, 0
    s_setpc_b64 s[30:31]
.exec_end

calls:
.exec_begin kernel
    .wwm_vgpr t
    .wwm_vgpr wide, 8
    v_mov_b32 %t, 0         // prints: v_mov_b32_e32 v40, 0
    v_mov_b32 %wide[0], 0   // prints: v_mov_b32_e32 v56, 0
    s_swappc_b64 s[30:31], s[0:1]
    s_endpgm
.exec_end

indexes:
.exec_begin kernel
    .exec_scratch s[20:23]
    .wwm_vgpr t
    v_movrels_b32 %t, v0    // prints: v_movrels_b32_e32 v12, v0
    s_endpgm
.exec_end

falls_off:
.exec_begin ps
    .exec_scratch s[20:23]
    .wwm_vgpr t
    v_mov_b32 %t, v50   // prints: v_mov_b32_e32 v51, v50
unused_label:
.exec_end

.rodata
.amdhsa_kernel indexes
    .amdhsa_next_free_vgpr 12
    .amdhsa_next_free_sgpr 0
.end_amdhsa_kernel
