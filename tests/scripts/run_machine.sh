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

# The metadata gives the default size of a group, and limits a launch.
kernel gfx900 <<<$'.group_size 2, 3\nv_mov_b32 v2, 1\nglobal_atomic_add v1, v2, s[20:21]'
gives '3 3 0' u32x3:-
exits 2 run k.s -w --block 6 u32x3
contains stderr "'k' has .reqd_workgroup_size 2 x 3 x 1, but the launch has 6 x 1 x 1"
"$GFXAS" -w -S k.s -o listed.s
sed -e 's/.reqd_workgroup_size/.workgroup_size_hint/' -e 's/^\( *\).max_flat.*/&\n\1.max_num_workgroups_y: 2/' listed.s >k.s
gives '2 2 2 2 2 2 0' --grid 1,2 u32x7:-
exits 2 run k.s -w --block 7 u32x7
contains stderr "'k' has .max_flat_workgroup_size 6, but the launch has 7"
exits 2 run k.s -w --grid 1,3 u32x7
contains stderr "'k' has .max_num_workgroups_y 2, but the launch has 3"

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
v2_is gfx1030 '12 12 12 12' <<'END'
s_mov_b32 m0, 0x2ffc0
ds_write_b32 v1, v1
ds_append v3 offset:8
ds_consume v2 offset:8
END
v2_is gfx900 '15 15 15 15' <<'END'
s_mov_b32 s24, 5
s_atomic_add s24, s[20:21], 0
s_load_dword s24, s[20:21], 0
s_waitcnt 0
v_mov_b32 v2, s24
END

# With ECC, a load of half a register clears the other half.
for case in 'gfx900 655367' 'gfx90a:sramecc- 655367' 'gfx90a 655360' 'gfx942:sramecc+ 655360'; do
    read -r cpu value <<<"$case"
    v2_is "$cpu" "$value $value $value $value" <<<$'v_mov_b32 v2, 7\nv_mov_b32 v3, 0\nglobal_load_short_d16_hi v2, v3, s[20:21]'
done

sed -i 's/gfx942:sramecc+/gfx906/' k.s
faults 14 'wave 0, lanes 0-3 [run-unwritten]' --block 4 u32x4

# The buffer holds denormals. LDS heeds the mode, and what global memory does depends on the processor.
for case in 'gfx90a 3 0' 'gfx942 0 11' 'gfx1200 0 11'; do
    read -r cpu mode value <<<"$case"
    kernel "$cpu" "float_denorm_mode_32 $mode" <<<$'v_mov_b32 v2, 1\nglobal_atomic_add_f32 v1, v2, s[20:21]'
    gives "$value" --block 1 u32x1=10:-
done
for case in 'add 3 11' 'add 1 0' 'add 2 0' 'max 3 10' 'min 3 1' 'max 0 1'; do
    read -r name mode value <<<"$case"
    v2_is gfx1030 "$value $value $value $value" "float_denorm_mode_32 $mode" <<END
v_mov_b32 v2, 1
v_mov_b32 v3, 10
ds_write_b32 v1, v2
ds_${name}_f32 v1, v3
ds_read_b32 v2, v1
END
done

# Both operands are in LDS. Their distance is in the offset, or else above the address.
v2_is gfx900 '0 3 6 9' <<'END'
ds_write2_b32 v1, v0, v1 offset1:8
v_add_u32 v3, 32, v1
ds_sub_src2_u32 v3 offset:0x7ff8
ds_read_b32 v2, v3
END
v2_is gfx900 '0 4 8 12' <<'END'
v_lshlrev_b32 v3, 3, v0
ds_write_b64 v3, v[0:1] offset:64
v_or_b32 v4, 16 << 17, v3
ds_write_src2_b64 v4 offset:0x8000
ds_read_b32 v2, v3 offset:4
END
kernel gfx900 <<'END'
ds_write_b32 v1, v0 offset:68
s_mov_b32 m0, 64
s_or_b32 s21, s21, 4 << 16
s_mov_b32 s22, 4
s_mov_b32 s23, 1 << 23
buffer_store_lds_dword s[20:23], 0 offset:4 lds
END
gives '9 0 1 2' --block 3 u32x4=9:-

# A direct read takes its address and type from m0.
for case in '0x00008 254 255 256 257' '0x50008 -2 -1 0 1' '0x20008 196606 196607 196608 196609'; do
    read -r m0 values <<<"$case"
    v2_is gfx900 "$values" <<END
v_lshl_add_u32 v2, v0, 16, -2
v_add_u32 v2, 0x10000, v2
ds_write_b32 v1, v2
s_mov_b32 m0, $m0
v_add_u32 v2, lds_direct, v0
END
done
sed -i 's/m0, 0x20008/m0, 0x20100/' k.s
faults 14 'wave 0, lanes 0-3 [run-bounds]' --block 4 u32x4
v2_is gfx1030 '8 8 8 8' <<<$'ds_write_b32 v1, v1\ns_mov_b32 m0, 0x20008\nv_readfirstlane_b32 s24, lds_direct\nv_mov_b32 v2, s24'
v2_is gfx1100 '12 12 12 12' <<'END'
ds_store_b32 v1, v1
s_mov_b32 m0, 0x2000c
s_mov_b32 exec_lo, 2
lds_direct_load v2
s_mov_b32 exec_lo, 15
END

# The scalar unit sees the scratch of all lanes side by side.
v2_is gfx900 '77 4 8 77' 'private_segment_fixed_size 8' 'user_sgpr_flat_scratch_init 1' \
    'system_sgpr_private_segment_wavefront_offset 1' <<'END'
