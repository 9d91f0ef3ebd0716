#!/bin/bash
# gfxas.1 has an entry for every option that a command's --help lists, and groff reads it without complaint.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# The name of each option in lines such as "-o FILE, -Werror[=RULE]".
names() {
    sed 's/, /\n/g' | tr -d '[]' | sed 's/[ =].*//' | tr '[:upper:]' '[:lower:]' | sort -u
}

# An entry's heading is the line after .TP. The page writes in lower case what the help writes in capitals.
sed -n '/^\.TP/{n;s/\\f[BIR]//g;s/\\-/-/g;p}' "$SRCDIR/gfxas.1" | names >described
for command in "" lint run dis info replace; do
    exits 0 $command --help
    sed -n 's/^  \([-@]\)/\1/p' stdout | sed 's/  .*//' | names >listed
    contains listed --version
    missing=$(comm -23 listed described)
    [ -z "$missing" ] || fail "gfxas.1 lacks, from 'gfxas $command --help': $missing"
done

need groff
groff -man -ww -z "$SRCDIR/gfxas.1" 2>complaints
[ ! -s complaints ] || fail "$(cat complaints)"
