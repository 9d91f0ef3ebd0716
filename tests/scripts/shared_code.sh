#!/bin/bash
# A kernel answers for the code that it reaches, wherever that stands: as source, as an object and as a listing.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# `kernel NAME, VGPRS[, FIELD]` starts one.
cat >kernel.inc <<'END'
.macro descriptor name, vgprs, field:vararg
    .pushsection .rodata
    .p2align 6
    .globl \name
    .protected \name
    .amdhsa_kernel \name
        .amdhsa_next_free_vgpr \vgprs
        .amdhsa_next_free_sgpr 32
        .irp each, \field
            \each
        .endr
    .end_amdhsa_kernel
    .popsection
.endm
.macro kernel name, rest:vararg
    descriptor \name, \rest
    .p2align 8
    .type \name, @function
\name:
.endm
.macro call name
    s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, \name@rel32@lo+4
    s_addc_u32 s5, s5, \name@rel32@hi+12
    s_swappc_b64 s[30:31], s[4:5]
.endm
END
flags=(-mcpu=gfx900 -Wno-metadata-missing) v100='v_mov_b32 v100, 0' return='s_setpc_b64 s[30:31]'

write() {
    printf '%s\n' '.include "kernel.inc"' "${@:2}" >"$1"
}

quiet() {
    exits 0 "${flags[@]}" "$@"
    [ ! -s stderr ] || fail "$(cat stderr k.s)"
}

sound() {
    write k.s "$@"
    quiet -c k.s
    quiet k.o
    exits 0 dis k.hsaco -o listing.s
    ! grep 'allow(kernel' listing.s || fail "$(cat k.s)"
    quiet listing.s
}

# broken TEXT LINE...
broken() {
    write k.s "${@:2}"
    exits 1 "${flags[@]}" k.s
    contains stderr "$1"
    exits 0 "${flags[@]}" -fpermissive -c k.s
    exits 1 "${flags[@]}" k.o
    contains stderr "$1"
}

# doubtful TEXT LINE...
doubtful() {
    write k.s "${@:2}"
    exits 0 "${flags[@]}" k.s
    contains stderr "warning: $1"
    exits 0 "${flags[@]}" -c k.s
    exits 0 "${flags[@]}" k.o
    contains stderr "warning: $1"
    exits 0 dis k.hsaco -o listing.s
    quiet listing.s
}

beyond="v100 is beyond the registers of 'b'"
sound 'kernel a, 101' "$v100" 'tail: s_endpgm' 'kernel b, 1' 's_branch tail'
broken "$beyond" 'kernel a, 101' 's_nop 0' "tail: $v100" s_endpgm 'kernel b, 1' 's_branch tail'
broken "$beyond" 'kernel a, 101' "$v100" s_endpgm 'kernel b, 1' 's_branch -65'
broken "$beyond" 'kernel b, 1' 's_cbranch_scc0 1f' s_endpgm '.subsection 1' "1: $v100" s_endpgm '.subsection 0' \
    'kernel a, 101' s_endpgm
sound 'kernel a, 101' 's_call_b64 s[30:31], long' s_endpgm "long: $v100" "short: $return" \
    'kernel b, 1' 's_call_b64 s[30:31], short' s_endpgm
sound 'kernel b, 1' 's_branch 2f' "1: $v100" 's_cbranch_scc0 1b' '2: s_endpgm'
sound 'kernel b, 1' 's_branch 1f' 'table: .long 0x7ec80280' '1: s_endpgm' .data '.quad table'
# Another kernel's helper, after one that jumps to an unknown place.
sound 'kernel b, 1' 's_setpc_b64 s[4:5]' "helper: $v100" "$return" 'kernel a, 101' 's_call_b64 s[30:31], helper' s_endpgm
write k.s 'kernel b, 1' 's_setpc_b64 s[4:5]' "$v100" s_endpgm
exits 1 "${flags[@]}" k.s
contains stderr "$beyond"
# In an object the same bytes may be a table.
table='table: .long 0x7ec80280'
write k.s 'kernel b, 1' 's_setpc_b64 s[4:5]' "$table" s_endpgm
quiet -c k.s
exits 0 "${flags[@]}" k.o
contains stderr "warning: $beyond"

# Branches by number, and a way into a loop that passes over what stands above it.
sound 'kernel b, 1' 's_branch 1' "$v100" s_endpgm
broken "$beyond" 'kernel b, 1' 's_branch 1' s_endpgm "$v100" s_endpgm
sound 'kernel a, 101' "$v100" '1: s_nop 0' '2: s_cbranch_scc0 1b' s_endpgm 'kernel b, 1' 's_branch 2b'
broken "$beyond" 'kernel a, 101' 's_nop 0' "1: $v100" '2: s_cbranch_scc0 1b' s_endpgm 'kernel b, 1' 's_branch 2b'

