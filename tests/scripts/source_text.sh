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
sed '1~2s/$/\r/' clean.s >mixed.s
{ cat crlf.s && printf '\x1a'; } >dos.s
sed 's/^/\xef\xbb\xbf/' clean.s >joined.s
sed 's/^/\f/; s/$/\f/' clean.s >paged.s
sed 's/^ *[.s][a-z_]*/\U&/' clean.s >capitals.s
for file in crlf.s cr.s unended.s marked.s terminated.s mixed.s dos.s joined.s paged.s capitals.s; do
    gives "$file"
    echo ".include \"$file\"" >including.s
    gives including.s
done
printf '.ascii "\f\x1a\xef\xbb\xbf"\n' >raw.s
printf '%s\n' '.byte 12, 26, 0xef, 0xbb, 0xbf' >k.s
assemble 0 k.s bytes.o
cp raw.s k.s
assemble 0 k.s
same out.o bytes.o

example=$SRCDIR/examples/vector_add_gfx1030.s
cp "$example" k.s
assemble 0 k.s example.o
sed 's/^\.[a-z_]*/\U&/; s/$/ ; \xe9\r/; s/^/\xef\xbb\xbf/' "$example" >k.s
assemble 0 k.s
same out.o example.o
sed 's/\.symbol: /.symbol:\xc2\xa0/' "$example" >k.s
assemble 1 k.s
head -1 stderr | grep -q 'no-break space U+00A0.*lookalike-character' || fail "no cause: $(cat stderr)"

printf 's_nop 0\r\rs_nop (\r' >lines.s
refused lines.s lines.s:3:8:
for width in 16 32; do
    for order in '' LE BE; do
        { echo '; 漢字' && cat "$example"; } | iconv -f UTF-8 -t "UTF-$width$order" >wide.s
        refused wide.s "UTF-$width"
    done
done
cat clean.s wide.s >appended.s
refused appended.s UTF-32
printf '.include "clean.o"\nm 1\nm 2\n' >including.s
refused including.s ELF

# text TEXT MESSAGE: a file of TEXT, with its escapes resolved, draws one error.
text() {
    printf '%b' "$1" >text.s
    refused text.s "$2"
}
text '!<arch>\nk.o/ 0 0\n' archive
text 'BC\xc0\xde5\x14\0\0' bitcode
text '\x93\x01\x07A\x02\n\x11\x05\n' 'binary file'
text 's_nop 0\ns_nop 1\0\ns_endpgm\n' 'text.s:2:8: error: a zero byte'
text '.lo\xe2\x80\x8bng 1\n' 'zero-width space U+200B'
text 's_nop \xe2\x80\x931\ns_nop \xe2\x80\x932\n' "U+2013; write '-'"
text 's_nop \x961\n' 'U+2013 (byte 0x96'
text '.ascii \xe2\x80\x9ca\xe2\x80\x9d\n' 'curly quote U+201C'
text '.macro m\n\xc2\xa0.endm\nm\n' U+00A0
text '.if 0\n\xc2\xa0.else\ns_nop 0\n.endif\n' U+00A0
text 's_endpgm\xef\xbb\xbf.text\n' U+FEFF

# One mistake gives one error.
text '.ifndef guard\n.macro m\n.endif\nm\n' "macro has no '.endm'"
text '.if mode\nbase = 1\n.else\nbase = 2\n.endif\ns_mov_b32 s[base], 0\n' "'mode'"
text '.if 1 +\nnonsense\n.endif\n' 'expected an expression'
text '.if 1\n.if 0\n' "no '.endif'"
text '.macro m\ns_nop 0 /* open\n.endm\n' "text.s:2:9: error: this comment"
text '.if 1\n/* open\n.endif\n' "no closing '*/'"
text '.macr m a\ns_nop \\a\n.endm\nm 1\n' "did you mean '.macro'?"
text '.macro m a, a\n.endm\nm 1, 2\nm b=3\n' 'already a parameter'
text '.include "absent.inc"\none 1\ntwo 2\n' 'cannot include'
text '.rept 1000\n.byte 300 + \\+\n.endr\n' '(and 999 more like it)'
text '.macro m\nno_such\n.endm\nm\nm\nm\n' '(and 2 more like it)'
text 's_branch nowhere\ns_branch nowhere\n' "'nowhere'"
text 'base = 1 +\ns_mov_b32 s[base], 0\n.if base\n.endif\n' 'expected an expression'
text '.set base, (1\ns_mov_b32 s[base], 0\n' "expected ')'"
text 's_mov_b32 s0, \\\n  1\n' 'does not continue a line'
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
{ copies 100001 '\n' | sed 's/^/.if 1/'; } >deep.s
refused deep.s 'conditionals nest more than'
text '.rept 1000000\n.incbin "example.o", 0, 1\n.endr\n' 'expand to more than'
text '.rept 10000000\n.err\n.endr\n' 'more like it'
for directive in '.fill 1 << 40' '.space 1 << 29' '.org 1 << 29' '.p2align 31' '.ds.x 1 << 30' '.dcb.l 1 << 30, x'; do
    text ".byte 1\n$directive\n" 'output is too large'
done
