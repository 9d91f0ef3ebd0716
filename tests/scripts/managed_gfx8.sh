#!/bin/bash
# What the managed passes write for gfx8 computes the right values under the sanitizer, and lint finds nothing in it.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# Item i < 50 counts the odd steps of Collatz's sequence from i + 1. Those with an even i then add the sum of their counts,
# which a function works out across the wave, in a register whose other lanes it must save.
cat >k.s <<'END'
.insert_waits
.hidden wave_sum
.type wave_sum, @function
wave_sum:
.exec_begin func
    .wwm_vgpr sum
    p_set_inactive %sum, v0, 0
    .irp distance, 1, 2, 4, 8
        v_add_u32_dpp %sum, vcc, %sum, %sum row_shr:\distance bound_ctrl:0
    .endr
    v_add_u32_dpp %sum, vcc, %sum, %sum row_bcast:15 row_mask:0xa
    v_add_u32_dpp %sum, vcc, %sum, %sum row_bcast:31 row_mask:0xc
    p_wwm v1, %sum
    v_readlane_b32 s6, %sum, 63
    v_mov_b32 v0, s6
    s_setpc_b64 s[30:31]
.exec_end
.size wave_sum, . - wave_sum

.kernel k
.amdhsa_user_sgpr_private_segment_buffer 1
.amdhsa_system_sgpr_private_segment_wavefront_offset 1
.arg out, buffer
.group_size 64
.exec_begin kernel
    s_load_dwordx2 s[34:35], s[k.arguments:k.arguments+1], k.out
    s_add_u32 s0, s0, s[k.group_x+1]
    s_addc_u32 s1, s1, 0
    s_mov_b32 s32, 0
    v_mov_b32 v41, v0
    v_cmp_gt_u32 vcc, 50, v41
    p_if vcc
        v_add_u32 v1, vcc, 1, v41
        v_mov_b32 v40, 0
        p_loop
            v_cmp_eq_u32 vcc, 1, v1
            p_break vcc
            v_and_b32 v2, 1, v1
            v_cmp_eq_u32 vcc, 0, v2
            p_if vcc
                v_lshrrev_b32 v1, 1, v1
                p_continue exec
            p_else
                v_mad_u32_u24 v1, v1, 3, 1
            p_endif
            v_add_u32 v40, vcc, 1, v40
        p_endloop
        v_and_b32 v2, 1, v41
        v_cmp_eq_u32 vcc, 0, v2
        p_if vcc
            v_mov_b32 v0, v40
            s_getpc_b64 s[16:17]
            s_add_u32 s16, s16, wave_sum@rel32@lo+4
            s_addc_u32 s17, s17, wave_sum@rel32@hi+12
            s_swappc_b64 s[30:31], s[16:17]
            v_add_u32 v40, vcc, v0, v40
        p_endif
        v_lshlrev_b32 v0, 2, v41
        v_mov_b32 v1, s35
        v_add_u32 v0, vcc, s34, v0
        v_addc_u32 v1, vcc, 0, v1, vcc
        flat_store_dword v[0:1], v40
    p_endif
    s_endpgm
.exec_end
.end_kernel
END

awk 'BEGIN {
    for (i = 0; i < 50; i++) {
        for (n = i + 1; n > 1; n = n % 2 ? 3 * n + 1 : n / 2) count[i] += n % 2
        if (i % 2 == 0) sum += count[i]
    }
    for (i = 0; i < 64; i++) print (i < 50 ? count[i] + (i % 2 ? 0 : sum) : 0)
}' | xargs >expected

for processor in gfx801 gfx802 gfx803; do
    exits 0 -mcpu=$processor -Werror k.s
    exits 0 lint k.hsaco
    exits 0 run k.hsaco u32x64:-
    sed "s|^argument 0:||" stdout | xargs >got
    same got expected
done
