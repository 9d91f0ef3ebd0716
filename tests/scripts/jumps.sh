#!/bin/bash
# Lint follows computed jumps and subroutines, in sources, objects and code objects alike.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >macros.inc <<'END'
.macro FAULT
    v_cmpx_lt_f32 vcc, 0, v0
    v_mov_b32_dpp v1, v0 row_shr:1
.endm
.macro AIM first, label
    s_getpc_b64 s[\first:\first+1]
    s_add_u32 s[\first], s[\first], \label@rel32@lo+4
    s_addc_u32 s[\first+1], s[\first+1], \label@rel32@hi+12
.endm
.macro ADD_AND_GO amount
    s_add_u32 s20, s20, \amount
    s_addc_u32 s21, s21, 0
    s_setpc_b64 s[20:21]
.endm
.macro BY_SIGN
    s_cmp_ge_i32 s22, 0
    s_cbranch_scc1 .Lforward\@
    s_abs_i32 s22, s22
    s_sub_u32 s20, s20, s22
    s_subb_u32 s21, s21, 0
    s_setpc_b64 s[20:21]
.Lforward\@:
    ADD_AND_GO s22
.endm
.text
.globl f
.type f,@function
f:
END

# lints SUMMARY [RULE]: the function on standard input, as each kind of file.
lints() {
    { echo '.include "macros.inc"' && cat; } >f.s
    exits 0 -mcpu=gfx90a -w -c f.s -o f.o
    exits 0 -w f.o -o f.co
    for input in f.s f.o f.co; do
        exits "$([ $# = 2 ] && echo 1 || echo 0)" lint -mcpu=gfx90a $input
        contains stderr "$1"
        contains stderr "${2:-}"
    done
}
found() {
    lints "1 finding; 1 function checked, 0 not checked" "[${1:-exec-hazard}]"
}
clean() {
    lints "0 findings; 1 function checked, 0 not checked"
}

# A choice of distances with both signs, which the code tells apart as it runs.
found <<'END'
    s_branch 1f
.Lback: FAULT
    s_endpgm
1:  s_getpc_b64 s[20:21]
.Lpc:
    s_cmp_eq_u32 s2, 0
    s_mov_b32 s22, .Lback - .Lpc
    s_cmov_b32 s22, .Lahead - .Lpc
    BY_SIGN
.Lahead: s_endpgm
END
found <<'END'
    s_getpc_b64 s[20:21]
    s_add_i32 s22, far, 4
    BY_SIGN
far: FAULT
    s_endpgm
END

# Tables: of distances from the table, of distances from code, of addresses, and of branches.
cases='.La: s_endpgm
.Lb: s_endpgm
.Lc: FAULT
    s_endpgm'
found <<END
    AIM 20, .Ltable
    s_lshl_b32 s2, s2, 2
    s_load_dword s22, s[20:21], s2
    s_waitcnt lgkmcnt(0)
    ADD_AND_GO s22
$cases
.rodata
.Ltable: .long .La - .Ltable, .Lb - .Ltable, .Lc - .Ltable
END
found <<END
    AIM 4, .Ltable
    s_lshl_b32 s2, s2, 2
    s_add_u32 s4, s4, s2
    s_addc_u32 s5, s5, 0
    s_load_dword s22, s[4:5], 0
    s_getpc_b64 s[20:21]
.Lpc:
    s_waitcnt lgkmcnt(0)
    ADD_AND_GO s22
$cases
.rodata
.Ltable: .long .La - .Lpc, .Lb - .Lpc, .Lc - .Lpc
END
found <<END
    AIM 4, .Ltable
    s_load_dwordx2 s[20:21], s[4:5], s2
    s_waitcnt lgkmcnt(0)
    s_setpc_b64 s[20:21]
$cases
.section .data.rel.ro,"aw"
.p2align 3
.Ltable: .quad .La, .Lb, .Lc
END
for bound in 's_and_b32 s2, s2, 3' 's_min_u32 s2, s2, 3' $'s_cmp_gt_u32 s2, 3\ns_cbranch_scc1 .La'; do
    found <<END
    $bound
    s_lshl_b32 s2, s2, 2
    AIM 20, .Lbranches
    ADD_AND_GO s2
.Lbranches: s_branch .La
    s_branch .Lb
    s_branch .La
    s_branch .Lc
$cases
END
done

found <<END
    s_and_b32 s2, s2, 1
    AIM 20, .Lb
    s_lshl2_add_u32 s20, s2, s20
    s_addc_u32 s21, s21, 0
    v_writelane_b32 v3, s20, 0
    v_readlane_b32 s20, v3, 0
    s_setpc_b64 s[20:21]
$cases
END

# An index without a bound leads to no known place, which a build may refuse.
lints "0 functions checked, 1 not checked" <<END
    AIM 20, .La
    ADD_AND_GO s2
$cases
END
exits 1 lint -Werror=not-checked f.co
contains stderr "error: 'f' is not checked in full"
exits 1 -mcpu=gfx90a --lint -Werror=not-checked f.s
exits 0 lint -Werror f.co

