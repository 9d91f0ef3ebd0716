#!/bin/bash
# docs/diagnostics.md names every warning, and a remembered line still warns.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cut -s -d '"' -f 2 "$SRCDIR/base/warnings.h" >names
contains names truncated-value
while read -r name; do
    grep -qF "\`$name\`" "$SRCDIR/docs/diagnostics.md" || fail "docs/diagnostics.md lacks $name"
done <names

for _ in $(seq 1000); do
    printf 's_nop 0\ns_nop 20\n'
done >repeated.s
exits 0 -mcpu=gfx900 -c repeated.s -o repeated.o
[ "$(grep -c 'warning: .*truncated-value' stderr)" = 1000 ] || fail "a repeated line lost its warning"
exits 1 -mcpu=gfx900 -Werror -ferror-limit=0 -c repeated.s -o repeated.o
[ "$(grep -c 'error: .*truncated-value' stderr)" = 1000 ] || fail "a repeated line lost its error"
exits 0 -mcpu=gfx900 -Wno-truncated-value -c repeated.s -o quiet.o
lacks stderr warning
same repeated.o quiet.o
