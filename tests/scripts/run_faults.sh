#!/bin/bash
# Each of the sanitizer's rules, on a fault and on the correct code that is most like it.
# shellcheck source=tests/scripts/run.bash
. "$SRCDIR/tests/scripts/run.bash"

# ---- run-bounds

kernel gfx90a <<<'global_store_dword v1, v0, s[20:21] offset:-4'
faults 10 'wave 0, lanes 0,4-5 [run-bounds]' --block 6 u8x14:-
gives '1 2 3' --block 6 u32x3:- --no-sanitize=run-bounds
sed -i '10s|$| // gfxas: allow(run-bounds)|' k.s
gives '1 2 3' --block 6 u32x3:-

kernel gfx1100 <<<'ds_store_2addr_b32 v1, v0, v0 offset1:62'
faults 10 'wave 0, lanes 2-3 [run-bounds]' --block 4 u8x1
gives 0 --block 4 u8x1:- --lds 8

# Neither end of a lane's scratch leads to another lane's.
for offset in 12:1-3 -4:0; do
    kernel gfx942 'private_segment_fixed_size 16' 'enable_private_segment 1' <<<"scratch_store_dword v1, v0, off offset:${offset%:*}"
    faults 10 "wave 0, lanes ${offset#*:} [run-bounds]" --block 4 u8x1
done

kernel gfx900 <<<'s_load_dwordx4 s[24:27], s[20:21], 4'
gives '0 0' u32x2:-
faults 10 'wave 0, lanes 0-63 [run-bounds]' u32x1
kernel gfx900 <<<'s_setpc_b64 s[20:21]'
faults 10 'wave 0, lanes 0 [run-bounds]' --block 1 u32x1 -fpermissive

# ---- run-unwritten

kernel gfx1030 <<'END'
v_cmp_gt_u32 vcc_lo, 2, v0
v_cndmask_b32 v2, v9, v0, vcc_lo
v_mul_lo_u32 v2, v2, v0
global_store_dword v1, v2, s[20:21]
END
faults 13 'wave 0, lanes 2-3 [run-unwritten]' --block 4 u32x4
gives '0 1' --block 2 u32x2:-
gives '0 1 0 0' --block 4 u32x4=9:- --no-sanitize

# Bits that are masked away, shifted out or never read.
kernel gfx900 <<'END'
ds_write_b8 v1, v0
ds_read_b32 v2, v1
s_waitcnt lgkmcnt(0)
v_lshl_or_b32 v3, v9, 16, v0
v_and_b32 v4, 0xff, v2
v_add_u32_sdwa v4, v4, v3 src1_sel:WORD_0
v_mad_u64_u32 v[6:7], vcc, v0, 3, v[4:5]
global_store_dword v1, v6, s[20:21]
END
gives '0 5 10' --block 3 u32x3:-
sed -i 's/0xff, v2/0x1ff, v2/' k.s
faults 17 'wave 0, lanes 0-2 [run-unwritten]' --block 3 u32x3

# Through a compare that no likely value satisfies, a lane of a VGPR, and scc.
kernel gfx900 <<'END'
v_writelane_b32 v2, 0, 1
v_cmp_eq_u32 vcc, 0x12345, v2
s_and_saveexec_b64 s[24:25], vcc
END
faults 12 'wave 0, lanes 0,2 [run-unwritten]' --block 3 u8x1
kernel gfx1100 <<'END'
v_readlane_b32 s24, v0, 5
s_cmp_lt_u32 s24, 0
s_cbranch_scc1 done
done:
END
gives 0 --block 6 u8x1:-
faults 12 'wave 0, lanes 0-4 [run-unwritten]' --block 5 u8x1

# What one group wrote is unwritten in the next.
kernel gfx900 <<'END'
s_cmp_eq_u32 s[k.group_x], 0
s_cbranch_scc0 later
ds_write_b32 v1, v1
later: ds_read_b32 v2, v1
s_waitcnt lgkmcnt(0)
global_load_dword v2, v2, s[20:21]
END
faults 15 'wave 0, lanes 0-1 [run-unwritten]' --grid 2 --block 2 u32x2
contains first 'work-group 1,0,0'

# ---- run-in-flight

# A store counts with the loads before gfx10 only.
load_then_store() {
    kernel "$1" <<'END'
global_load_dword v2, v1, s[20:21]
global_store_dword v1, v0, s[20:21]
s_waitcnt vmcnt(1)
v_mov_b32 v2, 0
END
}
load_then_store gfx900
gives '0 1' --block 2 u32x2:-
load_then_store gfx1030
faults 13 'wave 0, lanes 0-1 [run-in-flight]' --block 2 u32x2
contains stderr "k.s:10:1: note: this is the load; 's_waitcnt vmcnt(0)'"

