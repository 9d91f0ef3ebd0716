#!/bin/bash
# An edit of a listing gives what the same edit of its source gives, or is refused.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need ld.lld-22 llvm-mc-22 llvm-objcopy-22 llvm-readelf-22

grow() {
    sed 's/s_sleep 7/&\n s_nop 0\n s_nop 0/' "$1"
}

# same_as SOURCE LISTING: a listing that states addresses keeps ld.lld's layout.
same_as() {
    exits 0 -w "$1" -o expected
    if grep -q section_address "$2"; then
        exits 0 -w -c "$1" -o expected.o
        ld.lld-22 -shared expected.o -o expected
    fi
    exits 0 "$2" -o rebuilt
    same stderr /dev/null
    for section in .text .rodata; do
        llvm-objcopy-22 -O binary -j $section expected expected.bin
        llvm-objcopy-22 -O binary -j $section rebuilt rebuilt.bin
        same expected.bin rebuilt.bin
    done
}

# Lists the lines as an object and as a code object with ld.lld's layout.
list() {
    printf '%s\n' ".amdgcn_target \"amdgcn-amd-amdhsa--${processor:-gfx90a}\"" .globl\ k .protected\ k .p2align\ 8 k: "$@" >a.s
    exits 0 -w -c a.s -o a.o
    ld.lld-22 -shared a.o -o a.hsaco
    grow a.s >grown.s
    for binary in a.o a.hsaco; do
        exits 0 dis $binary -o $binary.s
        grow $binary.s >grown.$binary.s
    done
}

follows() {
    list "$@"
    for binary in a.o a.hsaco; do
        same_as a.s $binary.s
        same_as grown.s grown.$binary.s
    done
}

# refuses TEXT LINE...
refuses() {
    list "${@:2}"
    for binary in a.o a.hsaco; do
        same_as a.s $binary.s
        exits 1 -w -fpermissive grown.$binary.s -o rebuilt
        contains stderr "$1"
    done
}

pc=('s_getpc_b64 s[0:1]' .Lpc:)
jump='s_setpc_b64 s[0:1]'
cases=(.Lone: 's_sleep 7' .Ltwo: 's_sleep 7' .Lthree: s_endpgm)
add() {
    printf 's_add_u32 s%d, s0, %s\ns_addc_u32 s%d, s1, %s\n' "$1" "$2" $(($1 + 1)) "${3:-0}"
}

# Long branches, with the distance in the addition or in a register.
follows "${pc[@]}" 's_waitcnt 0' 's_sext_i32_i16 s1, s1' "$(add 0 .Ltwo-.Lpc)" "$jump" "${cases[@]}"
follows "${pc[@]}" 's_mov_b32 s4, .Ltwo-.Lpc' "$(add 0 s4)" "$jump" "${cases[@]}"
either_way=('s_cmp_ge_i32 s4, 0' 's_cbranch_scc1 .Lup' 's_abs_i32 s4, s4' 's_sub_u32 s0, s0, s4' 's_subb_u32 s1, s1, 0'
    "$jump" .Lup: "$(add 0 s4)" "$jump")
follows "${pc[@]}" 's_add_i32 s4, .Ltwo, 4' "${either_way[@]}" "${cases[@]}"
follows "${cases[@]}" "${pc[@]}" 's_add_i32 s4, .Ltwo, 4' "${either_way[@]}"
# Further sums: from a copy, and past a branch.
follows "${pc[@]}" 's_mov_b64 s[6:7], s[0:1]' "$(add 2 .Ltwo-.Lpc)" 's_branch .Lon' s_endpgm .Lon: \
    's_add_u32 s6, .Lthree-.Lpc, s6' 's_addc_u32 s7, s7, 0' 's_setpc_b64 s[6:7]' "${cases[@]}"

# Tables that count from themselves, from each entry, from code, and from the program counter.
far=("${pc[@]}" "$(add 0 table@rel32@lo+4 table@rel32@hi+12)")
near=("${pc[@]}" "$(add 0 table-.Lpc)")
dispatch=('s_load_dword s2, s[0:1], s8' 's_waitcnt 0' "$(add 0 s2)" "$jump")
follows "${far[@]}" "${dispatch[@]}" "${cases[@]}" .rodata 'table: .long .Lone-table, .Ltwo-table, -1, .Lthree-table'
follows "${far[@]}" "${dispatch[@]/dword s2/dwordx2 s[2:3]}" "${cases[@]}" .rodata 'table: .quad .Ltwo-table, .Lthree-table'
follows "${far[@]}" "$(add 0 s9)" "${dispatch[@]}" "${cases[@]}" .rodata 'table: .long .Ltwo-.' '.long .Lthree-.'
follows "${near[@]}" "${dispatch[@]}" 'table: .long .Lone-table, .Ltwo-table, .Lthree-table' "${cases[@]}"
follows "${pc[@]}" "$(add 4 table@rel32@lo+4 table@rel32@hi+12)" 's_load_dword s2, s[4:5], s8' "${dispatch[@]:1}" \
    "${cases[@]}" .rodata 'table: .long .Ltwo-.Lpc, .Lthree-.Lpc'
