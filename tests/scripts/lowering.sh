#!/bin/bash
# The instructions that the planning passes write.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# lowers NAME PROCESSOR STAGE: the lines that start with `+` are what gfxas adds to the others, labels aside.
lowers() {
    cat >both.txt
    printf 'f:\n.exec_begin %s\n%s\n.exec_end\n' "$3" "$(grep -v '^+' both.txt)" >f.s
    exits 0 -S -Werror "-mcpu=$2" f.s
    diff <(sed -n 's/^+ //p' both.txt) <(sed -n 's/^\t\(.*\) ; gfxas:.*/\1/p' stdout | sed 's/ \.L.*//') || fail "$1"
}

lowers "if and else" gfx900 kernel <<'END'
p_if vcc
+ s_and_saveexec_b64 s[0:1], vcc
+ s_xor_b64 s[0:1], exec, s[0:1]
+ s_cbranch_execz
v_mov_b32 v0, 1
p_else
+ s_andn2_saveexec_b64 s[0:1], s[0:1]
+ s_cbranch_execz
v_mov_b32 v0, 2
p_endif
+ s_or_b64 exec, exec, s[0:1]
s_endpgm
END

lowers "scc lives through a branch" gfx1030 kernel <<'END'
s_cmp_eq_u32 s0, 0
p_if vcc_lo
+ s_cselect_b32 s0, 1, 0
+ s_and_saveexec_b32 s1, vcc_lo
+ s_cmp_lg_u32 s0, 0
+ s_cbranch_execz
s_cselect_b32 s0, 1, 2
p_endif
+ s_or_b32 exec_lo, exec_lo, s1
s_endpgm
END

lowers "a load in flight keeps its registers" gfx1030 kernel <<'END'
s_load_dwordx2 s[0:1], s[4:5], 0
p_loop
+ s_mov_b32 s2, exec_lo
+ s_cbranch_execz
p_break vcc_lo
+ s_andn2_b32 exec_lo, exec_lo, vcc_lo
p_endloop
+ s_cbranch_execnz
+ s_mov_b32 exec_lo, s2
s_endpgm
END

lowers "a skip does not lose a wait" gfx1030 kernel <<'END'
p_loop
+ s_mov_b32 s0, exec_lo
+ s_cbranch_execz
global_load_dword v1, v0, s[4:5]
p_break vcc_lo
+ s_andn2_b32 exec_lo, exec_lo, vcc_lo
+ s_cbranch_execz
s_waitcnt vmcnt(0)
p_endloop
+ s_cbranch_execnz
+ s_mov_b32 exec_lo, s0
+ s_waitcnt vmcnt(0)
v_mov_b32 v2, v1
s_endpgm
END

lowers "a skip does not break a count" gfx942 kernel <<'END'
global_load_dword v1, v0, s[4:5]
global_load_dword v2, v0, s[4:5]
p_if vcc
+ s_and_saveexec_b64 s[0:1], vcc
+ s_cbranch_execz
global_load_dword v3, v0, s[4:5]
p_endif
+ s_or_b64 exec, exec, s[0:1]
s_waitcnt vmcnt(2)
+ s_waitcnt vmcnt(1)
global_store_dword v0, v1, s[4:5]
s_endpgm
END

lowers "a skip does not lose a barrier's fence" gfx942 kernel <<'END'
ds_read_b32 v1, v0
p_if vcc
+ s_and_saveexec_b64 s[0:1], vcc
+ s_cbranch_execz
s_waitcnt lgkmcnt(0)
p_endif
+ s_or_b64 exec, exec, s[0:1]
+ s_waitcnt lgkmcnt(0)
s_barrier
s_endpgm
END

for row in 'gfx900 vcc b64 exec null:vm' 'gfx1100 vcc_lo b32 exec_lo mrt0:'; do
    read -r processor vcc size exec export <<<"$row"
    printf 'f:\n.exec_begin ps\np_kill %s\nexp mrt0 v0, v0, v0, v0 done\ns_endpgm\n.exec_end\n' "$vcc" >f.s
    exits 0 -S -Werror "-mcpu=$processor" f.s
    grep -A1 "s_mov_$size $exec, 0" stdout | grep -q "exp ${export%:*},\? off, off, off, off done *${export#*:}" ||
        fail "$processor has no null export: $(cat stdout)"
done

lowers "a pair whose halves need different lanes" gfx1100 kernel <<'END'
v_dual_mov_b32 v4, 1 :: v_dual_cndmask_b32 v5, v0, v1
+ s_or_saveexec_b32 s0, -1
+ v_mov_b32_e32 v4, 1
+ s_mov_b32 exec_lo, s0
+ v_cndmask_b32_e32 v5, v0, v1, vcc_lo
+ s_mov_b32 exec_lo, -1
p_wwm v6, v4
+ s_mov_b32 exec_lo, s0
+ v_mov_b32_e32 v6, v4
s_endpgm
END

