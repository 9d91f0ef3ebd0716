#!/bin/bash
# Under clang's name, gfxas gives the answers that build scripts take from clang.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

ln -s "$GFXAS" amdclang++
real=$GFXAS GFXAS=./amdclang++
exits 0 --version
grep -qE '^gfxas .*clang version [0-9]+\.[0-9]+\.[0-9]+$' stdout || fail "$(cat stdout)"

doubtful='v_lshlrev_b32 v0, 40, v1' harmful='buffer_load_dword v0, off, s[0:3], 0 offset:4100'
for probe in '' "$doubtful" "$harmful"; do
    exits 0 -x assembler -target amdgcn-amdhsa -mcpu=gfx900 - <<<"$probe"
    [[ ! -s stdout && ! -s stderr ]] || fail "'$probe' is not taken in silence"
done
exits 1 -x assembler -target amdgcn-amdhsa -mcpu=gfx803 - <<<'v_add_co_u32 v0, vcc, v0, 1'

# An output that somebody asked for is still never wrong, and warnings can be had.
exits 1 -x assembler -mcpu=gfx900 -c - -o k.o <<<"$harmful"
exits 0 -x assembler -mcpu=gfx900 -Wextra -c - -o k.o <<<"$doubtful"
contains stderr warning

GFXAS=$real
exits 0 --version
lacks stdout clang