# Numbers in a table that no address is made of stay numbers.
follows "${far[@]}" 's_load_dword s2, s[0:1], s8' 's_waitcnt 0' "${cases[@]}" .rodata 'table: .long 0x1000, 0x1100'
contains a.hsaco.s '.long 0x1000, 0x1100'

refuses 'the s_add_u32 at k+0x4 of the original holds this distance as a number' \
    "${pc[@]}" "$(add 0 16)" "$jump" "${cases[@]}"
refuses 'no label can follow' "${pc[@]}" "$(add 0 s8)" "$jump" "${cases[@]}"
refuses 'no label can follow' "${pc[@]}" "$(add 0 .Lone-.Lpc)" "$(add 0 s8)" "$jump" "${cases[@]}" '.p2align 8' \
    '.type next,@function' 'next: s_endpgm'
refuses 'no label can follow' "${pc[@]}" 's_load_dword s2, s[0:1], 24' "${cases[@]}" '.long 5'
refuses 'no label can follow' "${far[@]}" 's_load_dword s2, s[0:1], s8' 's_waitcnt 0' 's_lshl_b32 s2, s2, 2' \
    "$(add 0 s2)" "$jump" "${cases[@]}" .rodata 'table: .long 1, 2'
refuses 'the s_add_u32 at k+0x0' "$(add 0 8)" "$jump" "${cases[@]}"

lost='no label can follow'
return='s_setpc_b64 s[30:31]'
skip=('s_add_u32 s30, s30, 4' 's_addc_u32 s31, s31, 0')
# Arithmetic that is far from its jump: behind a branch, in a VGPR, through a lane, or for a fork.
refuses "$lost" "${skip[@]}" 's_branch .Lon' "${cases[@]}" .Lon: "$return"
refuses "$lost" "${skip[@]}" 'v_writelane_b32 v9, s30, 1' 'v_writelane_b32 v9, s4, 2' 'v_readlane_b32 s30, v9, 1' \
    "$return" "${cases[@]}"
follows 's_add_u32 s4, s4, 4' 'v_writelane_b32 v9, s30, 1' 'v_writelane_b32 v9, s4, 2' 'v_readlane_b32 s30, v9, 1' \
    "$return" "${cases[@]}"
refuses "$lost" "${pc[@]}" "$(add 0 .Lone-.Lpc)" 'v_add_u32 v0, s0, v0' 'v_readfirstlane_b32 s0, v0' "$jump" "${cases[@]}"
refuses "$lost" "${pc[@]}" "$(add 0 .Lone-.Lpc)" 'v_add_u32 v0, s0, v0' 'global_store_dword v2, v0, s[8:9]' "${cases[@]}"
refuses "$lost" 's_or_b32 s30, s30, s4' "$return" "${cases[@]}"
# Return addresses: a callee that skips a word or reads one, and a caller that counts from its own.
callee=("${pc[@]}" "$(add 0 .Lcallee-.Lpc)" 's_swappc_b64 s[30:31], s[0:1]')
follows "${callee[@]}" "${cases[@]}" .Lcallee: "$return"
refuses "$lost" "${callee[@]}" "${cases[@]}" .Lcallee: "${skip[@]}" '.rept 20' 's_nop 1' .endr "$return"
refuses "$lost" "${callee[@]}" "${cases[@]}" '.long 5' .Lcallee: 's_load_dword s2, s[30:31], 12' "$return"
refuses "$lost" 's_call_b64 s[30:31], .Lcallee' "${cases[@]}" '.long 5' .Lcallee: 's_load_dword s2, s[30:31], 12' "$return"
refuses "$lost" 's_swappc_b64 s[30:31], s[4:5]' 's_load_dword s2, s[30:31], 20' "${cases[@]}" '.long 5'
# Another path brings another amount, or another address, to the same addition.
refuses "$lost" "${pc[@]}" 's_mov_b32 s4, .Lone-.Lpc' 's_cbranch_scc1 .Lother' .Ljoin: "$(add 0 s4)" "$jump" \
    .Lother: 's_mov_b32 s4, .Ltwo-.Lpc' 's_branch .Ljoin' "${cases[@]}"
