#!/bin/bash
# What cannot be linked, and how that is said.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# refuses TEXT LINE...: the source made of these lines assembles, but gives one error when it is linked.
refuses() {
    local text=$1
    shift
    printf '%s\n' "$@" >a.s
    exits 0 -mcpu=gfx900 -c a.s -o a.o
    exits 1 -mcpu=gfx900 a.s -o a.hsaco
    contains stderr "$text"
    [ "$(grep -c error: stderr)" = 1 ] || fail "expected one error: $(cat stderr)"
    [ ! -e a.hsaco ] || fail "an output was left"
}

refuses "'typo' is undefined" 's_nop 0' 's_mov_b32 s0, typo@gotpcrel32@lo+4' 's_mov_b32 s1, typo@gotpcrel32@hi+12'
contains stderr 'a.s:2:'
exits 1 a.o -o a.hsaco
contains stderr 'a.o:.text+0x8'

refuses 'default visibility' '.globl f' 'f: s_mov_b32 s0, f@rel32@lo'
refuses '32-bit field' 's_mov_b32 s0, table@abs32@lo' .rodata 'table:'
refuses 'may not write' 'f: s_endpgm' .rodata '.quad f'
refuses 'not loaded' 's_mov_b32 s0, x@rel32@lo' '.section .other,""' 'x: .byte 0'
refuses 'LDS variable' '.amdgpu_lds tile, 64, 4' 's_mov_b32 s0, tile@abs32@lo'
refuses 'a branch reaches' 's_branch far' '.fill 40000, 4, 0' '.section .text.far,"ax"' 'far: s_endpgm'
refuses 'only a linker' .data 'x: .quad 0' '.reloc x, R_AMDGPU_RELATIVE64, x'
refuses "linker's tables" '.section .table,"a",@4' '.quad 0, 0, 0'
refuses 'has no contents' .bss '.globl k.kd' '.type k.kd,@object' 'k.kd: .zero 64'
refuses 'limit of 2 GiB' '.comm a, 0x60000000' '.comm b, 0x60000000'

printf 's_branch table\n.rodata\n.p2align 2\ntable: .long 0\n' >data.s
exits 1 -mcpu=gfx900 -w data.s -o data.hsaco
contains stderr '[branch-into-data]'
exits 0 -mcpu=gfx900 -fpermissive data.s -o data.hsaco
# A section has a slot, which serves the label at its start, however far the sum stands from s_getpc_b64.
for case in 'first 0' 'second 1'; do
    printf '%s\n' 's_getpc_b64 s[0:1]' 's_nop 0' "s_add_u32 s0, s0, ${case% *}@gotpcrel32@lo+8" \
        "s_addc_u32 s1, s1, ${case% *}@gotpcrel32@hi+16" .data 'first: .quad 0' 'second: .quad 0' >got.s
    exits 0 -mcpu=gfx900 -Werror -c got.s
    for input in got.s got.o; do
        exits "${case#* }" -mcpu=gfx900 -w $input -o got.hsaco
        [ "${case#* }" = 0 ] || contains stderr '[got-of-local]'
    done
done

printf '.globl twice\ntwice: s_endpgm\n' | tee one.s >two.s
exits 1 -mcpu=gfx900 one.s two.s -o a.hsaco
contains stderr "two.s:2:1: error: 'twice' is defined in both 'one.s' and 'two.s'"
contains stderr 'one.s:2:1: note:'

printf '.section .text.f,"axG",@progbits,f,comdat\ninner: s_endpgm\n.data\n.quad inner\n' >group.s
exits 1 -mcpu=gfx900 group.s group.s -o a.hsaco
contains stderr 'COMDAT group'

echo s_endpgm >plain.s
for target in gfx900 gfx906 gfx900:xnack+ gfx900:xnack-; do
    exits 0 -mcpu=$target -c plain.s -o $target.o
done
exits 1 gfx900.o gfx906.o -o a.hsaco
contains stderr "'gfx900.o', which is for amdgcn-amd-amdhsa--gfx900, with 'gfx906.o'"
exits 1 gfx900.o gfx900:xnack+.o gfx900:xnack-.o -o a.hsaco
contains stderr "cannot link 'gfx900:xnack+.o'"
exits 0 -mcpu=gfx900 -mcode-object-version=4 -c plain.s -o v4.o
exits 1 gfx900.o v4.o -o a.hsaco
contains stderr "which is code object v5, with 'v4.o', which is v4"

exits 1 data.hsaco -o a.hsaco
contains stderr 'already linked'
head -c 100 gfx900.o >short.o
exits 1 short.o -o a.hsaco
contains stderr truncated

# patched OFFSET BYTE TEXT
patched() {
    cp gfx900.o patched.o
    printf '%b' "$2" | dd of=patched.o bs=1 seek="$1" conv=notrunc status=none
    exits 1 patched.o -o a.hsaco
    contains stderr "$3"
}
patched 4 '\x01' '64-bit little-endian'
patched 8 '\x00' 'code object v2'
patched 18 '\x3e' 'not for an AMD GPU'
patched 48 '\x01' 'processor number 0x1'
patched 62 '\x63' 'section names'

seq -f '.section s%g' 65300 >sections.s
exits 1 -mcpu=gfx900 -c sections.s -o sections.o
contains stderr 'the limit is 65279'
