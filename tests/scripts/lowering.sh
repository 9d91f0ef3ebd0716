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
+ s_waitcnt vmcnt(0)
+ s_cbranch_execnz
+ s_mov_b32 exec_lo, s0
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

exits 2 -S -mcpu=gfx900 --dump-after=nothing f.s
contains stderr 'structure, occupancy, marking'