# What follows a call or a trap runs only if that comes back.
function=('.type f, @function' f:)
sound 'kernel b, 1' 'call f' "$table" "${function[@]}" s_endpgm
sound 'kernel b, 1' 'call f' "$table" "${function[@]}" 's_trap 2'
broken "$beyond" 'kernel b, 1' 'call f' "$table" s_endpgm "${function[@]}" 's_cbranch_scc0 1f' s_endpgm "1: $return"
broken "$beyond" 'kernel b, 1' 's_swappc_b64 s[30:31], s[4:5]' "loop: $v100" 's_branch loop'
doubtful "$beyond" 'kernel b, 1' 's_trap 2' "$table" s_endpgm
broken "$beyond" 'kernel b, 1' 's_trap 3' "$v100" s_endpgm
broken "$beyond" 'kernel b, 1' 's_cbranch_scc0 1f' 's_trap 2' "1: $v100" s_endpgm

write library.s '.globl f' '.hidden f' "${function[@]}" "$return"
write k.s 'kernel b, 1' 'call f' "$table" s_endpgm
exits 0 "${flags[@]}" -c k.s
contains stderr "warning: $beyond"
exits 1 "${flags[@]}" k.s library.s
contains stderr "error: $beyond"

# The link decides which weak callee runs.
for type in @function @notype; do
    write k.s 'kernel b, 1' 'call f' s_endpgm '.weak f' '.hidden f' ".type f, $type" "f: $v100" "$return"
    quiet k.s library.s
    exits 0 "${flags[@]}" -c k.s
    contains stderr "warning: $beyond"
    quiet k.o library.s
    for input in k.s k.o; do
        exits 1 "${flags[@]}" $input
        contains stderr "error: $beyond"
    done
done

# A compiler leaves a kernel empty if all of it is unreachable.
sound 'kernel b, 1' '.size b, 0' '.type f, @function' "f: $v100" "$return" '.size f, . - f'

write library.s '.globl long, short' '.hidden long, short' "long: $v100" "short: $return"
write k.s 'kernel b, 1' 'call short' s_endpgm
quiet k.s library.s
write k.s 'kernel b, 1' 'call long' s_endpgm
exits 1 "${flags[@]}" k.s library.s
contains stderr "$beyond"

write k.s 'descriptor long, 101'
write library.s 's_nop 0' '.globl long' '.type long, @function' 'long: s_endpgm'
exits 1 "${flags[@]}" k.s library.s
contains stderr "'long' must be aligned to 256 bytes"

write k.s 'kernel b, 1' s_endpgm .data '.type table.kd, @object' 'table.kd: .long 1'
write library.s '.hidden b.kd' .data '.quad b.kd'
quiet -c k.s
quiet k.o
exits 1 "${flags[@]}" k.o library.s
contains stderr "will not find 'b.kd', because library.s hides it"

# s[0:3] is the scratch buffer until it gets another base.
buffer='kernel b, 1, ".amdhsa_user_sgpr_private_segment_buffer 1"' store='buffer_store_dword v0, off, s[0:3], 0'
sound "$buffer" 's_mov_b64 s[0:1], s[4:5]' "$store" s_endpgm
broken 'uses scratch memory' "$buffer" 's_add_u32 s0, s0, s4' 's_addc_u32 s1, s1, 0' "$store" s_endpgm
sound "$buffer" s_endpgm "unused: $store" "$return"
sound "$buffer" 's_branch 1f' "$store" '1: s_endpgm'
sound "$buffer" 'call f' "$store" s_endpgm "${function[@]}" 's_load_dwordx4 s[0:3], s[6:7], 0' "$return"
broken 'uses scratch memory' "$buffer" 'call f' "$store" s_endpgm "${function[@]}" 's_mov_b32 s4, s0' "$return"
broken 'uses scratch memory' "$buffer" '.long 0xe0700000, 0x80000000' s_endpgm

flags=(-mcpu=gfx1100 -Wno-metadata-missing)
scratch='kernel b, 1, ".amdhsa_enable_private_segment 1", ".amdhsa_private_segment_fixed_size 16"'
far='scratch_store_b32 off, v0, s32 offset:2048' past='this reaches at least byte 2048'
sound "$scratch" 's_movk_i32 s32, -2048' "$far" s_endpgm
broken "$past" "$scratch" 's_mov_b32 s32, 0' "$far" s_endpgm
write k.s "$scratch" 's_sub_i32 s32, 0, 2048' "$far" s_endpgm
exits 0 "${flags[@]}" k.s
contains stderr "warning: $past"
sound "$scratch" '.long 0xdc69000c, 0x007c0000' 's_branch 1f' '.long 0xdc690800, 0x007c0000' '1: s_endpgm'
broken "$past" "$scratch" '.long 0xdc69000c, 0x007c0000, 0xdc690800, 0x007c0000' s_endpgm

flags=(-mcpu=gfx942 -Wno-metadata-missing)
preloads='kernel b, 4, ".amdhsa_accum_offset 4", ".amdhsa_user_sgpr_kernarg_preload_length 1"'
sound "$preloads" 's_branch 1f' '.p2align 8' '1: s_endpgm'
write k.s "$preloads" s_endpgm '.p2align 9'
exits 0 "${flags[@]}" k.s
contains stderr 'entered 256 bytes in, where it has no code'
