#!/bin/bash
#!/bin/bash
# Each spelling of -g reaches the line table.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

need llvm-dwarfdump-22
echo s_endpgm >k.s

# shows TEXT ARGUMENT...
shows() {
    exits 0 -mcpu=gfx900 -c k.s "${@:2}"
    llvm-dwarfdump-22 --debug-info --debug-line k.o >dump
    contains dump "$1"
}
for option in -g -g1 -g3 -ggdb -ggdb3 -gdwarf -gline-tables-only; do
    shows "\"$(pwd -P)\"" -g0 "$option"
done
for version in 2 3 4 5; do
    shows "version: $version" "-gdwarf-$version"
    shows "version: $version" "-dwarf-version=$version" -g
done
shows '"/elsewhere"' -g -fdebug-compilation-dir /elsewhere
shows '"./b"' -g -fdebug-compilation-dir=/a/b -fdebug-prefix-map=/a=/first -ffile-prefix-map=/a=. -ffile-prefix-map=/c=d
