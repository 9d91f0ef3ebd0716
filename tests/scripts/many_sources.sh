#!/bin/bash
# With -c each source gives its own object, and -j changes nothing but the time.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

mkdir sub
for n in 1 2 3 4 5; do
    printf '.print "from %s"\n.include "shared.inc"\ns_nop %s\n' $n $n >k$n.s
done
touch shared.inc
printf '.rept 20000\nv_nop\n.endr\ns_first_fault\ns_second_fault\n' >k2.s
echo s_third_fault >k4.s

for workers in 1 3 0; do
    rm -f ./*.o
    exits 1 -mcpu=gfx1100 -c -j$workers -MD -save-temps k?.s
    [ "$(echo ./*.o)" = './k1.o ./k3.o ./k5.o' ] || fail "the objects are $(echo ./*.o)"
    [ "$(grep -o 's_[a-z]*_fault' stderr | uniq | xargs)" = 's_first_fault s_second_fault s_third_fault' ] || fail "$(cat stderr)"
    [ "$(grep -c save-temps stderr)" = 1 ] || fail "$(cat stderr)"
    [ "$(xargs <stdout)" = 'from 1 from 3 from 5' ] || fail "$(cat stdout)"
    contains k3.d shared.inc
    lacks k3.d k1.s
done
exits 0 -mcpu=gfx1100 -c k5.s -o alone.o
same k5.o alone.o

# No output replaces what another source reads, be that one earlier or later, sound or not.
printf '.data\n.incbin "k3.o"\n' >blob.s
printf '.include "k5.d"\ns_fault\n' >broken.s
for arguments in 'k3.s blob.s' 'blob.s k3.s' '-j2 k3.s blob.s'; do
    read -ra arguments <<<"$arguments"
    rm -f blob.o
    echo precious >k3.o
    exits 2 -mcpu=gfx1100 -c "${arguments[@]}"
    contains stderr 'k3.o would replace a file that is read for blob.s'
    [ "$(cat k3.o)" = precious ] || fail "k3.o is lost"
    contains blob.o precious
done
echo s_nop 7 >k5.d
exits 2 -mcpu=gfx1100 -c -MD k5.s broken.s
contains k5.d 's_nop 7'
ln -sf k1.s k3.o
exits 2 -mcpu=gfx1100 -c k3.s k1.s
contains k1.s shared.inc
rm k3.o

cp k1.s sub
exits 2 -mcpu=gfx1100 -c k1.s sub/k1.s
contains stderr 'would both go to k1.o'
exits 2 -mcpu=gfx1100 -c k1.s k3.s -o both.o
exits 2 -mcpu=gfx1100 -c k1.s k3.s -MF both.d
exits 2 -mcpu=gfx1100 -c k1.s -
exits 2 -mcpu=gfx1 -c k1.s k3.s
[ "$(grep -c 'unknown processor' stderr)" = 1 ] || fail "$(cat stderr)"
exits 0 -mcpu=gfx1100 -filetype=null k1.s sub/k1.s

# lint gives the same report, with one count at its end.
printf '.type f,@function\nf:\ns_and_saveexec_b64 s[4:5], vcc\ns_setpc_b64 s[30:31]\n' >leak.s
printf '.type g,@function\ng:\ns_endpgm\n' >clean.s
for status_and_files in '0 clean.s clean.s' '1 leak.s clean.s leak.s' '2 k4.s leak.s clean.s'; do
    read -r status files <<<"$status_and_files"
    read -ra files <<<"$files"
    exits "$status" lint -mcpu=gfx900 "${files[@]}"
    mv stderr serial
    exits "$status" lint -mcpu=gfx900 -j2 "${files[@]}"
    same stderr serial
done
