#!/bin/bash
# -MD lists what was read, in a form that Make and Ninja understand, and only after a success.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

mkdir include out.dir
echo '.incbin "table.bin"' >include/data.inc
printf 'abcd' >include/table.bin
printf '.include "data.inc"\n.include "data.inc"\n.if 0\n.include "skipped.inc"\n.endif\n' >k.s
options=(-mcpu=gfx900 -Iinclude)
prerequisites=$'k.s \\\n  include/data.inc \\\n  include/table.bin'

# is FILE TEXT
is() {
    diff "$1" <(echo "$2") || fail "$1 is wrong"
}
exits 0 "${options[@]}" k.s -MD
is k.d "k.hsaco: $prerequisites"
exits 0 "${options[@]}" -c k.s -MMD -MP -o out.dir/k
is out.dir/k.d "out.dir/k: $prerequisites"$'\ninclude/data.inc:\ninclude/table.bin:'
exits 0 "${options[@]}" -filetype=obj k.s -MD
is k.d "k.o: $prerequisites"
exits 0 "${options[@]}" k.s -MT "\$(a) b" -MQ "\$(a) b%" -MTc -MFrule
is rule "\$(a) b \$\$(a)\\ b\\% c: $prerequisites"
exits 0 "${options[@]}" k.s -MF - -filetype=null
is stdout "k.o: $prerequisites"
exits 0 "${options[@]}" - out.dir/k -MF - -o both.hsaco <k.s
is stdout "both.hsaco: out.dir/k${prerequisites#k.s}"

# Neither file changes unless both can.
echo old | tee k.d >k.hsaco
echo bad >bad.s
exits 1 "${options[@]}" bad.s -MD -o k.hsaco
exits 1 "${options[@]}" k.s -MF k.d -o missing/k.hsaco
exits 1 "${options[@]}" k.s -MF k.d -o /dev/full
exits 1 "${options[@]}" k.s -MF missing/k.d
for name in 'a;b.s' 'a|b.s' $'a\nb.s' 'a(b)'; do
    cp k.s "$name"
    exits 1 "${options[@]}" "$name" -MD -o k.hsaco
    contains stderr 'a rule for Make cannot hold'
done
is k.d old
is k.hsaco old
[ -z "$(find . -name '.gfxas*')" ] || fail "a temporary file is left"

exits 2 "${options[@]}" k.s -MD -o k.d
contains stderr 'would both go to k.d'
exits 2 "${options[@]}" k.s -MF new.d -o include/../new.d
exits 2 "${options[@]}" k.s -MF ./k.s
exits 2 "${options[@]}" k.s -MF include/data.inc
exits 2 "${options[@]}" k.s -o include/table.bin
contains stderr 'would replace the input include/table.bin'
[ "$(cat include/table.bin)" = abcd ] || fail "an included file was replaced"

need make
unset MAKEFLAGS
printf 'k.hsaco:\n\t"%s" -mcpu=gfx900 -MD -MP k.s\n-include k.d\n' "$GFXAS" >Makefile
# prepare NAME: k.s includes that file, and both are older than anything built.
prepare() {
    rm -f k.d k.hsaco
    echo s_endpgm >"$1"
    echo ".include \"${1//\\/\\\\}\"" >k.s
    touch -d '1 hour ago' k.s "$1"
}
names=('a b.inc' 'a#b.inc' "a\$b.inc" 'a:b.inc' 'a%b.inc' 'a\ b.inc' 'é (1).inc' 'a=b.inc')
for name in "${names[@]}" '=b.inc' '+=b.inc' 'a\#b.inc' "\$(error).inc"; do
    prepare "$name"
    make -s
    make -q || fail "make would rebuild for $name"
    touch -d '1 hour' "$name"
    ! make -q || fail "make missed a change to $name"
    rm "$name"
    echo s_endpgm >k.s
    make -s || fail "make cannot go on without $name"
done

# Make would take a first prerequisite with = for an assignment.
echo '.include "a.inc"' >x=y.s
echo s_endpgm >a.inc
exits 0 -mcpu=gfx900 x=y.s -MF - -filetype=null -MT k
is stdout $'k: a.inc \\\n  x=y.s'

need ninja
printf 'rule as\n command = "%s" -mcpu=gfx900 -MD k.s\n depfile = k.d\nbuild k.hsaco: as\n' "$GFXAS" >build.ninja
for name in "${names[@]}"; do
    prepare "$name"
    ninja
    ninja -n >plan
    contains plan 'no work to do'
    touch -d '1 hour' "$name"
    ninja -n >plan
    lacks plan 'no work to do'
done
