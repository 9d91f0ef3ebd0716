#!/bin/bash
# Certain harm stops the build, unless the user asks for it by name or by -fpermissive.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

printf '#if 0\ns_endpgm\n' >harm.s
for quiet in -w -Wno-error -Wno-error=empty-fill; do
    exits 1 -mcpu=gfx900 $quiet -c harm.s -o harm.o
    contains stderr 'error: '
    [ ! -e harm.o ] || fail "$quiet let an object through"
done
for lenient in -fpermissive -Wno-error=preprocessor-line; do
    exits 0 -mcpu=gfx900 $lenient -c harm.s -o harm.o
    contains stderr 'warning: '
    exits 0 -mcpu=gfx900 $lenient -w -c harm.s -o harm.o
    same stderr /dev/null
done
exits 1 -mcpu=gfx900 -fpermissive -Werror -c harm.s -o harm.o
exits 0 -mcpu=gfx900 -Wno-preprocessor-line -c harm.s -o harm.o
same stderr /dev/null

for strict in -Wall -Werror; do
    exits 1 lint -mcpu=gfx900 $strict harm.s
    contains stderr '1 finding; 1 function checked'
done

# A comment speaks for its own line alone, however often the line's instruction is repeated.
for _ in $(seq 600); do
    echo 's_nop 20 // gfxas: allow(truncated-value)'
done >allowed.s
echo 's_nop 20' >>allowed.s
exits 1 -mcpu=gfx900 -Werror -c allowed.s -o allowed.o
contains stderr 'allowed.s:601:'
[ "$(grep -c truncated-value stderr)" = 1 ] || fail "an allowed line drew a message"

sed 's/s_nop 20/s_addk_i32 s0, 40000/; s/truncated-value/sign-changed/' allowed.s >harmful.s
exits 1 -mcpu=gfx900 -w -c harmful.s -o harmful.o
contains stderr 'harmful.s:601:'

echo s_endpgm >plain.s
for option in -Werror=kernel-regsters -Wno-kernel_registers -Wkernel-register -Wno-error=kernelregisters; do
    exits 0 -mcpu=gfx900 $option -c plain.s
    contains stderr "did you mean 'kernel-registers'? [unknown-warning-option]"
done
exits 0 -mcpu=gfx900 -Wno-wqm-mising -c plain.s
contains stderr "did you mean 'wqm-missing'?"
exits 0 -mcpu=gfx900 -Wall -Wsign-compare -Wshift-count-overflow -Wno-unused-variable -Wno-wqm-missing -c plain.s
same stderr /dev/null
