#!/bin/bash
# An object lists the constants that the user set, and none that only the assembler did.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need llvm-nm-22

cat >a.s <<'END'
.set .option.width, TILE * 2
.set .amdgcn.next_free_vgpr, 2
v_mov_b32 v6, s3
END
cat >expected <<'END'
0000000000000007 a .amdgcn.next_free_vgpr
0000000000000020 a .option.width
0000000000000010 a TILE
END
exits 0 -mcpu=gfx900 -c --defsym TILE=16 a.s -o a.o
llvm-nm-22 a.o >listed
same listed expected
