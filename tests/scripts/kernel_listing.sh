#!/bin/bash
# Listed descriptors and metadata give the original bytes again, in gfxas and in LLVM.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

need llvm-mc-22 llvm-readelf-22

contents() {
    llvm-readelf-22 -x .rodata -x .note "$1" 2>/dev/null | grep 0x
}

# reads_back SOURCE OPTION...
reads_back() {
    local source=$1
    shift
    exits 0 "$@" -Wno-pal-metadata-replaced -c "$source" -o first.o
    exits 0 "$@" -Wno-pal-metadata-replaced -S "$source" -o listed.s
    exits 0 "$@" -c listed.s -o second.o
    llvm-mc-22 "$@" -filetype=obj listed.s -o llvm.o
    contents first.o >first
    contents second.o >second
    contents llvm.o >llvm
    same first second
    same first llvm
}

cat >text.s <<'END'
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
text: ["a;b // c\n\0\t\\ é", "x\" ; y", !str "", !str true, ".end_amdgpu_metadata", "- a: #b", {}]
.end_amdgpu_metadata
END

hsa=-triple=amdgcn-amd-amdhsa
cases=$SRCDIR/tests/cases
reads_back text.s $hsa -mcpu=gfx900
reads_back "$cases/metadata/scalars.s" $hsa -mcpu=gfx900
reads_back "$cases/metadata/loose_text.s" $hsa -mcpu=gfx900
reads_back "$cases/metadata/pal.s" -triple=amdgcn-amd-amdpal -mcpu=gfx1030
reads_back "$cases/metadata/pal_registers.s" -triple=amdgcn-amd-amdpal -mcpu=gfx1030
reads_back "$cases/kernel/rdna.s" $hsa -mcpu=gfx1100
reads_back "$cases/kernel/late_values.s" $hsa -mcpu=gfx90a