s_mov_b64 flat_scratch, s[2:3]
s_mov_b32 s24, 4
scratch_store_dword off, v0, s24
s_scratch_load_dword s25, s[2:3], s24 offset:12
scratch_store_dword off, v1, s24
s_waitcnt 0
s_add_u32 s25, s25, 74
s_scratch_store_dword s25, s[2:3], 256
s_scratch_store_dword s25, s[2:3], 268
scratch_load_dword v2, off, s24
END

# A block leaves out the registers that m0 does, and they are not in flight.
kernel gfx1200 <<'END'
s_mov_b32 m0, 0b1010
global_load_block v[32:63], v1, s[20:21]
v_mov_b32 v34, 7
s_wait_loadcnt 0
v_add_nc_u32 v32, v33, v35
s_mov_b32 m0, 0b0101
global_store_block v1, v[32:63], s[20:21]
END
gives '60 20 7 40' --block 1 u32x4=10,20,30,40:-
sed -i 's/v34, 7/v35, 7/' k.s
faults 12 'wave 0, lanes 0 [run-in-flight]' --block 1 u32x4

# Lane 21 gets column 5 of the second tile. Each byte of LDS holds its address, and each lane loads eight in a row.
for case in 'b16 0xabaa8b8a 0xebeacbca' 'b8 0xb5a59585 0xf5e5d5c5' 'b4 0xbbaa9988 0xffeeddcc'; do
    read -r type low high <<<"$case"
    kernel gfx950 <<END
v_mul_lo_u16 v2, 0x404, v0
v_lshl_or_b32 v2, v2, 16, v2
v_add_u32 v2, 0x03020100, v2
ds_write_b32 v1, v2
v_and_b32 v3, 31, v0
v_lshlrev_b32 v3, 3, v3
ds_read_b64_tr_$type v[4:5], v3
s_waitcnt 0
v_mov_b32 v1, 0
s_mov_b64 exec, 1 << 21
global_store_dwordx2 v1, v[4:5], s[20:21]
END
    gives "$((low)) $((high))" u32x2:-
done
exits 2 run k.s -w --block 63 u32x2
contains stderr 'ds_read_b64_tr_b4 is not simulated with some lanes off'

# From global memory a tile is 8 x 8, and wave64 shares each column between two lanes.
for case in 'b128 4 1 u16x256 v[4:7] 11 67 75 83 91' 'b128 4 0 u16x256 v[4:5] 43 99 107 115 123' \
    'b64 3 1 u8x256 v[4:5] 11 67 75 83 91' 'b64 3 0 u8x256 v4 43 99 107 115 123'; do
    read -r type shift wave32 buffer result lane values <<<"$case"
    kernel gfx1200 "wavefront_size32 $wave32" <<END
v_lshlrev_b32 v1, $shift, v0
global_load_tr_$type $result, v1, s[20:21]
s_wait_loadcnt 0
v_cmpx_eq_u32 $lane, v0
v_mov_b32 v1, 0
global_store_b$((4 << shift)) v1, $([ "$shift" = 4 ] && echo 'v[4:5]' || echo v4), s[20:21]
END
    exits 0 run k.s -w "-mattr=+wavefrontsize$((64 >> wave32))" "$buffer=$(seq -s, 0 255):-"
    contains stdout "argument 0: $values 4 5 "
done

# ---- Control

# Each side of a fork runs with its own lanes, the smaller first, and then waits at the join.
v2_is gfx900 '12 21 12 12' <<'END'
s_mov_b32 s24, 1
v_cmp_eq_u32 vcc, 1, v0
s_getreg_b32 s25, hwreg(HW_REG_MODE, 29, 3)
s_cbranch_i_fork vcc, taken
v_add_u32 v2, s24, 10
s_branch joined
taken: v_add_u32 v2, s24, 20
joined: s_add_u32 s24, s24, 1
s_cbranch_join s25
s_mov_b64 exec, 15
END
v2_is gfx900 '5 5 5 5' <<<$'v_mov_b32 v2, 5\ns_setvskip 4, 2\nv_mov_b32 v2, 6\nds_read_b32 v2, v9\ns_setvskip 0, 0'
kernel gfx1030 'wavefront_size32 0' <<'END'
s_mov_b32 s25, 0
s_subvector_loop_begin s24, done
half: s_add_u32 s25, s25, 1
v_mov_b32 v2, s25
s_subvector_loop_end s24, half
done: global_store_dword v1, v2, s[20:21]
END
gives "$(printf '1 %.0s' {1..32})2 2" -mattr=+wavefrontsize64 --block 34 u32x34:-
kernel gfx1200 <<'END'
s_barrier_signal -1
s_get_barrier_state s24, -1
s_wait_kmcnt 0
v_mov_b32 v2, s24
v_lshrrev_b32 v1, 7, v1
v_lshlrev_b32 v1, 2, v1
global_store_b32 v1, v2, s[20:21]
s_barrier_wait -1
END
gives "$((0x10031)) $((0x20031)) $((0x31))" --block 96 u32x3:-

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
v2_is gfx1030 '4 0 12 8' 'next_free_vgpr 16' <<<$'s_mov_b32 m0, 1\nv_movrels_b32_dpp v2, v0 quad_perm:[1,0,3,2]'
v2_is gfx1030 '0 256 512 768' 'next_free_vgpr 16' <<<$'s_mov_b32 m0, 2\nv_movreld_b32_sdwa v0, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PAD'