# A wait may add an SGPR to its count.
wait_with() {
    kernel gfx1030 <<END
s_mov_b32 s24, $1
global_load_dword v2, v1, s[20:21]
s_waitcnt_vmcnt s24, 1
global_store_dword v1, v2, s[20:21]
END
}
wait_with 0
faults 13 'wave 0, lanes 0 [run-in-flight]' --block 1 u32x1
wait_with 63
gives 7 --block 1 u32x1=7:-

kernel gfx1200 <<'END'
s_load_b32 s24, s[20:21], 0
s_load_b32 s25, s[20:21], 0
s_wait_kmcnt 1
s_mov_b32 exec_lo, 0
s_add_co_u32 s24, s24, 1
END
faults 14 'wave 0, lanes none [run-in-flight]' u32x1

# Lanes that the load does not fill are free, unless they read one that it does.
kernel gfx1100 <<'END'
v_mov_b32 v2, 0
s_mov_b32 exec_lo, 1
global_load_b32 v2, v1, s[20:21]
s_mov_b32 exec_lo, 6
v_add_nc_u32 v3, v2, v2
v_mov_b32_dpp v3, v2 row_shr:2 fi:1
END
faults 15 'wave 0, lanes 2 [run-in-flight]' u32x1

# ---- run-race and run-barrier

exchange() {
    kernel "$1" <<END
v_lshrrev_b32 v2, 5, v0
ds_store_b8 v2, v2
$2
v_xor_b32 v2, 1, v2
ds_load_u8 v3, v2
$3
END
}
exchange gfx1100 '' ''
faults 11 'wave 1, lanes 0-1 [run-race]' --block 34 u8x1
contains stderr 'k.s:14:1: note: wave 0 made that load here'
exchange gfx1100 s_barrier ''
gives 0 --block 1024 u8x1:-
exchange gfx1200 's_barrier_signal -1' 's_barrier_wait -1'
faults 11 'wave 1, lanes 0-1 [run-race]' --block 34 u8x1
exchange gfx1200 $'s_barrier_signal -1\ns_barrier_wait -1' ''
gives 0 --block 64 u8x1:-

kernel gfx900 <<'END'
v_mov_b32 v2, 0
ds_write_b32 v2, v2
ds_add_u32 v2, v0 offset:4
END
gives 0 --block 256 u8x1:-
sed -i 's/offset:4//' k.s
faults 11 'wave 1, lanes 0 [run-race]' --block 65 u8x1

# The first load of a compare-and-swap loop is only a guess.
kernel gfx900 <<'END'
v_mov_b32 v2, 0
ds_write_b32 v2, v2
s_barrier
ds_read_b32 v3, v2
again: s_waitcnt 0
v_add_u32 v4, 1, v3
ds_cmpst_rtn_b32 v4, v2, v3, v4
s_waitcnt 0
v_cmpx_ne_u32 vcc, v3, v4
v_mov_b32 v3, v4
s_cbranch_execnz again
END
gives 0 --block 128 u8x1:-
sed -i 's/ds_cmpst_rtn_b32 v4, v2, v3,/ds_max_rtn_u32 v4, v2,/' k.s
faults 13 'wave 1, lanes 0-63 [run-race]' --block 128 u8x1

kernel gfx1100 <<'END'
v_cmp_gt_u32 vcc_lo, 32, v0
s_cbranch_vccnz done
s_barrier
done:
END
faults 12 'wave 1, lanes 0-2 [run-barrier]' --block 35 u8x1
gives 0 --block 35 u8x1:- --no-sanitize=run-barrier
kernel gfx1200 <<<'s_barrier_wait -1'
faults 10 'wave 0, lanes 0-31 [run-hang]' --block 64 u8x1 --no-sanitize

# ---- run-hang. A wave that spins does not keep another from ending its wait.

kernel gfx1100 <<'END'
v_mov_b32 v2, 0
v_cmp_gt_u32 vcc_lo, 32, v0
s_cbranch_vccnz spin
global_store_b32 v2, v0, s[20:21]
spin: global_load_b32 v3, v2, s[20:21] glc
s_waitcnt vmcnt(0)
v_cmp_eq_u32 vcc_lo, 0, v3
s_cbranch_vccnz spin
END
gives 32 --block 33 u32x1:- --max-instructions 10000
faults 17 'wave 0, lanes 0-31 [run-hang]' u32x1 --max-instructions 10000 --no-sanitize
