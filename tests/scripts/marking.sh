#!/bin/bash
# Which lanes each instruction is found to need.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# marks NAME STAGE [CPU]: each line of the function ends in `; needs MODE` just if it does.
marks() {
    cat >body.s
    printf 'f:\n.exec_begin %s\n.exec_scratch s[40:59]\n.include "body.s"\ns_endpgm\n.exec_end\n' "$2" >f.s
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

# keeps CPU yes|no INSTRUCTION: whether what was in v4 before it still feeds p_wwm.
keeps() {
    local before=
    [ "$2" = no ] || before=' ; needs WWM'
    marks "$3 on $1" kernel "$1" <<END
v_mov_b32 v4, 7$before
$3 ; needs WWM
p_wwm v6, v4
END
}

keeps gfx900 no 'v_add_f16 v4, v0, v1'
keeps gfx900 no 'v_fma_legacy_f16 v4, v0, v1, v2'
keeps gfx900 yes 'v_fma_f16 v4, v0, v1, v2'
keeps gfx900 yes 'v_madak_f16 v4, v0, v1, 1.5'
keeps gfx942 yes 'v_add_i16 v4, v0, v1 op_sel:[0,0,1]'
keeps gfx900 yes 'v_interp_p2_f16 v4, v0, attr0.x, v1'
keeps gfx1030 yes 'v_add_f16 v4, v0, v1'
keeps gfx1030 yes 'v_cvt_f16_f32 v4, v0 quad_perm:[0,0,0,0] bound_ctrl:1'
keeps gfx1030 no 'v_cvt_f32_f16 v4, v0'
keeps gfx1030 no 'v_pk_add_f16 v4, v0, v1'
keeps gfx1030 no 'v_pack_b32_f16 v4, v0, v1'
keeps gfx1030 no 'v_add_f16_sdwa v4, v0, v1 dst_sel:WORD_0 dst_unused:UNUSED_PAD'
keeps gfx1030 yes 'v_mov_b32_sdwa v4, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE'
keeps gfx1100 yes 'v_add_nc_u16 v4, v0, v1'
keeps gfx1100 yes 'v_interp_p2_f16_f32 v4, v0, v1, v2'
keeps gfx1030 yes 'global_load_short_d16_hi v4, v0, s[0:1]'
keeps gfx1030 yes 'buffer_load_dword v[4:5], off, s[0:3], 0 tfe'
keeps gfx1030 no 'buffer_load_dword v4, off, s[0:3], 0'
keeps gfx1030 yes 'image_load v4, v0, s[0:7] dmask:0x1 dim:1D lwe'
keeps gfx1030 yes 'image_load v4, v0, s[0:7] dmask:0x2 dim:1D d16'
keeps gfx1030 no 'image_load v4, v0, s[0:7] dmask:0x3 dim:1D d16'

# in_quad yes|no INSTRUCTION [CPU]: whether it, and what it reads from v4, need helpers.
in_quad() {
    local need=
    [ "$1" = no ] || need=' ; needs WQM'
    marks "$2" ps "${3:-gfx1030}" <<END
v_mov_b32 v4, v0$need
$2$need
END
}

in_quad yes 'v_mov_b32 v5, v4 row_xmask:3'
in_quad no 'v_mov_b32 v5, v4 row_xmask:4'
in_quad yes 'v_mov_b32 v5, v4 row_share:5 bank_mask:2'
in_quad no 'v_mov_b32 v5, v4 row_share:5'
in_quad no 'v_mov_b32 v5, v4 row_shr:1'
in_quad yes 'v_mov_b32 v5, v4 dpp8:[1,0,3,2,5,4,7,6]'
in_quad yes 'v_fma_f32 v5, v4, v1, v2 dpp8:[0,0,2,2,4,4,6,6]' gfx1100
in_quad no 'v_mov_b32 v5, v4 dpp8:[1,0,3,2,5,4,7,3]'
for pattern in SWAP,1 SWAP,2 REVERSE,4 BROADCAST,4,3 'BITMASK_PERM,"ppp0i"' QUAD_PERM,1,0,3,2; do
    in_quad yes "ds_swizzle_b32 v5, v4 offset:swizzle($pattern)"
done
for pattern in SWAP,4 REVERSE,8 BROADCAST,8,0 'BITMASK_PERM,"0pppp"' ROTATE,0,1 FFT,0; do
    in_quad no "ds_swizzle_b32 v5, v4 offset:swizzle($pattern)"
done
in_quad yes 'ds_swizzle_b32 v5, v4 offset:0xc03c' # rotates by one, and keeps the upper three bits
in_quad yes 'ds_bpermute_b32 v5, v1, v4'
in_quad yes 'v_permlane16_b32 v5, v4, 0x67452301, s1'
in_quad no 'v_permlane16_b32 v5, v4, 0, s1'
in_quad no 'v_permlanex16_b32 v5, v4, s0, s1'

marks "a parameter is copied with whole quads" ps gfx1100 <<END
lds_param_load v2, attr0.x ; needs strict WQM
v_mov_b32 v3, v2 ; needs strict WQM
v_mov_b32 v4, v2 ; needs strict WQM
v_interp_p10_f32 v5, v3, v0, v4
v_interp_p2_f32 v5, v3, v1, v5
END

marks "an index may reach any VGPR from its base up" ps <<END
v_mov_b32 v19, 7
v_mov_b32 v21, 7 ; needs WQM
v_movreld_b32 v20, v2 ; needs WQM
v_movrels_b32 v0, v20 ; needs WQM
v_movreld_b32 v30, v2
$sample
END

marks "so may an indexing mode" ps gfx900 <<END
v_mov_b32 v21, 7 ; needs WQM
s_set_gpr_idx_on s12, gpr_idx(SRC0)
v_mov_b32 v0, v20 ; needs WQM
s_set_gpr_idx_off
v_mov_b32 v30, 7
${sample% *}
END

# indexes STATUS BASE ELEMENT: a func takes an element of an array whole-wave.
indexes() {
    printf '%s\n' f: '.exec_begin func' '.exec_scratch s[40:47]' '.wwm_vgpr array, 3' '.wwm_vgpr t' 's_waitcnt 0' \
        "v_mov_b32 $3, 7" "v_movreld_b32 $2, 1" "v_movrels_b32 %t, $2" 'p_wwm v0, %t' 's_setpc_b64 s[30:31]' .exec_end >f.s
    exits "$1" -S -mcpu=gfx1030 f.s
}
indexes 0 '%array[0]' '%array[1]'
grep -A1 'enter WWM' stdout | grep -q 'v_mov_b32_e32 v33, 7' || fail "an element is not set whole-wave: $(cat stdout)"
contains stdout 'buffer_store_dword v34'
indexes 1 v250 v251
contains stderr 'its index may reach any VGPR from v250 up'

marks "helpers load from no address that they may not have computed" ps <<END
v_and_b32 v20, 0xfc, v6
v_mov_b32 v0, v2 ; needs WQM
global_load_dword v21, v20, s[12:13] ; needs Exact
global_load_dword v22, v0, s[12:13]
global_load_dword v23, v7, s[12:13]
buffer_load_dword v24, v20, s[12:15], 0 offen
v_mov_b32 v1, v3 ; needs WQM
$sample
global_load_dword v25, v20, s[12:13]
END
