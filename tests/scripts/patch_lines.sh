#!/bin/bash
# Through a listing, edited or not, each instruction keeps its file and line.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need clang-22 ld.lld-22 llvm-dwarfdump-22 llvm-mc-22 llvm-objcopy-22 llvm-objdump-22 llvm-symbolizer-22

# Each instruction with its place, but for padding and the one that edits insert.
places() {
    llvm-objdump-22 -d "$1" | grep '// 0' | grep -v 's_nop\|s_code_end\|s_sleep 9' >code
    sed 's,.*// \([0-9A-F]*\):.*,0x\1,' code | llvm-symbolizer-22 --no-inlines --functions=none --obj="$1" | grep . |
        paste - <(awk '{ print $1 }' code)
}

# keeps FILE [-c]
keeps() {
    places "$1" >expected
    exits 0 dis "$1" -o listing.s
    cp stderr said
    sed 's/^\ts_waitcnt.*/&\n s_sleep 9/' listing.s >edited.s
    contains edited.s 's_sleep 9'
    mkdir -p elsewhere
    for input in listing.s edited.s; do
        (cd elsewhere && exits 0 "${@:2}" ../$input -o ../rebuilt && same stderr /dev/null)
        places rebuilt | diff expected - || fail "$input of $1 has other lines"
    done
    llvm-dwarfdump-22 --verify rebuilt >verdict || fail "$(cat verdict)"
    llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj listing.s -o llvm.o || fail "LLVM refuses the listing"
}

mkdir sub
echo 'static inline int twice(int x) { return x * x + 1; }' >sub/twice.h
for name in a b c; do
    printf '#include "sub/twice.h"\nint %s(int *p, int n) {\n int s = 0;\n while (n--)\n  s += twice(p[n]);\n return s;\n}\n' \
        $name >$name.c
    printf 'int %s2(int *p) {\n return *p;\n}\n' $name >>$name.c
done
compile() {
    clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=5 -nogpulib -O1 -fvisibility=protected -c "$@"
}

# Between two units lies code without lines, and the linker discards a function.
compile b.c
for flags in -gdwarf-2 '-gdwarf-4 -gdwarf64' '-gdwarf-5 -gembed-source'; do
    # shellcheck disable=SC2086
    compile $flags a.c
    keeps a.o -c
    compile -g -ffunction-sections c.c
    echo '{ global: a; a2; b; c; local: *; };' >exports
    ld.lld-22 -shared --gc-sections --version-script=exports a.o b.o c.o -o all.hsaco
    keeps all.hsaco
    contains expected "$PWD/./sub/twice.h:1:"
    contains expected '??:0:0'
    contains said 'but not the rest of its debug information [debug-info-left-out]'
    contains listing.s 'DWARF other than the line table is left out'
done
contains listing.s 'source "#include'

# What gfxas -g writes comes back whole.
printf '%s\n' 'k: s_waitcnt 0' 's_sleep 1' '' s_endpgm >k.s
exits 0 -mcpu=gfx90a -g k.s -o k.hsaco
keeps k.hsaco
contains expected "$PWD/k.s:4:0"
same said /dev/null

printf '\377\0\0\0' >short
llvm-objcopy-22 --update-section .debug_line=short k.hsaco
exits 0 dis k.hsaco
contains stderr 'is damaged'
