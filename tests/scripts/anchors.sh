#!/bin/bash
# A distance that is given as a number, in or across managed code, gives the same bytes as one between labels.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# mended NUMBER LABELS LINE...: each of the first two takes the place of X.
mended() {
    for form in 1 2; do
        printf '%s\n' "${@:3}" .rodata 'table: .long 1' | sed "s/X/${!form}/" >a.s
        exits 0 -mcpu=gfx90a -w -c a.s -o $form.o
    done
    same 1.o 2.o
    exits 0 -mcpu=gfx90a -w -S a.s -o listed.s
}

# refused TEXT LINE...
refused() {
    printf '%s\n' "${@:2}" >a.s
    exits 1 -mcpu=gfx90a -w -fpermissive -c a.s -o a.o
    contains stderr "$1"
}

# As written, these take 4 and 84 bytes.
branch=('p_if vcc' 'v_mov_b32 v1, 0' p_endif)
managed=('.exec_begin kernel' "${branch[@]}" '.rept 19' 's_nop 0' .endr s_endpgm .exec_end)
pc=('s_getpc_b64 s[4:5]' .Lpc:)
sum=('s_add_u32 s4, s4, X' 's_addc_u32 s5, s5, 0')

mended table@rel32@lo+8 table@rel32@lo-.Lpc '.exec_begin kernel' "${pc[@]}" "${branch[@]}" "${sum[@]}" s_endpgm .exec_end
mended 96 .Ldata-.Lpc "${pc[@]}" "${sum[@]}" "${managed[@]}" '.Ldata: .long 1'
mended 100 .Ldata-.Lpc "${pc[@]}" 's_mov_b32 s6, X' "${sum[@]/X/s6}" "${managed[@]}" '.Ldata: .long 1'
mended 88 .Lpc-.Ltop .Ltop: "${managed[@]}" "${pc[@]}" 's_sub_u32 s4, s4, X' 's_subb_u32 s5, s5, 0'
mended 124 .Ldata-.Lpc '.exec_begin kernel' "${pc[@]}" "${sum[@]}" "${managed[@]:1}" '.p2align 7' '.Ldata: .long 1'
mended 21 .Lpast 's_branch X' "${managed[@]}" '.Lpast: s_endpgm'
mended .+88 .Lpast 's_cbranch_scc1 X' "${managed[@]}" '.Lpast: s_endpgm'
mended -22 .Ltop .Ltop: "${managed[@]}" 's_call_b64 s[4:5], X'

short=('.exec_begin kernel' "${branch[@]}" s_endpgm .exec_end '.long 1')
refused 'across inserted code' "${pc[@]}" "${sum[@]/X/16}" "${short[@]}"
refused 'across inserted code' "${pc[@]}" 's_load_dword s6, s[4:5], 16' "${short[@]}"
refused 'across inserted code' "${pc[@]}" "${sum[@]/X/8}" 's_load_dword s6, s[4:5], 16' "${short[@]}"
refused 'out of its section' "${pc[@]}" "${sum[@]/X/4096}" "${short[@]}"
for address in '.quad f+8' '.long f+8-.' 's_mov_b32 s0, f@abs32@lo+8' $'.globl g\n.set g, f+8' \
    $'s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, f@rel32@lo+12\ns_addc_u32 s5, s5, f@rel32@hi+20'; do
    refused 'from a label across inserted code' f: "${managed[@]}" '.section .text.other,"ax"' "$address"
    printf '%s\n' f: 's_nop 0' 's_nop 0' 's_nop 0' "${managed[@]}" '.section .text.other,"ax"' "$address" >a.s
    exits 0 -mcpu=gfx90a -w -c a.s -o a.o
done
# Nothing is inserted within this distance.
printf '%s\n' "${short[@]}" "${pc[@]}" "${sum[@]/X/12}" s_endpgm '.long 1' >a.s
exits 0 -mcpu=gfx90a -w -c a.s -o a.o

# One number serves two s_getpc_b64 while both distances grow alike.
stage() {
    printf '%s\n' 's_getpc_b64 s[4:5]' "$1:" 's_cbranch_scc1 .Lshared' '.rept 20' 's_nop 0' .endr 'v_mov_b32 v1, 0' "$2" "$1_end:"
}
shared=(s_endpgm .Lshared: "${sum[@]}" 's_setpc_b64 s[4:5]')
dpp='v_mov_b32_dpp v2, v1 row_shr:1'
mended 96 .La_end-.La .insert_waits f: "$(stage .La "$dpp")" "$(stage .Lb "$dpp")" "${shared[@]}"
contains listed.s 'gfxas: DPP'
refused 'inserted code has m' .insert_waits f: "$(stage .La "$dpp")" "$(stage .Lb "${dpp/v1/v3}")" "${shared[@]/X/96}"

# An inline constant on the way to a target stays as it is, though code is inserted where it leads.
detour=(f: 'v_mov_b32 v1, 0' NOP "$dpp" "${pc[@]}" 's_sub_u32 s4, s4, 16' 's_subb_u32 s5, s5, 0' "${sum[@]}"
    's_setpc_b64 s[4:5]' '.rept 18' 's_nop 0' .endr s_endpgm)
printf '%s\n' "${detour[@]}" | sed 's/NOP//; s/X/112/' >a.s
exits 0 -mcpu=gfx90a --insert-waits -c a.s -o 1.o
printf '%s\n' "${detour[@]}" | sed 's/NOP/s_nop 1/; s/X/112/' >a.s
exits 0 -mcpu=gfx90a -c a.s -o 2.o
same 1.o 2.o

# The size of a table's entries is no distance that can be mended.
table=(.insert_waits f: 's_cselect_b32 s6, 0, 1' 's_lshl_b32 s6, s6, 4' "${pc[@]}" "${sum[@]/X/.Ltable-.Lpc}" "${sum[@]/X/s6}"
    's_setpc_b64 s[4:5]' .Ltable: '.rept 2' 'v_mov_b32 v1, 0' X s_endpgm .endr)
refused 'moved a target of this jump' "${table[@]/#X/$dpp}"
printf '%s\n' "${table[@]/#X/${dpp/v1/v3}}" >a.s
exits 0 -mcpu=gfx90a -c a.s -o a.o

refused 'a distance of 8 bytes has become 4: keep it' 'a: s_nop 0' 'b: .assert_distance a, b, 8, "keep it"'
refused 'not defined' 'a: .assert_distance a, b, 8'