# A subroutine shares its caller's registers, and what one caller brings does not reach another.
found exec-save-clobbered <<'END'
    v_cmp_eq_u32 vcc, 0, v0
    s_and_saveexec_b64 s[8:9], vcc
    s_call_b64 s[12:13], .Lhelper
    s_or_b64 exec, exec, s[8:9]
    global_store_dword v[0:1], v2, off
    s_endpgm
.Lhelper: s_mov_b32 s8, 0
    s_setpc_b64 s[12:13]
END
clean <<'END'
    s_waitcnt 0
    AIM 4, .Louter
    s_swappc_b64 s[12:13], s[4:5]
    v_cmp_eq_u32 vcc, 0, v0
    s_and_saveexec_b64 s[8:9], vcc
    s_swappc_b64 s[12:13], s[4:5]
    s_call_b64 s[14:15], .Lrestore
    s_setpc_b64 s[30:31]
.Louter: s_mov_b64 s[16:17], s[12:13]
    s_call_b64 s[12:13], .Linner
    s_setpc_b64 s[16:17]
.Linner: v_add_f32 v1, v1, v1
    s_setpc_b64 s[12:13]
.Lrestore: s_or_b64 exec, exec, s[8:9]
    s_setpc_b64 s[14:15]
END

found <<'END'
    s_call_b64 s[12:13], .Louter
    FAULT
    s_endpgm
.Louter: v_writelane_b32 v3, s12, 0
    v_writelane_b32 v3, s13, 1
    s_call_b64 s[12:13], .Linner
    v_readlane_b32 s12, v3, 0
    v_readlane_b32 s13, v3, 1
.Linner: s_setpc_b64 s[12:13]
END

# Coroutines.
found <<'END'
    AIM 4, .Lother
    s_swappc_b64 s[4:5], s[4:5]
    s_swappc_b64 s[4:5], s[4:5]
    s_endpgm
.Lother: s_swappc_b64 s[4:5], s[4:5]
    FAULT
    s_setpc_b64 s[4:5]
END

# Threaded code: the amount goes with the address that was taken last, and no other pairing leads to code.
found <<'END'
    s_cbranch_scc1 1f
    s_getpc_b64 s[20:21]
2:  s_mov_b32 s22, .La - 2b
    s_branch 3f
1:  s_getpc_b64 s[20:21]
2:  s_mov_b32 s22, .Lb - 2b
3:  ADD_AND_GO s22
.La: s_endpgm
.Lb: FAULT
    s_endpgm
END

# A callee that only a number leads to may change a jump's address too.
for written in s20 s22; do
    cat >numbered.s <<END
.include "macros.inc"
    AIM 20, .La
    s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, 20
    s_addc_u32 s5, s5, 0
    s_swappc_b64 s[30:31], s[4:5]
    s_setpc_b64 s[20:21]
.La: s_endpgm
.type g,@function
g:  s_waitcnt 0
    s_mov_b32 $written, 0
    s_setpc_b64 s[30:31]
END
    exits 0 lint -mcpu=gfx90a numbered.s
    contains stderr "checked, $([ $written = s20 ] && echo 1 || echo 0) not checked"
done

# An instruction that is written as data gets its wait behind a jump with several targets too.
cat >words.s <<'END'
.include "macros.inc"
    s_getpc_b64 s[20:21]
.Lpc:
    s_mov_b32 s22, .La - .Lpc
    s_cbranch_vccz 1f
    s_mov_b32 s22, .Lb - .Lpc
1:  ADD_AND_GO s22
.La: s_endpgm
.Lb: ds_read_b32 v1, v0
    .long 0x7e040301 // v_mov_b32 v2, v1
    s_endpgm
END
exits 0 -mcpu=gfx90a --insert-waits -S words.s
contains stdout "wait for the LDS access of v1"

# A callee that has no symbol, as in a stripped library.
lints "1 finding; 2 functions checked" "[exec-hazard]" <<'END'
    AIM 4, .Lhidden
    s_swappc_b64 s[30:31], s[4:5]
    s_endpgm
.size f, . - f
.Lhidden: FAULT
    s_endpgm
END

lints "1 finding; 2 functions checked" "[exec-hazard]" <<'END'
    s_endpgm
.size f, . - f
.Lhidden: FAULT
    s_endpgm
.data
    .quad .Lhidden
END

# Older assemblers left other values in unused bits.
found <<'END'
    .long 0xd3d90001, 0x00000102
    .long 0xd38f0004, 0x18020702
    FAULT
    s_endpgm
END
exits 0 dis f.co -o again.s
contains again.s "// v_accvgpr_write_b32 a1, v2"
exits 0 -w again.s -o again.co
same f.co again.co

# A library's code objects are read one at a time, and each finding keeps its place.
exits 0 --offload-arch=gfx90a --offload-arch=gfx908 --offload-compress -w f.s -o packed
cat packed packed >library
exits 1 lint library
contains stderr "4 findings; 4 functions checked"
contains stderr "library[0]:f+0x14: warning"
contains stderr "library[3]:f+0x14: warning"
