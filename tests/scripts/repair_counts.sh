#!/bin/bash
# Delays, clauses, addresses and branches mean the same after code has been inserted.
# shellcheck source=tests/scripts/repair.bash
. "$SRCDIR/tests/scripts/repair.bash"

target gfx1100 32
copy='p_softwqm v8, v9' # one v_mov_b32 of ours
make='v_mov_b32 v1, 0'
use='v_add_f32 v2, v1, v1'
again='v_add_f32 v3, v2, v2'
both='s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)'

lower kernel "$copy" "$make" "$both" "$use" "$again" s_endpgm
shows "$make; $both; $use"
lower kernel "$make" 's_delay_alu instid0(VALU_DEP_1)' "$copy" "$use" s_endpgm
shows "v_mov_b32 v8, v9; s_delay_alu instid0(VALU_DEP_2); $use"
lower kernel "$make" "$both" "$use" "$copy" "$again" s_endpgm
shows "s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2); $use"
# Too far back to be named.
lower kernel "$make" 'p_softwqm v[8:11], v[12:15]' 's_delay_alu instid0(VALU_DEP_1)' "$use" s_endpgm
lacks code s_delay_alu
# Too far on to be skipped to.
lower kernel 'v_rcp_f32 v4, v0' 's_waitcnt_depctr 0xfff' "$make" \
    's_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(TRANS32_DEP_1)' "$use" \
    'p_softwqm v[8:15], v[16:23]' 'v_mov_b32 v5, v4' s_endpgm
shows "s_delay_alu instid0(VALU_DEP_1); $use"
shows 's_delay_alu instid0(TRANS32_DEP_1); v_mov_b32 v5, v4'
# Our branch may pass the second by.
lower kernel "$make" "$both" "$use" 'p_if s6' "$again" p_endif s_endpgm
shows "s_delay_alu instid0(VALU_DEP_1); $use"
shows "s_delay_alu instid0(VALU_DEP_1); $again"

load() {
    echo "global_load_b32 v$1, v0, s[4:5]"
}
# A cure goes above the clause.
lower kernel 'p_if s6' 'ds_load_b32 v2, v0' p_else 's_clause 1' "$(load 1)" "$(load 2)" p_endif s_endpgm
shows "s_waitcnt lgkmcnt(0); s_clause 0x1; $(load 1); $(load 2)"
# The source itself asks for code inside it.
lower kernel 's_clause 4' "$(load 1)" "$(load 2)" "$copy" "$(load 3)" "$(load 4)" "$(load 5)" s_endpgm
shows "s_clause 0x1; $(load 1); $(load 2); v_mov_b32 v8, v9; s_clause 0x2; $(load 3)"
lower kernel 's_clause 1' "$(load 1)" "$copy" "$(load 2)" s_endpgm
lacks code s_clause

address=('s_getpc_b64 s[8:9]' 's_add_u32 s8, s8, table@rel32@lo+4' 's_addc_u32 s9, s9, table@rel32@hi+12')
addends() {
    [ "$(llvm-readelf-22 -r ours.o | grep -o 'table + .*' | tr '\n' ' ')" = "table + $1 table + $2 " ] ||
        fail "the addends are wrong: $(llvm-readelf-22 -r ours.o)"
}
lower kernel "$copy" "${address[@]}" s_endpgm
addends 4 c
lower kernel "${address[0]}" "$copy" "${address[1]}" "$copy" "${address[2]}" s_endpgm
addends 8 14
# A cure goes above the sequence.
target gfx1010 32
lower kernel 'global_load_dword v9, v0, s[8:9]' 'p_if s6' "$make" p_endif "${address[@]}" s_endpgm
addends 4 c

