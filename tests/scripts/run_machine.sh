#!/bin/bash
# What a wave finds at entry, and the memory and cross-lane instructions that compilers seldom write.
# shellcheck source=tests/scripts/run.bash
. "$SRCDIR/tests/scripts/run.bash"

# v2_is PROCESSOR VALUES [DIRECTIVE...] <CODE: in four lanes, which start with 10, 20, 30 and 40 in their part of the buffer.
v2_is() {
    local waits=('s_waitcnt 0') store='global_store_dword v1, v2, s[20:21]'
    [[ $1 != gfx12* ]] || waits=('s_wait_loadcnt_dscnt 0' 's_wait_kmcnt 0')
    [[ $1 != gfx8* ]] || store=$'v_add_u32 v10, vcc, s20, v1\nv_mov_b32 v11, s21\nflat_store_dword v[10:11], v2'
    kernel "$1" "${@:3}" < <(cat && printf '%s\n' "${waits[@]}" "$store")
    gives "$2" --block 4 i32x4=10,20,30,40:-
}

# ---- Entry

for cpu in gfx900 gfx1100 gfx1200; do
    ids='v_and_b32 v0, 0x3ff, v0'
    [ $cpu != gfx900 ] || ids=''
    kernel $cpu 'system_vgpr_workitem_id 1' <<END
$ids
v_lshl_add_u32 v2, s[k.group_z], 1, v0
v_lshlrev_b32 v3, 2, v2
v_lshl_add_u32 v2, s[k.group_y], 4, v2
global_atomic_add v3, v2, s[20:21]
END
    gives '48 54 60 66' --grid 1,2,2 --block 2,3 u32x4:-
done

v2_is gfx90a '65540 65540 65540 65540' 'user_sgpr_dispatch_ptr 1' <<'END'
s_load_dword s24, s[0:1], 4
s_waitcnt 0
v_mov_b32 v2, s24
END

# ---- Memory

v2_is gfx1100 '-65536 -65536 -65536 -65536' <<'END'
v_mov_b32 v2, 0
v_mov_b32 v3, -1
ds_store_b8_d16_hi v1, v3 offset:3
ds_load_i8_d16_hi v2, v1 offset:3
END
v2_is gfx803 '0 4 8 12' <<'END'
s_mov_b32 m0, 48
ds_write2_b32 v1, v0, v1 offset1:8
ds_read_b32 v2, v1 offset:32
END
sed -i 's/m0, 48/m0, 44/' k.s
faults 11 'wave 0, lanes 3 [run-bounds]' --block 4 u32x4

# A range check is for each dword, and counts the scalar offset. A resource without a format is unbound.
for case in 'gfx900 0x27000 30 0 0 0' 'gfx1030 0x31014000 30 0 0 0' 'gfx1200 0x31004000 30 0 0 0' 'gfx900 0 0 0 0 0'; do
    read -r cpu flags values <<<"$case"
    v2_is "$cpu" "$values" <<END
s_mov_b32 s22, 12
s_mov_b32 s23, $flags
s_mov_b32 s24, 4
buffer_load_dwordx2 v[4:5], v1, s[20:23], s24 offen
$([ "$cpu" = gfx1200 ] && echo s_wait_loadcnt || echo s_waitcnt) 0
v_mov_b32 v2, v5
END
done
v2_is gfx900 '20 40 0 0' <<'END'
s_mov_b32 s24, s20
s_or_b32 s25, s21, 8 << 16
s_mov_b32 s26, 2
s_mov_b32 s27, 0x27000
buffer_load_dword v2, v0, s[24:27], 0 idxen offset:4
END
v2_is gfx942 '10 20 30 40' <<'END'
s_mov_b32 m0, 64
global_load_lds_dword v1, s[20:21]
s_waitcnt 0
ds_read_b32 v2, v1 offset:64
END

# Atomics go from the lowest lane up. Before gfx11, LDS takes the value to compare with first.
v2_is gfx900 '0 1 2 3' <<'END'
v_mov_b32 v3, 0
v_add_u32 v4, 1, v0
ds_write_b32 v3, v3
ds_cmpst_rtn_b32 v2, v3, v0, v4
END
v2_is gfx1100 '0 1 2 3' <<'END'
v_mov_b32 v3, 0
v_add_nc_u32 v4, 1, v0
ds_store_b32 v3, v3
ds_cmpstore_rtn_b32 v2, v3, v4, v0
END
for case in 'inc 1 10 0 1 0' 'dec 1 10 1 0 1' 'smin -1 10 -1 -1 -1' 'umin -1 10 10 10 10' 'csub 4 10 6 2 0'; do
    read -r name operand values <<<"$case"
    v2_is gfx1030 "$values" <<END
v_mov_b32 v3, 0
v_mov_b32 v4, $operand
global_atomic_$name v2, v3, v4, s[20:21] glc
END
done
v2_is gfx1030 '4 4 4 4' <<'END'
s_mov_b32 m0, 0
ds_write_b32 v1, v1
ds_append v3
ds_consume v2
END
v2_is gfx900 '15 15 15 15' <<'END'
s_mov_b32 s24, 5
s_atomic_add s24, s[20:21], 0
s_load_dword s24, s[20:21], 0
s_waitcnt 0
v_mov_b32 v2, s24
END

# ---- Lanes and indexed registers

v2_is gfx1030 '-1 0 1 2' <<<$'v_mov_b32 v2, -1\nv_mov_b32_dpp v2, v0 row_shr:1'
v2_is gfx1030 '1 6 11 12' <<<'v_add_nc_u32_dpp v2, v0, v1 row_shl:1 bound_ctrl:1'
v2_is gfx900 '12 0 0 0' <<<$'v_mov_b32 v3, 0\nds_permute_b32 v2, v3, v1'
v2_is gfx1100 '12 8 4 0' <<<'v_permlane16_b32 v2, v1, 0x0123, 0'
v2_is gfx900 '0 4 8 12' 'next_free_vgpr 16' 'next_free_sgpr 32' <<'END'
s_set_gpr_idx_on 2, gpr_idx(DST)
v_mov_b32 v4, v1
s_set_gpr_idx_mode gpr_idx(SRC0)
v_mov_b32 v2, v4
s_set_gpr_idx_off
END
v2_is gfx1030 '7 7 7 7' 'next_free_vgpr 16' 'next_free_sgpr 32' <<'END'
s_mov_b32 m0, 2
s_movreld_b32 s24, 7
v_movreld_b32 v4, s26
v_mov_b32 v2, 0
v_swap_b32 v2, v6
s_mov_b32 m0, -1
v_movreld_b32 v2, 0
END
