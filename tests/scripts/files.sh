#!/bin/bash
# Where input is found and where output goes, and that a failure leaves earlier output alone.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cpu=-mcpu=gfx1100
echo s_endpgm >good.s
echo no_such_instruction >bad.s
exits 0 $cpu good.s
exits 0 $cpu -c good.s
exits 0 good.o -o linked
same linked good.hsaco
exits 0 $cpu - <good.s
same stdout good.hsaco
exits 1 $cpu -c good.o -o again.o
contains stderr 'ELF object'
exits 1 -mcpu=gfx900 good.o -o linked
contains stderr 'built for gfx1100'
exits 1 $cpu absent.s
contains stderr 'cannot read absent.s'
exits 2 $cpu good.s -o ./good.s
contains good.s s_endpgm

mkdir out
echo earlier >out/k
exits 1 $cpu bad.s -o out/k
exits 1 $cpu bad.s -o out/new
exits 1 $cpu good.s -o missing/k
contains stderr 'cannot write missing/k'
printf '.rept 9000\ns_endpgm\n.endr\n' >large.s
(
    ulimit -f 8
    exits 1 $cpu large.s -o out/k
    exits 1 $cpu -S large.s -o out/k
)
contains stderr 'cannot write out/k'
contains out/k earlier
[ "$(ls -A out)" = k ] || fail "a failure left a file behind"

chmod 640 out/k
ln -s k out/link
ln -s made out/dangling
exits 0 $cpu good.s -o out/link
exits 0 $cpu good.s -o out/dangling
[[ -L out/link && -L out/dangling ]] || fail "a link was replaced"
same out/k good.hsaco
same out/made good.hsaco
[ "$(stat -c %a out/k)" = 640 ] || fail "the mode was lost"
ln -s loop loop
exits 1 $cpu good.s -o loop

mkfifo pipe
cat pipe >piped &
exits 0 $cpu good.s -o pipe
wait
[ -p pipe ] || fail "the pipe was replaced"
same piped good.hsaco

printf '.print "hello"\ns_endpgm\n' >print.s
exits 0 $cpu print.s
contains stdout hello
exits 0 $cpu print.s -o -
contains stderr hello
same stdout good.hsaco

# The search order: the current directory, each -I, and then beside the including file.
mkdir first second source
echo '.include "which.inc"' >source/k.s
for directory in . first second source; do
    echo ".print \"found in $directory\"" >"$directory/which.inc"
done
for directory in . first second source; do
    exits 0 $cpu -I first -Isecond/ -c source/k.s
    contains stdout "found in $directory"
    rm "$directory/which.inc"
done
exits 1 $cpu -c source/k.s
contains stderr 'source/k.s:1:'
