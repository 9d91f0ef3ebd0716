#!/bin/bash
# What the managed passes write for gfx12 computes the right values under the sanitizer, in both wave sizes.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# Each item of two groups counts the bits of its index. Those with an odd count call a function that adds up the counts
# of such items so far in their row of 16, in a register whose other lanes it must spill; the others store 100 more.
cat >k.in <<'END'
.insert_waits
.hidden row_scan
.type row_scan, @function
row_scan:
.exec_begin func
    .wwm_vgpr sum
    p_set_inactive %sum, v0, 0
    .irp distance, 1, 2, 4, 8
        v_add_nc_u32_dpp %sum, %sum, %sum row_shr:\distance bound_ctrl:1
    .endr
    p_wwm v0, %sum
    s_setpc_b64 s[30:31]
.exec_end
.size row_scan, . - row_scan

.kernel k
.arg out, buffer
.group_size 64
.exec_begin kernel
    s_load_b64 s[34:35], s[k.arguments:k.arguments+1], k.out
    s_mov_b32 s32, 0
    v_lshl_add_u32 v1, s[k.group_x], 6, v0
    v_lshlrev_b32 v40, 2, v1
    v_mov_b32 v0, 0
    p_loop
        v_cmp_eq_u32 MASK, 0, v1
        p_break MASK
        v_add_nc_u32 v2, -1, v1
        v_and_b32 v1, v1, v2
        v_add_nc_u32 v0, 1, v0
    p_endloop
    v_and_b32 v2, 1, v0
    v_cmp_eq_u32 MASK, 1, v2
    p_if MASK
        s_getpc_b64 s[16:17]
        s_sext_i32_i16 s17, s17
        s_add_co_u32 s16, s16, row_scan@rel32@lo+8
        s_add_co_ci_u32 s17, s17, row_scan@rel32@hi+16
        s_swappc_b64 s[30:31], s[16:17]
    p_else
        v_add_nc_u32 v0, 100, v0
    p_endif
    global_store_b32 v40, v0, s[34:35]
    s_endpgm
.exec_end
.end_kernel
END

awk 'BEGIN {
    for (i = 0; i < 128; i++) {
        if (i % 16 == 0) sum = 0
        bits = 0
        for (n = i; n; n = int(n / 2)) bits += n % 2
        if (bits % 2) sum += bits
        print (bits % 2 ? sum : bits + 100)
    }
}' | xargs >expected

for wave in 32:vcc_lo 64:vcc; do
    sed "s/MASK/${wave#*:}/" k.in >k.s
    target=(-mcpu=gfx1200 "-mattr=+wavefrontsize${wave%:*}" -Werror)
    exits 0 "${target[@]}" -S k.s
    contains stdout scratch_store_b32
    lacks stdout s_waitcnt
    exits 0 "${target[@]}" k.s
    exits 0 lint k.hsaco
    exits 0 run k.hsaco --grid 2 --block 64 u32x128:-
    sed "s|^argument 0:||" stdout | xargs >got
    same got expected
done

# A pixel shader cannot be run, so its early exit is only read.
printf '%s\n' '.exec_begin ps' 'p_kill vcc_lo' 'export mrt0 v0, v0, v0, v0 done' s_endpgm .exec_end >ps.s
exits 0 -mcpu=gfx1200 -Werror -S ps.s
contains stdout 'export mrt0 off, off, off, off done'
