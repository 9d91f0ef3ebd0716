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

# No output lands on anything that was read, however it came in.
cp good.s copy.s
echo "$cpu @inner" >outer
echo -g >inner
for option in -o -MF; do
    # shellcheck disable=SC2094
    exits 2 $cpu - $option copy.s <copy.s
    contains stderr 'would replace the input <stdin>'
    exits 2 @outer good.s $option inner
    contains stderr 'would replace the input inner'
done
exits 2 lint --explain all copy.s -o copy.s
# shellcheck disable=SC2094
! "$GFXAS" $cpu -S copy.s >>copy.s 2>stderr || fail "a listing was added to its source"
same copy.s good.s
[ "$(cat inner)" = -g ] || fail "a response file was replaced"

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

# With no reader for the pipe, the run waits between writing the rule and renaming it.
mkdir interrupted
for signal in TERM HUP; do
    env --default-signal "$GFXAS" $cpu good.s -o pipe -MF interrupted/k.d &
    until [ "$(ls -A interrupted)" ]; do
        kill -0 $!
        sleep 0.01
    done
    kill -$signal $!
    status=0
    wait $! || status=$?
    [ "$(kill -l $status)" = $signal ] || fail "SIG$signal gave the status $status"
    [ -z "$(ls -A interrupted)" ] || fail "SIG$signal left a file behind"
done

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
