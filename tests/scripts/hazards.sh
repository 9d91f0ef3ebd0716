#!/bin/bash
# Each row of the hazard table: insertion writes exactly the cure, lint misses it, and neither minds cured code.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# In hazards.txt, a line that starts with `-m` gives the options for those below it. Every other line is a
# function, with `|` between its instructions. `+` marks a cure that lint asks for too, and `?` one that only
# insertion adds. `OLD => NEW` is a word that insertion changes.
awk '
/^#|^$/ { next }
/^-m/ { group++; print >(group ".flags"); next }
{
    printf ".type line%d,@function\nline%d:\n", NR, NR >(group ".bare.s")
    printf ".type line%d,@function\nline%d:\n", NR, NR >(group ".cured.s")
    count = split($0 " | s_endpgm", parts, / \| /)
    for (i = 1; i <= count; i++) {
        bare = cured = parts[i]
        if (sub(/^[+?] /, "", cured))
            bare = ""
        else if (sub(/ => [^ ]*/, "", bare))
            sub(/[^ ]* => /, "", cured)
        print bare >(group ".bare.s")
        print cured >(group ".cured.s")
        if (parts[i] ~ /^\+|=>/ && !(NR in reported)) {
            reported[NR]
            print "line" NR >(group ".expected")
        }
    }
}' "$SRCDIR/tests/scripts/hazards.txt"

for file in *.flags; do
    group=${file%.flags}
    read -ra flags <"$file"
    exits 0 "${flags[@]}" -w --insert-waits -c "$group.bare.s" -o inserted.o
    exits 0 "${flags[@]}" -w --insert-waits -c "$group.cured.s" -o again.o
    exits 0 "${flags[@]}" -w -c "$group.cured.s" -o cured.o
    exits 0 "${flags[@]}" -w -c "$group.bare.s" -o bare.o
    for object in inserted again cured; do
        exits 0 dis "${flags[@]:1}" $object.o
        contains stdout s_endpgm
        sed 's, *\(//\|;\).*,,' stdout >$object.txt
    done
    diff -U8 cured.txt inserted.txt || fail "${flags[*]}: insertion gives other cures"
    diff -U8 cured.txt again.txt || fail "${flags[*]}: insertion changes cured code"

    "$GFXAS" lint "${flags[@]:1}" -ferror-limit=0 cured.o 2>&1 | grep 'hazard\]$' && fail "${flags[*]}: lint minds cured code"
    "$GFXAS" lint "${flags[@]:1}" -ferror-limit=0 bare.o 2>&1 | sed -n 's/^bare.o:\(line[0-9]*\).*hazard\]$/\1/p' | uniq >found
    touch "$group.expected"
    diff "$group.expected" found || fail "${flags[*]}: lint reports other functions"
done
