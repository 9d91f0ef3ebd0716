#!/bin/bash
# What keeps a kernel from being found or an address from being right: said when linking, and not with -c.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

printf '%s\n' .text '.globl add' '.p2align 8' '.type add, @function' 'add: s_endpgm' .rodata '.p2align 6' \
    '.amdhsa_kernel add' '.amdhsa_next_free_vgpr 1' '.amdhsa_next_free_sgpr 1' .end_amdhsa_kernel >code.s
cat >metadata.s <<END
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: add, .symbol: add.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 4, .wavefront_size: 64,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 0, .vgpr_count: 0,
     .max_flat_workgroup_size: 64}
.end_amdgpu_metadata
END
cat code.s metadata.s >whole.s
exits 0 -mcpu=gfx900 -Werror --lint whole.s -o a.hsaco
exits 0 -mcpu=gfx900 -Werror -c code.s -o code.o
exits 0 -mcpu=gfx900 -Werror code.o metadata.s -o a.hsaco

# warns RULE TEXT: a.s draws that one warning, which changes no byte.
warns() {
    exits 0 -mcpu=gfx900 -Werror -c a.s -o a.o
    exits 0 -mcpu=gfx900 -Werror "-Wno-$1" a.s -o quiet.hsaco
    exits 1 -mcpu=gfx900 -Werror a.s -o refused.hsaco
    [ ! -e refused.hsaco ] || fail "an output was left"
    exits 0 -mcpu=gfx900 a.s -o a.hsaco
    contains stderr "[$1]"
    contains stderr "$2"
    [ "$(grep -c warning: stderr)" = 1 ] || fail "expected one warning: $(cat stderr)"
    same a.hsaco quiet.hsaco
}

# stops RULE TEXT: it is an error, also under -w and from an object, and a warning on request.
stops() {
    exits 1 -mcpu=gfx900 -w a.s -o refused.hsaco
    contains stderr "[$1]"
    exits 0 -mcpu=gfx900 -fpermissive -c a.s
    exits 1 -w a.o -o refused.hsaco
    contains stderr "[$1]"
    exits 0 -mcpu=gfx900 -fpermissive a.s -o a.hsaco
    contains stderr "$2"
}

# edited SCRIPT warns|stops RULE TEXT
edited() {
    sed "$1" whole.s >a.s
    "${@:2}"
}
edited '/globl/d' stops kernel-entry 'it is local'
edited '/globl/d; s/^.end_amdhsa_kernel/&\n.globl add/' stops kernel-entry 'move the .globl above'
edited 's/^.globl add/&\n.hidden add/' stops kernel-entry 'it is hidden'
edited 's/^add:/s_nop 0\n&/' stops kernel-entry 256
edited 's/workgroup_size: 64/workgroup_size: 0/' stops metadata-value 'must be 1 to'
edited '/^.type/d' warns kernel-entry '@function'
edited '/^.amdgpu_metadata/,/^.end_amdgpu_metadata/d' warns metadata-missing "kernel 'add' has no metadata"
edited 's/add.kd/add/' stops metadata-symbol "did you mean 'add.kd'"
edited 's/add.kd/dad.kd/' stops metadata-symbol "did you mean 'add.kd'"
edited 's/name: add/name: sum/' stops metadata-symbol "the kernel's function, 'add'"
cat whole.s metadata.s >a.s
warns metadata-symbol twice
cp metadata.s a.s
stops metadata-symbol 'no input has such a descriptor'
exits 0 code.o -o a.hsaco
contains stderr '[metadata-missing]'
contains stderr 'that is in code.o'

# address LOW HIGH
address() {
    printf '%s\n' 's_getpc_b64 s[0:1]' "s_add_u32 s0, s0, $1" "s_addc_u32 s1, s1, $2" .data '.weak maybe' \
        '.globl shared' 'table: .quad 0' 'shared: .quad 0' >a.s
}
for right in 'table@rel32@lo+4 table@rel32@hi+12' 'table@rel32@lo table@rel32@hi+8' 'table@rel32@lo+20 0'; do
    address "${right% *}" "${right#* }"
    exits 0 -mcpu=gfx900 -Werror a.s -o a.hsaco
done
address table@rel32@lo table@rel32@hi
warns pc-relative-offset 'write table@rel32@lo+4'
address table@rel32@lo+4 table@rel32@lo+12
stops pc-relative-offset 'write table@rel32@hi'
address table@rel32@hi+4 table@rel32@lo+12
stops pc-relative-offset 'write @lo here and @hi below'
printf 's_mov_b32 s0, table\ns_endpgm\n.data\ntable: .long 1\n' >a.s
warns pc-relative-offset "the distance from here to 'table'"
address shared@gotpcrel32@lo+12 shared@gotpcrel32@hi+20
stops pc-relative-offset "misses the GOT slot of 'shared' by 8 bytes"
# The load's own offset may make up for that.
loads() {
    address shared@gotpcrel32@lo shared@gotpcrel32@hi+8
    sed -i "3a s_load_dwordx2 s[2:3], s[0:1], $1" a.s
}
loads 4
exits 0 -mcpu=gfx900 -Werror a.s -o a.hsaco
loads s4
warns pc-relative-offset "misses the GOT slot of 'shared' by 4 bytes"
loads 8
stops pc-relative-offset "misses the GOT slot of 'shared' by 4 bytes"
address maybe@gotpcrel32@lo+4 maybe@gotpcrel32@hi+12
stops undefined-weak "'maybe' is undefined"

address tabel@rel32@lo+4 tabel@rel32@hi+12
exits 1 -mcpu=gfx900 a.s -o a.hsaco
contains stderr "did you mean 'table'?"
echo 'tabel: s_endpgm' >b.s
exits 1 -mcpu=gfx900 a.s b.s -o a.hsaco
contains stderr "b.s has a local 'tabel'"
