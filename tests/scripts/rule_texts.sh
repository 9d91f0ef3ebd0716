#!/bin/bash
# The manual lists every rule, and each rule's examples do what `--explain` says.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

exits 0 lint --explain all
mapfile -t rules < <(sed -n 's/^## //p' stdout)
texts=("$SRCDIR"/passes/rules/*.c)
[ "${#rules[@]}" = "${#texts[@]}" ] || fail "a file in passes/rules is not in its local.mk"

moves=0
for rule in "${rules[@]}"; do
    grep -qF "| \`$rule\` |" "$SRCDIR/docs/lint.md" || fail "docs/lint.md has no row for $rule"
    exits 0 lint --explain "$rule"
    read -ra options < <(grep -o -- '-mcpu=gfx[0-9a-z]*\( -Wextra\)\?' stdout)
    [[ $rule = wait-* ]] || options+=(-Wno-wait-missing)
    awk '/^```/ { fences++; next } fences == 1 { print >"faulty.s" } fences == 3 { print >"corrected.s" }' stdout
    exits 1 lint "${options[@]}" faulty.s
    contains stderr "[$rule]"
    contains stderr '1 finding; 1 function checked'
    # The cure for a fault of exec names its line. Where it is a move, that alone is enough.
    [[ $rule = wait-* || $rule = *hazard ]] || grep -q '^gfxas: note: .* at line [0-9]' stderr ||
        fail "the cure for $rule names no line"
    if [[ $(cat stderr) =~ move\ the\ [a-z0-9_]+\ at\ line\ ([0-9]+)\ (up,\ above|down,\ below)[^,]*\ line\ ([0-9]+) ]]; then
        awk -v from="${BASH_REMATCH[1]}" -v way="${BASH_REMATCH[2]}" -v to="${BASH_REMATCH[3]}" '
            NR == FNR { if (FNR == from) moved = $0; next }
            FNR == to && way ~ /up/ { print moved }
            FNR != from { print }
            FNR == to && way ~ /down/ { print moved }' faulty.s faulty.s >moved.s
        exits 0 lint "${options[@]}" moved.s
        moves=$((moves + 1))
    fi
    exits 0 lint "${options[@]}" corrected.s
    contains stderr '0 findings; 1 function checked'
    rm faulty.s corrected.s
done
[ "$moves" -ge 6 ] || fail "only $moves cures are moves"

exits 2 lint --explain wqm-mising
contains stderr "did you mean 'wqm-missing'?"
