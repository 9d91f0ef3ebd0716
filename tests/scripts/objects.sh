#!/bin/bash
# Relocatable objects, compared with llvm-mc's for each system and code object version.
# shellcheck source=tests/scripts/link.bash
. "$SRCDIR/tests/scripts/link.bash"
need llvm-mc-22 llvm-readelf-22 ld.lld-22

cat >a.s <<'END'
.globl start, outside
.protected start
.type start,@function
start:
    s_add_u32 s0, s0, table@rel32@lo+4
    s_addc_u32 s1, s1, table@rel32@hi+12
    s_add_u32 s0, s0, outside@gotpcrel32@lo-4
.size start, .-start
.section .text.inline,"axG",@progbits,signature,comdat
    s_mov_b32 s0, start@rel32@lo
.data
.long 1
table: .quad start+3, block
.comm block, 24, 2
.globl tile
.amdgpu_lds tile, 64, 8
END

# All but the numbers of sections and symbols, which are ours.
object_facts() {
    llvm-readelf-22 -h "$1" | grep -E 'ABI|Type:|Flags:'
    section_rows "$1" | awk '$2 != "STRTAB" && $2 != "SYMTAB" { print $1, $2, $5, $6, $NF, NF == 10 ? $7 : "" }' | sort
    llvm-readelf-22 -x .text -x .text.inline -x .data "$1"
    llvm-readelf-22 -Ws "$1" | awk '$1 ~ /^[0-9]+:$/ { $1 = ""; sub(/^[0-9]+$/, "", $7); print }' | sort
    llvm-readelf-22 -Wr "$1" | awk '/R_AMDGPU/ { $2 = ""; print }'
    llvm-readelf-22 -g "$1" | sed -E 's/\[ *[0-9]+\]//'
}

matches() {
    llvm-mc-22 "$@" -filetype=obj a.s -o llvm.o
    exits 0 "$@" -c a.s -o ours.o
    diff <(object_facts ours.o) <(object_facts llvm.o) || fail "the objects differ for $*"
}

for features in +xnack,-sramecc -xnack,+sramecc ''; do
    for version in 4 5 6; do
        matches -triple=amdgcn-amd-amdhsa -mcpu=gfx906 -mattr="$features" --amdhsa-code-object-version=$version
    done
    for triple in amdgcn-amd-amdpal amdgcn-mesa-mesa3d amdgcn; do
        matches -triple=$triple -mcpu=gfx906 -mattr="$features"
    done
done
matches -triple=amdgcn-amd-amdhsa -mcpu=gfx11-generic

# Addends that are kept in their fields are read back.
printf '.globl outside\noutside: s_endpgm\n' >b.s
for name in a b; do llvm_object $name -triple=amdgcn-amd-amdpal; done
exits 0 a.o b.o -o objects.hsaco
exits 0 -triple=amdgcn-amd-amdpal -mcpu=gfx900 a.s b.s -o sources.hsaco
diff <(linked_facts objects.hsaco) <(linked_facts sources.hsaco)
