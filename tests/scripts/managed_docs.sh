#!/bin/bash
# The tutorial shows the example as it is, and its listing as it comes out. The README's shader assembles.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# block FILE N: the lines of its Nth block of assembly.
block() {
    awk -v wanted="$2" '/^```/ { inside = $0 == "```asm" && ++seen == wanted; next } inside' "$SRCDIR/$1"
}

example=$SRCDIR/examples/textured_ps_gfx1100.s
sed -n '/^textured:/,/^\.exec_end/p' "$example" | diff - <(block docs/managed.md 1) || fail "the source is out of date"
exits 0 -S "$example"
sed -n '/^textured:/,/\.size\|\.p2align/p' stdout | grep -v '\.size\|\.p2align' | expand -t 4 |
    diff - <(block docs/managed.md 2) || fail "the listing is out of date"

block README.md 1 >readme.s
exits 0 -Werror -S -mcpu=gfx1100 readme.s
contains stdout s_wqm_b32
