#!/bin/bash
# @FILE stands for its arguments, however the file was saved, and a bad one is named.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

mkdir 'my includes'
echo 's_mov_b32 s0, N' >'my includes/body.inc'
printf '.include "body.inc"\ns_endpgm\n' >k.s
exits 0 -mcpu=gfx900 -I 'my includes' --defsym N=5 -c k.s -o plain.o

# holds FORMAT: a response file that printf makes of it means the same as that command line.
holds() {
    # shellcheck disable=SC2059
    printf -- "$1" >arguments
    rm -f k.o
    exits 0 @arguments -c k.s
    same plain.o k.o
}
holds '-mcpu=gfx900 -I "my includes" --defsym N=5'
holds "\n\t-mcpu=gfx900\n-I'my inc'ludes\n\n--defsym\nN=5\n"
holds '-mcpu=gfx900 -Imy\\ includes --defsym "N\\=5"'
holds '\xef\xbb\xbf-mcpu=gfx900\r\n-I\r\n"my includes"\r\n--defsym N=5\r\n'
holds '-mcpu=gfx900\r-I "my includes"\r--defsym N=5\r'
holds '-mcpu=gfx900 \\\r\n -I "my includes" \\\n --def\\\nsym N=5'
echo '--defsym N=5' >'inner one'
: >empty
holds '-mcpu=gfx1100 @empty "@inner one" @empty -I "my includes" -mcpu=gfx900'
holds '-mcpu=gfx900 "-Wa,@inner one" -I "my includes"'

cp plain.o @k.o
for command in dis info lint; do
    exits 0 "$command" plain.o
    mv stdout expected
    echo plain.o >operands
    exits 0 "$command" @operands
    same expected stdout
    echo "$command @operands" >whole
    exits 0 @whole
    same expected stdout
    exits 0 "$command" ./@k.o
done
echo 'lint missing.s' >whole
exits 2 @whole

# refused FILE TEXT
refused() {
    exits 2 "@$1" k.s
    contains stderr "$2"
}
refused missing 'cannot read the response file missing: No such file'
refused 'my includes' 'Is a directory'
echo @missing >outer
refused outer 'missing, which outer names'
echo @./two >one
echo @one >two
refused one 'would include itself'
printf -- '-c\n-I "my includes\n-w\n' >open
refused open 'never closes the quote in "my includes'
printf '\xff\xfe-\0c\0' >wide
refused wide UTF-16
echo '-o ""' >blank
refused blank 'takes a path'
for level in $(seq 40); do
    echo "@level$((level + 1)) @level$((level + 1))" >"level$level"
done
: >level41
refused level1 'the limit is 1000 response files'
