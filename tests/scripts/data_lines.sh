#!/bin/bash
# Lines of data that share a record give the same bytes, labels and messages as those that do not.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >table.s <<'END'
.rodata
.set n, 0
.rept 5000
  .long n * 0x10001
  .byte n & 0xff
  .if n % 1000 == 999
    .ascii "thousand"
    .short 1f - .
1:
  .endif
  .set n, n + 1
.endr
END
exits 0 -mcpu=gfx1100 -c table.s
python3 - <<'END' || fail "the table is wrong"
import struct
table = b"".join(struct.pack("<IB", n * 0x10001, n & 0xff) + b"thousand\2\0" * (n % 1000 == 999) for n in range(5000))
assert table in open("table.o", "rb").read()
END

printf '.rodata\n.long 1\n.long 2\n.long 3\n' >three.s
exits 0 -mcpu=gfx1100 -S three.s
[ "$(grep -c '\.long' stdout)" = 3 ] || fail "the listing has lost its lines: $(cat stdout)"

printf '.bss\n.long 0\n.long 0\n.long 3\n' >zeros.s
exits 1 -mcpu=gfx1100 -c zeros.s
contains stderr zeros.s:4:
