#!/bin/bash
# A managed kernel with preloaded arguments keeps its second entry, 256 bytes in.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# kernel HEADER_LINE...
kernel() {
    printf '%s\n' .p2align\ 8 k: '.exec_begin kernel' "$@" >k.s
    cat >>k.s <<'END'
body:
    v_cmp_gt_u32 vcc, 5, v0
later:
    p_if vcc
    p_live_mask s[8:9]
    v_readfirstlane_b32 s10, v0
    p_softwqm v2, s10
    p_endif
    s_cbranch_scc1 body
    s_endpgm
.exec_end
.rodata
.p2align 6
.amdhsa_kernel k
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_user_sgpr_kernarg_preload_length 2
    .amdhsa_kernarg_size 8
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 16
    .amdhsa_accum_offset 4
.end_amdhsa_kernel
END
}

# saves COUNT: the live mask is saved so often, and at the second entry.
saves() {
    exits 0 -S -mcpu=gfx942 k.s
    [ "$(grep -c 'save the live mask' stdout)" = "$1" ] || fail "not $1 saves: $(cat stdout)"
    sed -n '/^body:/,$p' stdout | grep -m1 '^\s' | grep -q 'save the live mask' || fail "skipped: $(cat stdout)"
    lacks stdout 's_cbranch_scc1 body'
    contains stdout 's_nop 1 ; gfxas: '
}

refuses() {
    exits 1 -S -mcpu=gfx942 k.s
    contains stderr "$1"
}

kernel 's_load_dwordx2 s[2:3], s[0:1], 0' 's_waitcnt lgkmcnt(0)' 's_branch body' '.p2align 8'
saves 1
kernel '.rept 64' 's_nop 0' '.endr'
saves 1
kernel s_endpgm '.fill 63, 4, 0xbf800000'
saves 1
kernel 's_branch later' '.p2align 8'
saves 2

kernel 's_branch later' '.fill 63, 4, 0xbf800000'
refuses 'inserted code would move this line'
kernel
refuses 'this stands before that entry'
kernel 's_branch body' '.p2align 9'
refuses 'no instruction starts there'
kernel 's_mov_b64 exec, 1' 's_branch body' '.p2align 8'
refuses 'cannot write exec'