# In both directions, and with SCC live.
target gfx1030 32
store='global_store_dword v0, v1, s[4:5]'
filler=('.rept 33000' "$make" .endr)
lower kernel 'p_if s6' '.rept 32767' "$make" .endr p_endif "$store" s_endpgm
lacks code s_setpc
lower kernel 'p_if s6' "${filler[@]}" p_endif "$store" s_endpgm
shows 's_cbranch_execnz*; s_getpc_b64 s[2:3]; s_add_u32 s2, s2, *; s_addc_u32 s3, s3, 0; s_setpc_b64 s[2:3]; 33000 x'
# The jump passes its own last three instructions, and the filler.
[ "$(od -An -tu4 -j16 -N4 ours.bin)" -eq $((16 + 4 * 33000)) ] || fail "the long branch misses its target"
lower kernel p_loop "${filler[@]}" 'p_break s6' p_endloop "$store" s_endpgm
shows 's_addc_u32*, -1; s_setpc_b64'
keeping_scc=('s_cmp_eq_u32 s0, 0' 's_cbranch_vccz .Lfar' "${filler[@]}" .Lfar: 's_cselect_b32 s0, s1, 0' s_endpgm)
lower kernel "${keeping_scc[@]}"
shows 's_cbranch_vccnz*; s_cselect_b32 s0, 1, 0; s_getpc_b64 s[2:3]; *; *; s_cmp_lg_u32 s0, 0; s_setpc_b64 s[2:3]'
lower kernel '.exec_scratch s[20:22]' "${keeping_scc[@]}"
shows 's_cselect_b32 s22, 1, 0; s_getpc_b64 s[20:21]'
write kernel '.exec_scratch s[20:21]' "${keeping_scc[@]}"
exits 1 "${flags[@]}" -S a.s -o listed.s
contains stderr 'a third for SCC, that nothing reads there; give .exec_scratch a wider range'
# A dead pair may still be the destination of a load.
lower kernel 's_load_dwordx2 s[0:1], s[4:5], 0' 's_cbranch_vccz .Lfar' "${filler[@]}" .Lfar: s_endpgm
shows 's_waitcnt lgkmcnt(0); s_getpc_b64 s[0:1]'
# The caller's registers are not ours to take.
lower func 's_cbranch_vccz .Lfar' "${filler[@]}" .Lfar: 's_setpc_b64 s[30:31]'
shows 's_getpc_b64 s[4:5]'
# The first branch reaches only as long as the second is short.
lower kernel 's_cbranch_vccz .Lnear' 's_cbranch_vccnz .Lfar' '.rept 32766' "$make" .endr .Lnear: \
    "${filler[@]}" .Lfar: s_endpgm
[ "$(grep -c s_setpc_b64 listed.s)" = 2 ] || fail "both branches should be long"
# Each differs from the one before in one thing: the pair, the condition, SCC, or the direction.
lower kernel 's_cbranch_vccz .Lend' 's_cbranch_vccz .Lread' 's_cbranch_execz .Lread' 's_cbranch_execz .Lselect' \
    "${filler[@]}" .Lselect: 's_cselect_b32 s9, 1, 0' .Lread: 'v_mov_b32 v2, s0' .Lend: s_endpgm
[ "$(grep -oE 's_cbranch_[a-z]+|s_cselect_b32 s1|s_getpc_b64 [^ ]+' listed.s | xargs)" = "s_cbranch_vccnz \
s_getpc_b64 s[0:1] s_cbranch_vccnz s_getpc_b64 s[2:3] s_cbranch_execnz s_getpc_b64 s[2:3] s_cbranch_execnz \
s_cselect_b32 s1 s_getpc_b64 s[2:3]" ] || fail "$(head -40 listed.s)"
lower kernel .Ltop: "${filler[@]}" 's_cbranch_vccz .Lend' 's_cbranch_vccz .Ltop' "${filler[@]}" .Lend: s_endpgm
[ "$(awk '$1 == "s_addc_u32" { print $2 $4 }' listed.s | xargs)" = 's1,0 s1,-1' ] || fail "$(grep s_addc listed.s)"
# A store may still be reading the dead pair.
target gfx1010 32
lower kernel 'global_store_dword v0, v1, s[0:1]' 's_cbranch_vccz .Lfar' "${filler[@]}" .Lfar: s_endpgm
shows 's_waitcnt_depctr*; s_getpc_b64 s[0:1]'
