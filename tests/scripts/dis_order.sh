#!/bin/bash
# A listing takes the memory of the items that it has printed, so its checks come first. Neither shows in it.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >long.s <<'END'
  s_branch 0x8000
.rept 3000
1:
  .rept 50
    v_add_f32 v1, \+, v2
  .endr
  s_cbranch_scc0 1b
.endr
  s_endpgm
END
exits 0 -mcpu=gfx1100 -fpermissive -c long.s
exits 0 dis long.o -o listed.s
[ "$(grep -c v_add_f32 listed.s)" = 150000 ] || fail "the listing has lost instructions"
contains listed.s 'gfxas: allow(branch-outside)'
exits 0 -c listed.s
same long.o listed.o

cat >text.s <<'END'
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels: []
amdhsa.printf: ['plain']
...
.end_amdgpu_metadata
END
exits 0 -mcpu=gfx1100 -c text.s
LC_ALL=C sed 's/plain/pl\xffin/' text.o >broken.o
exits 1 dis broken.o
[ "$(grep -c 'not UTF-8' stderr)" = 1 ] || fail "expected one error: $(cat stderr)"