refuses "$lost" "${pc[@]}" .Ljoin: "$(add 2 .Lone-.Lpc)" 's_swappc_b64 s[0:1], s[2:3]' 's_branch .Ljoin' "${cases[@]}" "$jump"
# A second sum that only a jump through a register leads to.
refuses "$lost" "${pc[@]}" "$(add 2 .Lon-.Lpc)" 's_setpc_b64 s[2:3]' '.rept 300' s_endpgm .endr .Lon: \
    "$(add 4 .Lword-.Lpc)" 's_load_dword s2, s[4:5], 0' "${cases[@]}" '.Lword: .long 5'
# Loads that count from an instruction, or from data amid the code to other data.
refuses "$lost" "${pc[@]}" "$(add 0 .Lone-.Lpc)" 's_load_dword s2, s[0:1], s8' "${cases[@]}" '.long 5'
refuses 'holds this distance' "${near[@]}" 's_load_dword s2, s[0:1], 16' 's_branch .Lone' 'table: .long 4' "${cases[@]}" '.long 5'
follows "${near[@]}" 's_load_dword s2, s[0:1], s8' "${cases[@]}" 'table: .long 4, 5'
refuses 'holds this distance' "${near[@]}" 's_load_dword s2, s[0:1], s8 offset:16' 's_branch .Lone' 'table: .long 4' "${cases[@]}" '.long 5'
refuses 'holds this distance' "${near[@]}" 's_store_dword s2, s[0:1], 16' 's_branch .Lone' 'table: .long 4' "${cases[@]}" '.long 5'
# Data that looks like a branch, and data that hides one.
refuses 'the s_branch at' "${near[@]}" 's_load_dword s2, s[0:1], s8' 's_branch .Lone' 'table: .long 1, 0xbf820002' "${cases[@]}"
refuses 'the s_branch at' "${near[@]}" 's_load_dword s2, s[0:1], s8' "${cases[@]}" 'table: .long 0xbf82fffc'
follows "${near[@]}" 's_load_dword s2, s[0:1], s8' 's_branch .Lon' 'table: .long 1, 0xbf820000' .Lon: 's_cbranch_scc0 .Ltwo' "${cases[@]}"
hidden=('.long 0x7e0002ff' .Lon: 's_cbranch_scc0 .Ltwo' "${cases[@]}")
refuses "$lost" 's_branch .Lon' "${hidden[@]}"
refuses "$lost" s_endpgm "${hidden[@]}" .data '.quad .Lon'
refuses "$lost" "${far[@]}" "${dispatch[@]}" "${hidden[@]}" .rodata 'table: .long .Lone-table, .Lon-table'
# Tables that are divided by a label, hold other numbers too, have narrow entries, or serve two bases.
from_pc=("${pc[@]}" "$(add 4 table@rel32@lo+4 table@rel32@hi+12)" 's_load_dword s2, s[4:5], s8')
refuses "$lost" "${from_pc[@]}" "${dispatch[@]:1}" "${cases[@]}" .rodata 'table: .long .Lone-.Lpc' 'rest: .long .Ltwo-.Lpc'
refuses "$lost" "${from_pc[@]}" 's_load_dword s3, s[4:5], s9' "${dispatch[@]:1}" "${cases[@]}" .rodata 'table: .long .Lone-.Lpc, 52'
refuses "$lost" "${from_pc[@]:0:3}" 'global_load_ushort v0, v1, s[4:5]' 's_waitcnt 0' 'v_readfirstlane_b32 s2, v0' \
    "${dispatch[@]:2}" "${cases[@]}" .rodata 'table: .short .Lone-.Lpc, 0, .Ltwo-.Lpc, .Lthree-.Lpc'
refuses "$lost" "${from_pc[@]}" 's_waitcnt 0' "$(add 10 s2)" 's_getpc_b64 s[0:1]' "${dispatch[@]:2}" "${cases[@]}" \
    .rodata 'table: .long .Lone-.Lpc'
refuses 'an address is written as f+4' '.globl f' f: "${cases[@]}" .data '.quad f+4'

