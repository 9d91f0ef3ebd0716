# docs/warnings.md names every warning, and a remembered line still warns.

# A name is the second argument of a call that reports, or the initialiser of a `rule`.
(cd "$SRCDIR" && find base cli elf isa lexer lib listing parser passes program -name '*.[chyl]' -exec cat {} +) |
    tr '\n' ' ' >sources
grep -oE '(diag_warning|diag_remark|encoder_warn|[a-z_]*warn[a-z_]*)\([^;"]*"[a-z0-9]+(-[a-z0-9]+)+"' sources |
    grep -oE '[a-z0-9-]+"$' | tr -d '"' | sort -u >names
contains names truncated-value
while read -r name; do
    grep -qF "\`$name\`" "$SRCDIR/docs/warnings.md" || fail "docs/warnings.md lacks $name"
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
