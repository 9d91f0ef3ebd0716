#!/bin/bash
# Which lanes each instruction is found to need.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# marks NAME STAGE [CPU]: each line of the function ends in `; needs MODE` just if it does.
marks() {
    cat >body.s
    printf 'f:\n.exec_begin %s\n.include "body.s"\ns_endpgm\n.exec_end\n' "$2" >f.s
    exits 0 -S -w -mcpu="${3:-gfx1030}" -o f.out --dump-after=marking f.s
    diff <(sed 's/^[^;]*//' body.s) <(sed '1d; $d; s/^[^;]*//' stdout) || fail "$1: $(cat stdout)"
}

sample='image_sample v[8:11], v[0:1], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D'

marks "both halves of a pair, and nothing before them" ps <<END
v_mov_b32 v0, 7
v_mov_b32 v1, 7
v_mov_b32 v0, v2 ; needs WQM
v_mov_b32 v1, v3 ; needs WQM
$sample
END

marks "a write under a narrower mask, and the one that it leaves in other lanes" ps <<END
v_mov_b32 v0, 7
v_mov_b32 v0, v2 ; needs WQM
p_if s12
v_mov_b32 v0, v3 ; needs WQM
v_mov_b32 v5, v3
p_endif
$sample
END

marks "vcc, scc and m0 are followed" ps <<END
v_mov_b32 v4, v2 ; needs WQM
v_cmp_lt_u32 vcc_lo, 5, v4 ; needs WQM
v_cndmask_b32 v0, 0, v3 ; needs WQM
v_cmp_lt_u32 s12, 5, v3 ; needs WQM
s_cmp_eq_u32 s12, 0
s_cselect_b32 s13, 1, 2
v_readfirstlane_b32 s14, v3 ; needs WQM
s_mov_b32 m0, s14
v_interp_mov_f32 v1, p0, attr0.x ; needs WQM
v_add_f32 v1, s13, v1 ; needs WQM
$sample
END

marks "exec is not followed" kernel <<END
v_cmp_lt_u32 vcc_lo, 5, v0
s_and_saveexec_b32 s12, vcc_lo
v_mov_b32 v4, 1 ; needs WWM
p_wwm v5, v4
s_mov_b32 exec_lo, s12
END

marks "p_set_inactive stops WWM for its active source alone" kernel <<END
v_mov_b32 v4, v0
v_mov_b32 v5, 9 ; needs WWM
p_set_inactive v6, v4, v5 ; needs WWM
p_wwm v7, v6
END

marks "WQM passes through p_set_inactive" ps <<END
v_mov_b32 v4, v2 ; needs WQM
p_set_inactive v6, v4, 0 ; needs WQM and WWM
p_wwm v0, v6 ; needs WQM
$sample
END

marks "the first instruction needs WWM" kernel <<END
v_mov_b32 v4, 1 ; needs WWM
p_wwm v5, v4
END
grep -m1 '^\s*[sv]_' f.out | grep -q 's_or_saveexec_b32' || fail "WWM does not start at once: $(cat f.out)"

marks "p_softwqm alone" ps <<END
v_mov_b32 v4, v2
p_softwqm v5, v4
END
! grep -q 's_wqm\|exec_lo' f.out || fail "a shader without derivatives has WQM code"

marks "p_softwqm beside a derivative" ps <<END
v_mov_b32 v4, v2 ; needs WQM
p_softwqm v5, v4 ; needs WQM
$sample
END

marks "strict WQM for helpers starts from WQM" ps <<END
v_mov_b32 v4, v2 ; needs WQM and strict WQM
global_store_dword v3, v3, s[12:13] ; needs Exact
v_add_f32 v4, v4, v4 ; needs WQM and strict WQM
p_strict_wqm v0, v4 ; needs WQM
$sample
END

marks "a parameter load needs strict WQM only once a kill can have split its quad" ps gfx1100 <<END
lds_param_load v0, attr0.x ; needs WQM
p_kill s12
lds_param_load v1, attr0.y ; needs WQM and strict WQM
$sample
END