# An address that is offset in another function, or after a stay in a lane or in memory. A path reaches all of this
# code, so only the route can tell.
cases=('.type rest,@function' rest: 's_nop 1' "${cases[@]}")
label=("${pc[@]}" "$(add 0 .Lone-.Lpc)")
function=("${pc[@]}" "$(add 0 f@rel32@lo+4 f@rel32@hi+12)")
f=('.type f,@function' f: 's_sleep 7' "$return")
to_vgprs=('v_mov_b32 v0, s0' 'v_mov_b32 v1, s1')
to_sgprs=('v_readfirstlane_b32 s0, v4' 'v_readfirstlane_b32 s1, v5')
read='s_load_dword s2, s[0:1], 8'
onwards=("$(add 0 8)" 's_store_dwordx2 s[0:1], s[10:11], 0')
call=('s_getpc_b64 s[4:5]' 's_add_u32 s4, s4, g@rel32@lo+4' 's_addc_u32 s5, s5, g@rel32@hi+12' 's_swappc_b64 s[30:31], s[4:5]')
g=('.type g,@function' g:)

# stays ROUTE...: the route from s[0:1] back to s[0:1] is harmless until an offset follows it.
stays() {
    for source in label function; do
        local -n address=$source
        follows "${address[@]}" "$@" "$jump" "${cases[@]}" "${f[@]}" "${g[@]}" "${helper[@]}" "$return"
        refuses "$lost" "${address[@]}" "$@" "$read" "${cases[@]}" "${f[@]}" "${g[@]}" "${helper[@]}" "$return"
        refuses "$lost" "${address[@]}" "$@" "${onwards[@]}" "${cases[@]}" "${f[@]}" "${g[@]}" "${helper[@]}" "$return"
    done
}
spoil='s_mov_b64 s[0:1], 0'
helper=('s_nop 0')
stays 'v_writelane_b32 v9, s0, 3' 'v_writelane_b32 v9, s1, 4' "$spoil" 'v_readlane_b32 s0, v9, 3' 'v_readlane_b32 s1, v9, 4'
stays 'v_pk_mov_b32 v[4:5], s[0:1], s[0:1] op_sel:[0,1]' "${to_sgprs[@]}"
stays "${to_vgprs[@]}" 'ds_write_b64 v2, v[0:1] offset:16' 'ds_read_b128 v[2:5], v3 offset:8' "${to_sgprs[@]}"
stays "${to_vgprs[@]}" 'global_store_dwordx2 v2, v[0:1], s[8:9] offset:8' 's_load_dwordx2 s[0:1], s[8:9], 8'
stays "${to_vgprs[@]}" 'scratch_store_dwordx2 off, v[0:1], s32' 's_add_u32 s32, s32, 16' 's_mov_b32 s33, s32' \
    'scratch_load_dwordx2 v[4:5], off, s33 offset:-16' "${to_sgprs[@]}"
helper=('v_mov_b32 v4, v0' 'v_mov_b32 v5, v1')
stays "${to_vgprs[@]}" "${call[@]}" "${to_sgprs[@]}"
# A callee's arguments, its own address and its return address, and what it returns.
refuses "$lost" "${label[@]}" "${call[@]}" "${cases[@]}" "${g[@]}" "$read" "$return"
refuses "$lost" "${pc[@]}" "${call[@]}" "${cases[@]}" "${g[@]}" "$read" "$return"
refuses "$lost" "${function[@]}" "${call[@]}" "$jump" "${f[@]}" "${g[@]}" "$(add 0 8)" "$return"
refuses "$lost" "${label[@]}" 's_swappc_b64 s[30:31], s[4:5]' "${cases[@]}" "${g[@]}" "$read" "$return" .data '.quad g'
refuses "$lost" "${call[@]}" "${cases[@]}" "${g[@]}" 's_load_dword s2, s[4:5], 12' "$return"
refuses "$lost" "${call[@]}" "${cases[@]}" "${g[@]}" 's_load_dword s2, s[30:31], 12' "$return"
refuses "$lost" "${call[@]}" "$read" "${cases[@]}" "${g[@]}" "${function[@]}" "$return" "${f[@]}"
follows "${far[@]}" "${call[@]}" "${cases[@]}" "${g[@]}" "$read" "${onwards[@]}" "$return" .rodata 'table: .long 1, 2, 3'
for entries in '.long .Lone-table, .Ltwo-table' '.quad .Ltwo-table, .Lthree-table'; do
    refuses "$lost" "${far[@]}" "${call[@]}" "$jump" "${cases[@]}" "${g[@]}" "${dispatch[@]:0:3}" "$return" .rodata "table: $entries"
