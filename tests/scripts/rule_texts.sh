#!/bin/bash
# The manual lists every rule, and each rule's examples do what `--explain` says.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

exits 0 lint --explain all
mapfile -t rules < <(sed -n 's/^## //p' stdout)
texts=("$SRCDIR"/passes/rules/*.c)
[ "${#rules[@]}" = "${#texts[@]}" ] || fail "a file in passes/rules is not in its local.mk"

for rule in "${rules[@]}"; do
    grep -qF "| \`$rule\` |" "$SRCDIR/docs/lint.md" || fail "docs/lint.md has no row for $rule"
    exits 0 lint --explain "$rule"
    read -ra options < <(grep -o -- '-mcpu=gfx[0-9a-z]*\( -Wextra\)\?' stdout)
    [[ $rule = wait-* ]] || options+=(-Wno-wait-missing)
    awk '/^```/ { fences++; next } fences == 1 { print >"faulty.s" } fences == 3 { print >"corrected.s" }' stdout
    exits 1 lint "${options[@]}" faulty.s
    contains stderr "[$rule]"
    contains stderr '1 finding; 1 function checked'
    exits 0 lint "${options[@]}" corrected.s
    contains stderr '0 findings; 1 function checked'
    rm faulty.s corrected.s
done

exits 2 lint --explain wqm-mising
contains stderr "did you mean 'wqm-missing'?"
