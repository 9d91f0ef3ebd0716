#!/bin/bash
# The rarer symbol and section directives give llvm-mc's symbols, relocations and sections.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need llvm-mc-22 llvm-objdump-22

summary() {
    llvm-objdump-22 -t -r -s -j .text -j .extra "$1" | grep -v 'file format\| d  ' | sort
    llvm-objdump-22 -t "$1" | grep '\*UND\*' | sort
}

while read -r source; do
    tr '|' '\n' <<<"$source" >k.s
    llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj k.s -o llvm.o
    summary llvm.o >expected
    exits 0 -mcpu=gfx1030 -S k.s -o listed.s
    for input in k.s listed.s; do
        exits 0 -mcpu=gfx1030 -c $input -o k.o
        summary k.o >found
        diff expected found || fail "$input differs for $source"
    done
done <<'END'
.weakref a, b|.long a
.weakref a, b|.long a, b
.weakref a, b|.long a|b: .long 1
.globl f|f: .long 1|.symver f, f@@V1
.globl f|f: .long f|.symver f, f@@@V1
.symver f, f@V1|.long f
.text 1|a: s_branch b|.text 0|b: s_branch a
f: .long 1|.section .extra, "ao", @progbits, f|.long 2
.reloc 0, BFD_RELOC_32, a|.long 0
END
