#!/bin/bash
# Where a code object differs from that of ld.lld, so that ROCr loads it.
# shellcheck source=tests/scripts/link.bash
. "$SRCDIR/tests/scripts/link.bash"
need llvm-readelf-22

# linked LINE...: links the lines, and leaves the tables in `relocations` and `symbols`.
linked() {
    printf '%s\n' .globl\ x "$@" >a.s
    exits 0 -mcpu=gfx900 -w a.s -o a.hsaco
    llvm-readelf-22 -Wr a.hsaco >relocations
    llvm-readelf-22 -Ws a.hsaco | sed -n '/.symtab/,$p' >symbols
}

# Only variables and functions are found by name.
for type in notype tls_object gnu_indirect_function; do
    linked ".type x,@$type" .data 'x: .quad x+4'
    contains relocations "R_AMDGPU_RELATIVE64"
    lacks relocations ABS64
done
linked .type\ x,@object .data 'x: .quad x+4'
contains relocations 'x + 4'

# A constant is the linker's to write.
linked .type\ x,@object .data '.quad x' 'x = 0x11223344'
contains relocations 'no relocations'
llvm-readelf-22 -x .data a.hsaco >data
contains data '44332211 00000000'

# No variable lies outside the loaded block.
lacks symbols OBJECT
linked .type\ x,@object '.section .unloaded,""' 'x: .long 1'
lacks symbols OBJECT
linked .type\ x,@object .data 'y: .quad x' 'x = y + 100000'
lacks symbols OBJECT
lacks relocations ABS64
linked .type\ x,@object .bss '.zero 64' x:
read -r start size < <(llvm-readelf-22 -Wl a.hsaco | awk '$1 == "LOAD" { last = $3 " " $6 } END { print last }')
((0x$(awk '$4 == "OBJECT" { print $2 }' symbols) < start + size)) || fail "x lies past the last segment"

# The host can supply only a symbol without a type.
printf '.weak x\n.type x,@object\n.data\n.quad x\n' >weak.s
exits 1 -mcpu=gfx900 -w weak.s -o a.hsaco
contains stderr '[undefined-weak]'
exits 0 -mcpu=gfx900 -Wno-undefined-weak weak.s -o a.hsaco
llvm-readelf-22 --dyn-syms a.hsaco >symbols
lacks symbols OBJECT

printf '.section .note.x,"a",@note\n.long 99, 99, 1\n' >note.s
exits 1 -mcpu=gfx900 note.s -o a.hsaco
contains stderr "past the end of section '.note.x'"

# A kernel is aligned even if its input does not ask for that.
printf 's_nop 0\n.rodata\n.long 0\n' >before.s
kernel k | grep -v p2align >k.s
exits 0 -mcpu=gfx900 -w before.s k.s -o a.hsaco
llvm-readelf-22 --dyn-syms a.hsaco >symbols
((0x$(awk '$8 == "k" { print $2 }' symbols) % 256 == 0)) || fail "the entry is not aligned"
((0x$(awk '$8 == "k.kd" { print $2 }' symbols) % 64 == 0)) || fail "the descriptor is not aligned"
