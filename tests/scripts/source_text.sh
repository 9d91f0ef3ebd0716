#!/bin/bash
# Files as people save them, includes, and input at and past the limits.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

assemble() {
    exits "$1" -mcpu=gfx1030 -c "$2" -o "${3:-out.o}"
}

# gives FILE: it assembles to the same object as clean.s.
gives() {
    cp "$1" k.s
    assemble 0 k.s
    same out.o clean.o
}

# refused FILE TEXT
refused() {
    assemble 1 "$1"
    contains stderr "$2"
    [ "$(grep -c ': error: ' stderr)" = 1 ] || fail "$1 drew several errors: $(cat stderr)"
}

# copies COUNT CHARACTER
copies() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

printf '.macro m a ; \xdf\n  s_nop \\a\n.endm\n.if 0\n.else\nm 1\n.endif\ns_endpgm\n' >clean.s
cp clean.s k.s
assemble 0 k.s clean.o
sed 's/$/\r/' clean.s >crlf.s
tr '\n' '\r' <clean.s >cr.s
head -c -1 clean.s >unended.s
{ printf '\xef\xbb\xbf' && cat clean.s; } >marked.s
{ cat clean.s && printf '\0'; } >terminated.s
for file in crlf.s cr.s unended.s marked.s terminated.s; do
    gives "$file"
done

printf 's_nop 0\r\rs_nop (\r' >lines.s
refused lines.s lines.s:3:8:
printf '\xff\xfes\0_\0' >wide.s
refused wide.s UTF-16
printf 's\0_\0n\0o\0' >wide.s
refused wide.s UTF-16
refused clean.o ELF
printf '.macro m a\n.endm\nm\xc2\xa01\n' >space.s
refused space.s U+00A0
printf 's_nop 0 /* open\ns_nop 1\n' >comment.s
refused comment.s "no closing '*/'"
printf '.ascii "open\ns_nop 1\n' >string.s
refused string.s 'no closing quote'

printf '.if 1\nm 1' >part.inc
{ head -3 clean.s && printf '.include "part.inc"\n.endif\ns_endpgm\n'; } >including.s
gives including.s
printf '.include "self.s"\n.include "self.s"\n' >self.s
refused self.s 'nest more than'
printf '.irp x, a, b\n.print "\\x"\n.endr\n' >print.s
assemble 0 print.s
[ "$(cat stdout)" = $'a\nb' ] || fail ".print wrote $(cat stdout)"

echo ".long $(copies 10000 '(')1$(copies 10000 ')')" >deep.s
assemble 0 deep.s
echo ".long $(copies 10001 '(')1$(copies 10001 ')')" >deep.s
refused deep.s 'more than 10000 deep'
printf '.long %s1\ns_endpgm\n' "$(copies 200000 '~')" >deep.s
refused deep.s 'nests too deeply'
printf '.macro m a\nm \\a\\a\n.endm\nm x\n' >growing.s
refused growing.s 'expand to more than'
