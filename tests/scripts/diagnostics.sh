#!/bin/bash
# How diagnostics look, and the options that choose them.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cpu=-mcpu=gfx1100
printf '.macro inner\n\tno_such v0\n.endm\n' >macros.inc
printf '.include "macros.inc"\n.rept 1\n  inner\n.endr\n' >body.inc
printf 's_nop 0\n.include "body.inc"\n' >k.s
exits 1 $cpu k.s
contains stderr 'macros.inc:2:2: error: '
printf '%s\n' $'\tno_such v0' $'\t^' \
    "body.inc:3:3: note: in macro 'inner', called here" '  inner' '  ^' >expected
sed -n 2,6p stderr >shown
same shown expected
grep -q "^body.inc:2:.*note: in the '.rept'" stderr || fail "no note for the repetition"
grep -q '^k.s:2:.*note: in the file included here' stderr || fail "no note for the include"
lacks stderr $'\033'
exits 1 $cpu -fcolor-diagnostics k.s
contains stderr $'\033[1;31merror: '

printf '.macro down n\n.if \\n\ndown (\\n-1)\n.else\nno_such\n.endif\n.endm\ndown 50\n' >deep.s
exits 1 $cpu deep.s
contains stderr '(45 inner levels not shown)'
contains stderr 'deep.s:8:1: note: '

printf '%5000s no_such /* \033 */%5000s\n' '' '' >long.s
exits 1 $cpu long.s
contains stderr 'long.s:1:5002: error: '
lacks stderr $'\033'
[ "$(wc -c <stderr)" -lt 600 ] || fail "a long line was shown whole"
[ "$(awk 'NR == 2 { word = index($0, "no_such") } NR == 3 { print index($0, "^") - word }' stderr)" = 0 ] ||
    fail "the caret is misplaced"

for _ in {1..30}; do printf 'no_such\ns_endpgm\n'; done >many.s
# errors COUNT OPTION...
errors() {
    exits 1 $cpu many.s "${@:2}"
    [ "$(grep -c ': error: ' stderr)" = "$1" ] || fail "not $1 errors with ${*:2}"
}
errors 20
contains stderr '-ferror-limit=0'
errors 3 -ferror-limit=3
errors 30 -ferror-limit=0 -show-encoding
[ "$(grep -c encoding: stdout)" = 30 ] || fail "-show-encoding did not go on after errors"

echo '.warning "careful"' >warn.s
exits 0 $cpu warn.s
contains stderr 'warning: careful'
rule=$(sed -n '1s/.*\[\(.*\)\]$/\1/p' stderr)
exits 1 $cpu -Werror warn.s
for silence in -w "-Wno-$rule"; do
    exits 0 $cpu -Werror "$silence" warn.s
    same stderr /dev/null
done

# A warning that a repetition draws again is given once, but a mistake in each of two calls is two.
printf '.rept 1000\n.warning "round \\+"\n.endr\n' >again.s
exits 0 $cpu again.s
[ "$(grep -c ': warning: ' stderr)" = 1 ] || fail "the warning was repeated"
printf '.macro m a\n.byte \\a\n.endm\nm 300\nm 400\n' >many.s
errors 2

# The caret counts columns, and nothing raw gets to the terminal.
printf '\t/* 漢é \xff \xc2\x9b \xe2\x80\xae */ no_such\n' >wide.s
exits 1 $cpu wide.s
line=$(sed -n 2p stderr)
if [ "$(LC_ALL=C.UTF-8 locale charmap 2>/dev/null)" = UTF-8 ]; then
    [ "$line" = $'\t/* 漢é <FF> <U+009B> <U+202E> */ no_such' ] || fail "the line is shown as $line"
    [ "$(sed -n 3p stderr)" = "$(printf '\t%33s^' '')" ] || fail "the caret is misplaced: $(cat stderr)"
fi