lowers "inverted masks" gfx900 kernel <<'END'
p_loop
+ s_mov_b64 s[0:1], exec
+ s_cbranch_execz
+ s_mov_b64 s[2:3], 0
p_continue ~s[8:9]
+ s_andn2_b64 s[4:5], exec, s[8:9]
+ s_or_b64 s[2:3], s[2:3], s[4:5]
+ s_andn2_b64 exec, exec, s[4:5]
+ s_cbranch_execz
p_if !vcc
+ s_andn1_saveexec_b64 s[4:5], vcc
+ s_cbranch_execz
v_mov_b32 v0, 1
p_endif
+ s_or_b64 exec, exec, s[4:5]
p_break !vcc
+ s_and_b64 exec, exec, vcc
p_endloop
+ s_or_b64 exec, exec, s[2:3]
+ s_cbranch_execnz
+ s_mov_b64 exec, s[0:1]
s_endpgm
END

lowers "p_if on scc leaves exec and scc alone" gfx1100 kernel <<'END'
s_cmp_eq_u32 s0, 0
p_if !scc
+ s_cbranch_scc1
+ s_cbranch_execz
s_cselect_b32 s0, 1, 2
p_else
+ s_branch
+ s_cbranch_execz
v_mov_b32 v0, 2
p_endif
s_endpgm
END

lowers "p_if on scc still undoes a hand-written narrowing" gfx1030 kernel <<'END'
s_cmp_eq_u32 s0, 0
p_if scc
+ s_cselect_b32 s1, -1, 0
+ s_and_saveexec_b32 s0, s1
+ s_cbranch_execz
v_cmpx_eq_u32 0, v0
p_endif
+ s_or_b32 exec_lo, exec_lo, s0
s_endpgm
END

lowers "exits on scc are branches" gfx1030 kernel <<'END'
p_loop
+ s_mov_b32 s1, exec_lo
+ s_cbranch_execz
s_add_u32 s0, s0, 1
p_continue !scc
+ s_cbranch_scc0
s_cmp_eq_u32 s0, 9
p_break scc
+ s_cbranch_scc1
p_endloop
+ s_cbranch_execnz
+ s_mov_b32 exec_lo, s1
s_endpgm
END

lowers "such a branch does not lose a wait" gfx1030 kernel <<'END'
p_loop
+ s_mov_b32 s1, exec_lo
+ s_cbranch_execz
global_load_dword v1, v0, s[4:5]
s_cmp_eq_u32 s0, 9
p_break scc
+ s_cbranch_scc1
s_waitcnt vmcnt(0)
p_endloop
+ s_cbranch_execnz
+ s_mov_b32 exec_lo, s1
+ s_waitcnt vmcnt(0)
v_mov_b32 v2, v1
s_endpgm
END

lowers "exits on scc while other lanes wait" gfx1030 kernel <<'END'
p_loop
+ s_mov_b32 s1, exec_lo
+ s_cbranch_execz
+ s_mov_b32 s2, 0
p_if vcc_lo
+ s_and_saveexec_b32 s3, vcc_lo
+ s_xor_b32 s3, exec_lo, s3
+ s_cbranch_execz
s_add_u32 s0, s0, 1
p_continue !scc
+ s_cbranch_scc1
+ s_or_b32 s2, s2, exec_lo
+ s_mov_b32 exec_lo, 0
p_endif
+ s_or_b32 exec_lo, exec_lo, s3
+ s_cbranch_execz
s_cmp_eq_u32 s0, 9
p_break scc
+ s_cbranch_scc0
+ s_mov_b32 exec_lo, 0
p_endloop
+ s_or_b32 exec_lo, exec_lo, s2
+ s_cbranch_execnz
+ s_mov_b32 exec_lo, s1
s_endpgm
END

lowers "only a kill inside an ordered section leaves it" gfx900 ps <<'END'
+ s_mov_b64 s[0:1], exec
s_cmp_eq_u32 s8, 0
p_kill !scc
+ s_cselect_b64 s[2:3], -1, 0
+ s_andn2_b64 s[4:5], exec, s[2:3]
+ s_andn2_b64 s[0:1], s[0:1], s[4:5]
+ s_cbranch_scc0
+ s_andn2_b64 exec, exec, s[4:5]
s_setreg_b32 hwreg(HW_REG_MODE, 24, 2), s8
p_kill vcc
+ s_and_b64 s[2:3], exec, vcc
+ s_andn2_b64 s[0:1], s[0:1], s[2:3]
+ s_cbranch_scc0
+ s_andn2_b64 exec, exec, s[2:3]
s_sendmsg sendmsg(MSG_ORDERED_PS_DONE)
exp mrt0 v0, v0, v0, v0 done vm
s_endpgm
+ s_waitcnt vmcnt(0) lgkmcnt(0)
+ s_sendmsg sendmsg(MSG_ORDERED_PS_DONE)
+ s_mov_b64 exec, 0
+ exp null off, off, off, off done vm
+ s_endpgm
END
first_exit=$(sed -n 's/.*s_cbranch_scc0 \([^ ]*\).*/\1/p' stdout | head -1)
grep -A1 -F "$first_exit:" stdout | grep -q 's_mov_b64 exec, 0' || fail "the first kill sends the message"

