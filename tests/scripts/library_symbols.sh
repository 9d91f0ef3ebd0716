#!/bin/bash
# Each library defines the functions of gfxas.h and no other name, and calls nothing that prints or exits.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need nm readelf
build=$(dirname "$GFXAS")

sed -n '/^typedef/!s/^[a-z].*[ *]\(gfxas_[a-z_]*\)(.*/\1/p' "$SRCDIR/include/gfxas.h" | sort >declared
contains declared gfxas_link

nm --extern-only --defined-only "$build/libgfxas.a" | awk 'NF == 3 { print $3 }' | sort >static
diff declared static
nm --dynamic --defined-only "$build/libgfxas.so.0" | awk '{ print $3 }' | sort >shared
diff declared shared

readelf --dynamic "$build/libgfxas.so.0" >dynamic
contains dynamic 'soname: [libgfxas.so.0]'
lacks dynamic TEXTREL

# Unoptimised, the scanner keeps flex's fatal-error function, which nothing calls.
nm --undefined-only --print-file-name "$build/libcore.a" | awk '!/:scanner\.o:/ { print $NF }' >used
contains used elf_memory
if grep -xE '_?exit|(__)?v?f?printf(_chk)?|f?puts|perror|write|f?open(64)?|getenv|setlocale' used; then
    fail "the library calls the functions above"
fi
