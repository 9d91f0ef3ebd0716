#!/bin/bash
# `make installcheck`: what was installed works away from the source tree. $GFXAS is the installed program.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cp "$SRCDIR/examples/vector_add_gfx1100.s" "$SRCDIR/examples/embed.c" .
exits 0 vector_add_gfx1100.s -o kernel.hsaco
exits 0 info kernel.hsaco
contains stdout vector_add
contains "$MANUAL" .TH

# build NAME PKG-CONFIG-OPTIONS COMMAND...
build() {
    # shellcheck disable=SC2046,SC2086 # these are lists of words
    "${@:3}" -Wall -Wextra -pedantic -Werror embed.c $($PKG_CONFIG --cflags --libs $2 gfxas) -o "$1"
}

read -ra compiler <<<"$CC"
build shared "" "${compiler[@]}" -std=c99
LD_LIBRARY_PATH=$LIBDIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ./shared >shared.txt
contains shared.txt "libgfxas $($PKG_CONFIG --modversion gfxas)"
contains shared.txt 'v_mul_u32_u24_e32 v1, 0x3e8, v0'

# The archive is found first, and the host has names that the library uses within.
mkdir archive
cp "$LIBDIR/libgfxas.a" archive
echo 'int arena_reset = 1, pipeline_run = 2;' >names.c
build static --static "${compiler[@]}" -Larchive names.c
./static >static.txt
same shared.txt static.txt

if command -v c++ >/dev/null; then
    # shellcheck disable=SC2046 # a list of words
    c++ -x c++ -std=c++11 -Wall -Wextra -pedantic -Werror -c embed.c $($PKG_CONFIG --cflags gfxas)
    nm embed.o >symbols
    contains symbols ' gfxas_link'
fi