# sends STATUS COUNT LINE...: how many messages gfxas adds to a gfx900 shader.
sends() {
    printf '%s\n' f: '.exec_begin ps' '.exec_scratch s[96:101]' "${@:3}" 'exp mrt0 v0, v0, v0, v0 done vm' s_endpgm \
        .exec_end >f.s
    exits "$1" -S -mcpu=gfx900 f.s
    [ "$(grep -c 'ORDERED_PS_DONE.*gfxas:' stdout)" = "$2" ] || fail "not $2 messages: $(cat stdout)"
    [ "$1" = 0 ] || contains stderr 'MSG_ORDERED_PS_DONE exactly once'
}
enter='s_setreg_b32 hwreg(HW_REG_MODE, 24, 2), s8'
leave='s_sendmsg sendmsg(MSG_ORDERED_PS_DONE)'
sends 0 0 "$enter" "$leave" 'p_kill vcc'
sends 0 0 'p_if scc' "$enter" "$leave" p_endif 'p_kill vcc'
sends 0 1 'p_if scc' "$enter" p_endif 'p_kill vcc' "$leave"
sends 0 0 's_setreg_b32 hwreg(HW_REG_MODE), s8' 'p_kill vcc'
sends 0 1 's_setreg_b32 hwreg(HW_REG_MODE), s8' 'p_kill vcc' 's_add_i32 s9, src_pops_exiting_wave_id, s9'
sends 1 0 "$enter" 's_cbranch_scc0 1f' "$leave" 1: 'p_demote vcc' 's_cbranch_scc1 1f' "$leave" 1:
sends 1 0 "$enter" 's_swappc_b64 s[30:31], s[10:11]' 'p_kill vcc'

lowers "the null export ends an ordered section, at a raised priority" gfx11-generic ps <<'END'
+ s_mov_b32 s0, exec_lo
s_wait_event 0
p_kill vcc_lo
+ s_and_b32 s1, exec_lo, vcc_lo
+ s_and_not1_b32 s0, s0, s1
+ s_cbranch_scc0
+ s_and_not1_b32 exec_lo, exec_lo, s1
exp mrt0 v0, v0, v0, v0 done
s_setprio 0
s_nop 1
s_endpgm
+ s_waitcnt vmcnt(0) lgkmcnt(0)
+ s_waitcnt_vscnt null, 0x0
+ s_mov_b32 exec_lo, 0
+ s_setprio 2
+ exp mrt0 off, off, off, off done
+ s_setprio 0
+ s_nop 0
+ s_nop 0
+ s_endpgm
END

lowers "GDS reads exec late" gfx1030 kernel <<'END'
p_if vcc_lo
+ s_and_saveexec_b32 s0, vcc_lo
+ s_cbranch_execz
ds_add_u32 v1, v2 gds
p_endif
+ s_waitcnt expcnt(0)
+ s_or_b32 exec_lo, exec_lo, s0
s_endpgm
END

for write in 'lds_direct_load v8' 'lds_param_load v8, attr0.x' 'v_wmma_f32_16x16x16_f16 v[8:15], v[0:7], v[0:7], 1.0'; do
    printf 'f:\n.exec_begin func\n%s\ns_waitcnt 0\ns_setpc_b64 s[30:31]\n.exec_end\n' "$write" >f.s
    exits 0 -S -Werror -mcpu=gfx1100 f.s
    contains stdout 'scratch_store_b32 off, v8,'
    contains stdout 'scratch_load_b32 v8,'
done

exits 2 -S -mcpu=gfx900 --dump-after=nothing f.s
contains stderr 'structure, occupancy, marking'

lowers "two scalar sources are too many for a select" gfx900 kernel <<'END'
+ s_or_saveexec_b64 s[0:1], -1
p_set_inactive v2, s8, s9
+ v_mov_b32_e32 v2, s8
+ s_not_b64 exec, s[0:1]
+ v_mov_b32_e32 v2, s9
+ s_mov_b64 exec, -1
+ s_mov_b64 exec, s[0:1]
global_store_dword v0, v1, s[4:5]
s_endpgm
END

lowers "the first copy keeps out of the lanes that the second reads" gfx900 kernel <<'END'
+ s_or_saveexec_b64 s[0:1], -1
p_set_inactive v4, s8, v4
+ s_mov_b64 exec, s[0:1]
+ v_mov_b32_e32 v4, s8
+ s_not_b64 exec, s[0:1]
+ s_mov_b64 exec, -1
s_endpgm
END