done
# Compilers copy registers that hold nothing of theirs: a callee-saved one to a result, a loaded pointer to an index.
follows "${function[@]}" 's_mov_b64 s[64:65], s[0:1]' "${call[@]}" 'v_and_b32 v0, 1, v0' "${cases[@]}" "${f[@]}" "${g[@]}" \
    'v_mov_b32 v0, s64' "$return"
follows 's_mov_b32 s4, 0' .Lagain: "${far[@]}" "$(add 0 s4)" 's_load_dwordx2 s[4:5], s[0:1], 0' 's_cbranch_scc0 .Lagain' \
    "${cases[@]}" .data 'table: .quad table, table'
# Addresses in the file's data and in the GOT, beside other numbers.
fetch=("${far[@]}" 's_load_dwordx2 s[0:1], s[0:1], 8')
for target in f .Lone; do
    follows "${fetch[@]}" "$jump" "${cases[@]}" "${f[@]}" .data "table: .quad 0, $target"
    refuses "$lost" "${fetch[@]}" "${onwards[@]}" "${cases[@]}" "${f[@]}" .data "table: .quad 0, $target"
    refuses "$lost" "${fetch[@]}" 's_load_dwordx2 s[0:1], s[0:1], s8' "$read" "${cases[@]}" "${f[@]}" .data \
        'table: .quad 0, inner' "inner: .quad $target, $target"
done
follows "${fetch[@]}" "${onwards[@]}" "${cases[@]}" "${f[@]}" .data 'table: .quad f, 0'
list '.globl f' "${pc[@]}" "$(add 0 f@gotpcrel32@lo+4 f@gotpcrel32@hi+12)" 's_load_dwordx2 s[0:1], s[0:1], 0' \
    "${onwards[@]}" "${cases[@]}" "${f[@]}"
contains a.o.s "$lost"
contains a.hsaco.s "$lost"
# The address of a jump is still there at its target.
refuses "$lost" "${label[@]}" "$jump" .Lone: "$read" "${cases[@]:4}"
refuses "$lost" "${fetch[@]}" "$jump" .Lone: "$read" "${cases[@]:4}" .data 'table: .quad 0, .Lone'
# A variable that is stored through one address of it and loaded through another.
refuses "$lost" "${function[@]}" 's_getpc_b64 s[4:5]' 's_add_u32 s4, s4, table@rel32@lo+12' 's_addc_u32 s5, s5, table@rel32@hi+20' \
    's_store_dwordx2 s[0:1], s[4:5], 0' s_endpgm "${f[@]}" 's_getpc_b64 s[0:1]' "${fetch[@]:2}" "$read" .data 'table: .quad 0, 0'
# Any load may find a label that was stored; a function that is stored leaves other pointers free.
elsewhere=('s_store_dwordx2 s[0:1], s[8:9], 0' 's_load_dwordx2 s[0:1], s[12:13], 0' "${onwards[@]}" "${cases[@]}" "${f[@]}")
refuses "$lost" "${label[@]}" "${elsewhere[@]}"
follows "${function[@]}" "${elsewhere[@]}"

cases=("${cases[@]:3}")

# edited STATUS SCRIPT
edited() {
    sed "$2" a.hsaco.s >edited.s
    ! cmp -s a.hsaco.s edited.s || fail "$2 changes nothing"
    exits "$1" edited.s -o rebuilt
}

# Where any instruction may be the target, none may move. One may be replaced, and more may follow the last.
list "${pc[@]}" "$(add 0 s8)" "$jump" 's_sleep 1' 's_sleep 2' 's_sleep 3' s_endpgm
edited 1 's/s_sleep 1/&\n s_nop 0/; /s_sleep 3/d'
contains stderr "a distance of 20 bytes has become 24: the s_add_u32 at k+0x4 of the original works with an address"
edited 1 '/s_sleep 1/d; s/s_sleep 2/v_mov_b32 v0, 1000/'
edited 0 's/s_sleep 2/s_branch more\nback:/; s/s_endpgm/&\nmore: s_sleep 2\n s_sleep 4\n s_branch back/'
exits 0 -S edited.s -o again.s
contains again.s .assert_offsets
llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj a.hsaco.s -o llvm.o || fail "LLVM refuses the listing"

