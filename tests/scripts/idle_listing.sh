#!/bin/bash
# Instructions without operands keep their encoding through -S. Kernels pad with the long ones.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

printf '%s\n' v_nop v_nop_e64 v_nop_sdwa 'v_nop_dpp row_shl:1' v_pipeflush_e64 v_clrexcp_e64 >a.s
exits 0 -mcpu=gfx1030 -c a.s -o direct.o
exits 0 -mcpu=gfx1030 -S a.s -o listed.s
contains listed.s v_nop_e64
exits 0 -mcpu=gfx1030 -c listed.s -o listed.o
same direct.o listed.o
lacks listed.s _e32
