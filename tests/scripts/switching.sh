#!/bin/bash
# The manual's build scripts work as printed, and rebuild when an included file changes.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

unset MAKEFLAGS
mkdir bin 'my project'
ln -s "$GFXAS" bin/gfxas
PATH=$PWD/bin:$PATH
cd 'my project' || exit

# block LANGUAGE N: the lines of the manual's Nth block in that language.
block() {
    awk -v start="\`\`\`$1" -v wanted="$2" '/^```/ { inside = $0 == start && ++seen == wanted; next } inside' \
        "$SRCDIR/docs/switching.md"
}

cat - "$SRCDIR/examples/vector_add_gfx90a.s" >kernel.s <<<'.include "marker.inc"'

# builds OUTPUT COMMAND...
builds() {
    for marker in first second; do
        echo "$marker = 1" >marker.inc
        "${@:2}"
        exits 0 kernel.s -o expected.hsaco
        same expected.hsaco "$1"
        touch built
        "${@:2}"
        [ ! "$1" -nt built ] || fail "$1 was built again for no reason"
        until [ marker.inc -nt "$1" ]; do touch marker.inc; done
    done
}

echo 'zero = 0' >marker.inc
block diff 1 | sed -n 's/^+//p' >commands
bash -e commands
exits 0 info kernel.hsaco
contains stdout vector_add
rm kernel.hsaco

need make
block make 1 >Makefile
builds kernel.hsaco make

need cmake ninja
for number in 1 2; do
    block cmake "$number" >CMakeLists.txt
    for generator in 'Unix Makefiles' Ninja; do
        rm -rf build
        cmake -G "$generator" -B build
        builds build/kernel.hsaco cmake --build build
    done
done