# Nothing may come between s_getpc_b64 and the label for its result, nor between a .reloc and its instruction.
for form in "$(add 0 .Lthree-.Lpc)" "$(add 0 20)" "$(printf '%s\n' "${from_pc[@]:2}" "${dispatch[@]:1:2}")"; do
    list "${pc[@]}" "$form" "$jump" "${cases[@]}" .rodata 'table: .long .Ltwo-.Lpc'
    edited 0 '/^\ts_getpc/i s_nop 0'
    edited 1 '/^\ts_getpc/a s_nop 0'
    contains stderr 'must follow that directly'
done
list 'v_mov_b32 v0, 1000' '.reloc k+4, R_AMDGPU_REL32_HI, k' s_endpgm
sed '/^\tv_mov/i s_nop 0' a.o.s >edited.s
exits 1 -c edited.s -o rebuilt
contains stderr 'must stay alone between its labels'

# Short distances stay literals, since the size of what is pinned must not change.
refuses "$lost" "${cases[@]}" "${pc[@]}" "$(add 2 'lit(-8)' 'lit(-1)')" 's_setpc_b64 s[2:3]' "$(add 0 s8)" "$jump"
# The high half of a function's address, as -O0 takes it.
follows "${pc[@]}" "$(add 0 .Ltwo-.Lpc)" 's_lshr_b64 s[2:3], s[0:1], 32' 'v_mov_b32 v1, s2' "${cases[@]}"
# A 64-bit operand cannot wait for a label.
processor=gfx1200 refuses 'holds this distance' "${pc[@]}" 's_add_nc_u64 s[0:1], s[0:1], lit(20)' "$jump" "${cases[@]}"
processor=gfx803 refuses "$lost" 's_add_u32 s2, s2, 8' 's_cbranch_g_fork s[0:1], s[2:3]' "${cases[@]}"

# A constant high half cannot follow a target to the other side, and a literal one does.
move_up='/^far:/d; s/^k:/&\nfar: s_sleep 1/'
list "${pc[@]}" "$(add 0 far-.Lpc)" "$jump" '.rept 20' s_endpgm .endr far: s_endpgm
edited 1 "$move_up"
contains stderr 'reaches only one way'
list "${pc[@]}" "$(add 0 '(far-.Lpc)&0xffffffff' '(far-.Lpc)>>32')" "$jump" '.rept 20' s_endpgm .endr far: s_endpgm
edited 0 "$move_up"
exits 0 dis rebuilt
contains stdout 's_add_u32 s0, s0, (far-.Lpc0)&'
follows "${cases[@]}" "${pc[@]}" "$(add 0 '(.Lone-.Lpc)&0xffffffff' '(.Lone-.Lpc)>>32')" "$jump"

refuses 'the unwind table' .cfi_startproc "${cases[@]}" '.cfi_undefined 32' s_endpgm .cfi_endproc
refuses 'a record of .eh_frame' .cfi_startproc '.cfi_escape 0x3f' "${cases[@]}" .cfi_endproc
follows .cfi_startproc 's_nop 1' '.cfi_escape 0x0f, 2, 0x41, 0x41' '.cfi_offset 32, 260' "${cases[@]}" .cfi_endproc
start=$(llvm-readelf-22 -s rebuilt | awk '$NF == "k" { sub(/^0*/, "", $2); print $2; exit }')
llvm-readelf-22 -u rebuilt >frames
contains frames "initial_location: 0x$start"
contains frames 'address_range: 0x20'

# The second entry of a kernel with preloaded arguments stays 256 bytes in.
descriptor=(.rodata '.p2align 6' '.amdhsa_kernel k' '.amdhsa_user_sgpr_kernarg_segment_ptr 1' '.amdhsa_kernarg_size 8'
    '.amdhsa_user_sgpr_kernarg_preload_length 2' '.amdhsa_next_free_vgpr 4' '.amdhsa_next_free_sgpr 8'
    '.amdhsa_accum_offset 4' .end_amdhsa_kernel)
list 's_sleep 7' 's_branch .Lone' '.p2align 8' "${cases[@]}" "${descriptor[@]}"
exits 0 -c grown.s -o expected
exits 0 -c grown.a.o.s -o rebuilt
llvm-objcopy-22 -O binary -j .text expected expected.bin
llvm-objcopy-22 -O binary -j .text rebuilt rebuilt.bin
same expected.bin rebuilt.bin
sed 's/s_branch/.fill 64, 4, 0xbf800000\n&/' a.o.s >full.s
exits 1 -c full.s -o rebuilt
contains stderr 'is entered 256 bytes in'
