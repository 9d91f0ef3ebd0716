# Shared by the tests of objects and linking.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# llvm_object NAME [OPTION...]: NAME.s to NAME.o.
llvm_object() {
    local name=$1
    shift
    llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx900 --amdhsa-code-object-version=5 -filetype=obj \
        "$@" "$name.s" -o "$name.o"
}

# section_rows FILE: the name, type, address, offset, size, entry size and flags of each section.
section_rows() {
    llvm-readelf-22 -SW "$1" | sed -n 's/^ *\[ *[1-9][0-9]*\] //p'
}

# contents_rows FILE: those of the loaded sections that are not the loader's tables.
contents_rows() {
    section_rows "$1" | awk '$7 ~ /A/ && $2 ~ /PROGBITS|NOBITS|_ARRAY/ && $5 !~ /^0+$/'
}

# linked_facts FILE: all that the compatibility rule covers, at the file's own addresses.
linked_facts() {
    llvm-readelf-22 -h "$1" | grep -E 'ABI|Type:|Flags:'
    contents_rows "$1" | sort | while read -r name type address _ size _ flags _ _ alignment; do
        echo "$name $type $address $size ${flags//[MS]/} $alignment"
        [ "$type" = NOBITS ] || llvm-readelf-22 -x "$name" "$1"
    done
    llvm-readelf-22 -W --dyn-syms "$1" | awk '$1 ~ /^[0-9]+:$/ { $1 = ""; sub(/^[0-9]+$/, "", $7); print }' | sort
    llvm-readelf-22 -Wr "$1" | awk '/R_AMDGPU/ { $2 = ""; print }' | sort
}

# same_as_lld FILE OBJECT...: ld.lld, told to use the addresses in FILE, makes the same of the objects.
same_as_lld() {
    local ours=$1 starts
    shift
    mapfile -t starts < <(contents_rows "$ours" | awk '{ print "--section-start=" $1 "=0x" $3 }')
    ld.lld-22 -shared --no-undefined -z norelro --no-check-sections "${starts[@]}" "$@" -o lld.hsaco
    diff <(linked_facts "$ours") <(linked_facts lld.hsaco) || fail "$ours differs from what ld.lld makes of $*"
}

# kernel NAME [METADATA]: the source of a kernel that does nothing.
kernel() {
    cat <<END
.text
.globl $1
.protected $1
.type $1,@function
.p2align 8
$1: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel $1
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
${2:-}
amdhsa.kernels:
  - {.name: $1, .symbol: $1.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 4, .max_flat_workgroup_size: 256}
.end_amdgpu_metadata
END
}
