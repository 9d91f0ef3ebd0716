#!/bin/bash
# The examples assemble without a word, to the code, descriptor and metadata that LLVM gives.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

need llvm-mc-22 llvm-readelf-22
for source in "$SRCDIR"/examples/vector_add_*.s; do
    cpu=${source##*_}
    exits 0 -Werror "$source" -o linked.hsaco
    exits 0 -c "$source" -o gfxas.o
    llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu="${cpu%.s}" --amdhsa-code-object-version=5 -filetype=obj \
        "$source" -o llvm.o
    for tool in gfxas llvm; do
        llvm-readelf-22 -x .text -x .rodata -x .note $tool.o | grep '^0x' | sort >$tool.hex
    done
    same gfxas.hex llvm.hex
done

# The managed ones lint clean, as source and as linked, and LLVM makes the same code of their listings.
for source in $(cd "$SRCDIR/examples" && grep -l '^\.exec_begin' -- *.s); do
    cpu=${source##*_}
    exits 0 -Werror "$SRCDIR/examples/$source" -o linked.hsaco
    exits 0 lint "$SRCDIR/examples/$source"
    exits 0 lint linked.hsaco
    exits 0 -c "$SRCDIR/examples/$source" -o gfxas.o
    exits 0 -S "$SRCDIR/examples/$source" -o plain.s
    triple=$(sed -n 's/^\.amdgcn_target "\(.*\)--.*/\1/p' "$SRCDIR/examples/$source")
    llvm-mc-22 -triple="$triple" -mcpu="${cpu%.s}" --amdhsa-code-object-version=5 -filetype=obj plain.s -o llvm.o
    for tool in gfxas llvm; do
        llvm-readelf-22 -x .text $tool.o | grep '^0x' >$tool.hex
    done
    same gfxas.hex llvm.hex
done
