#!/bin/bash
# Each row of the hazard table: insertion writes exactly the cure, lint misses it, and neither minds cured code.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# In hazards.txt, a line that starts with `-m` gives the options for those below it. Every other line is a
# function, with `|` between its instructions. `+` marks a cure that lint asks for too, and `?` one that only
# insertion adds. `OLD => NEW` is a word that insertion changes. `F:` and `G:` start further functions, with
# the wait at their entry.
awk '
/^#|^$/ { next }
/^-m/ { group++; print >(group ".flags"); next }
{
    printf ".type line%d,@function\nline%d:\n", NR, NR >(group ".bare.s")
    printf ".type line%d,@function\nline%d:\n", NR, NR >(group ".cured.s")
    gsub(/[FG]:/, ".type &,@function | & | s_waitcnt 0")
    gsub(/:,@/, ",@")
    gsub(/RETURN/, "s_setpc_b64 s[30:31]")
    gsub(/CALL/, "s_call_b64 s[30:31],")
    gsub(/ F/, " line" NR "f")
    gsub(/ G/, " line" NR "g")
    count = split($0 " | s_endpgm", parts, / \| /)
    for (i = 1; i <= count; i++) {
        bare = cured = parts[i]
        if (sub(/^[+?] /, "", cured))
            bare = ""
        else if (sub(/ => [^ ]*/, "", bare))
            sub(/[^ ]* => /, "", cured)
        print bare >(group ".bare.s")
        print cured >(group ".cured.s")
        if (parts[i] ~ /^\+|=>/ && !(NR in reported)) {
            reported[NR]
            print "line" NR >(group ".expected")
        }
    }
}' "$SRCDIR/tests/scripts/hazards.txt"

for file in *.flags; do
    group=${file%.flags}
    read -ra flags <"$file"
    exits 0 "${flags[@]}" -w --insert-waits -c "$group.bare.s" -o inserted.o
    exits 0 "${flags[@]}" -w --insert-waits -c "$group.cured.s" -o again.o
    exits 0 "${flags[@]}" -w -c "$group.cured.s" -o cured.o
    exits 0 "${flags[@]}" -w -c "$group.bare.s" -o bare.o
    for object in inserted again cured; do
        exits 0 dis "${flags[@]:1}" $object.o
        contains stdout s_endpgm
        sed 's, *\(//\|;\).*,,' stdout >$object.txt
    done
    diff -U8 cured.txt inserted.txt || fail "${flags[*]}: insertion gives other cures"
    diff -U8 cured.txt again.txt || fail "${flags[*]}: insertion changes cured code"

    "$GFXAS" lint "${flags[@]:1}" -ferror-limit=0 cured.o 2>&1 | grep 'hazard\]$' && fail "${flags[*]}: lint minds cured code"
    "$GFXAS" lint "${flags[@]:1}" -ferror-limit=0 bare.o 2>&1 | sed -n 's/^bare.o:\(line[0-9]*\).*hazard\]$/\1/p' | uniq >found
    touch "$group.expected"
    diff "$group.expected" found || fail "${flags[*]}: lint reports other functions"
done

# incurable PROCESSOR FAULTY CORRECTED: lint reports the line with `!`, and insertion refuses it unless it is allowed.
incurable() {
    tr '|' '\n' <<<"$2 | s_endpgm" >marked.s
    local line
    line=$(grep -n '!' marked.s | cut -d: -f1)
    tr -d '!' <marked.s >faulty.s
    exits 1 lint "-mcpu=$1" faulty.s
    grep -q "^faulty.s:$line:.*\[hazard\]" stderr || fail "lint misses line $line of $2: $(cat stderr)"
    exits 1 "-mcpu=$1" -w --insert-waits -c faulty.s
    grep -q "^faulty.s:$line:.*no wait cures that" stderr || fail "insertion misses line $line of $2: $(cat stderr)"
    sed 's,!,// gfxas: allow(hazard),' marked.s >allowed.s
    exits 0 "-mcpu=$1" --insert-waits -c allowed.s
    tr '|' '\n' <<<"$3 | s_endpgm" >corrected.s
    exits 0 lint "-mcpu=$1" corrected.s
    exits 0 "-mcpu=$1" --insert-waits -c corrected.s
}
export='exp mrt0 v0, v0, v0, v0 done' drop='s_setprio 0 | s_nop 0 | s_nop 0'
incurable gfx1150 "s_setprio 2 | $export | s_mov_b32 s0, 0 !" "s_setprio 2 | $export | $drop"
incurable gfx11-generic "s_setprio 1 | $export ! | $drop" "s_setprio 1 | s_setprio 3 | $export | $drop"
load='image_load v4, v[0:1], s[0:7] dmask:1 dim:2D' scattered='image_load v5, [v0, v2], s[0:7] dmask:1 dim:2D'
incurable gfx1010 "s_clause 1 | $load | $scattered !" "s_clause 1 | $load | ${load/v4/v6} | $scattered"
incurable gfx1010 's_inst_prefetch 1 !' 's_setprio 1'
incurable gfx1010 'scratch_load_ubyte v1, v0, off offset:-3 !' 'scratch_load_ubyte v1, v0, off offset:-4'
incurable gfx900 'scratch_load_dword v1, off, s2 offset:-4 !' 'scratch_load_dword v1, v0, off offset:-4'
incurable gfx942 'v_cvt_f32_bf8 v0, v1 !' 'v_cvt_f32_bf8 v0, v1 src0_sel:BYTE_0'

# Code that would get no waits is refused.
printf '%s\n' s_endpgm helper: 's_setpc_b64 s[30:31]' .type\ k,@function k: 's_call_b64 s[30:31], helper' s_endpgm >stray.s
exits 1 -mcpu=gfx900 --insert-waits -c stray.s
contains stderr '.type NAME,@function'
printf '%s\n' 's_setpc_b64 s[4:5]' 'v_mov_b32 v0, 0' s_endpgm >lost.s
exits 1 -mcpu=gfx900 --insert-waits -c lost.s
contains stderr 'waits cannot be inserted'

# calls COUNT CALLEE...: a kernel with a hazard across each of so many calls.
calls() {
    printf '%s\n' '.type k,@function' k: ".rept $1" 's_mov_b32 s4, exec_lo' 's_call_b64 s[30:31], f' .endr s_endpgm \
        '.type f,@function' f: 's_waitcnt 0' "${@:2}" 'v_cmpx_eq_u32 v0, v1' 's_setpc_b64 s[30:31]' >calls.s
}
# A large callee is followed, and where the search gives up it says so.
calls 200 '.rept 3000' '1: s_cbranch_scc0 1b' .endr
exits 1 lint -mcpu=gfx1010 calls.s
contains stderr '[exec-hazard]'
exits 0 -mcpu=gfx1010 --insert-waits -S calls.s
[ "$(grep -c 'may overtake' stdout)" = 200 ] || fail "not all calls are cured"
gives_up() {
    "$GFXAS" lint -mcpu=gfx1010 calls.s 2>stderr || true
    grep -q "'k' is not checked in full: .*too deep or too large.*\[not-checked\]" stderr || fail "lint is silent: $(cat stderr)"
    exits 1 -mcpu=gfx1010 --insert-waits -c calls.s
    contains stderr 'too deep or too large'
}
calls 200 '.rept 3000' 's_cbranch_scc0 1f' 'v_cmpx_eq_u32 v0, v1' s_endpgm 1: .endr
gives_up
calls 1 "$(for i in {1..300}; do printf '%s\n' "s_branch f$i" ".type f$i,@function" "f$i:"; done)"
gives_up

# Counts of instructions and bytes still mean what they meant.
listed() {
    printf '%s\n' "${@:2}" s_endpgm >counts.s
    exits 0 "-mcpu=$1" -w --insert-waits -S counts.s
    sed -nE 's/ *;.*//; s/^\s+([a-z].*)/\1;/p' stdout | tr '\n' ' ' >code
}
listed gfx1200 'v_mov_b32 v0, s4' 's_getpc_b64 s[4:5]' 's_sext_i32_i16 s5, s5' 's_add_co_u32 s4, s4, f@rel32@lo+8' \
    's_add_co_ci_u32 s5, s5, f@rel32@hi+16'
contains code 's_getpc_b64 s[4:5]; s_wait_alu depctr_sa_sdst(0); s_sext_i32_i16 s5, s5; s_add_co_u32 s4, s4, f@rel32@lo+12;'
contains code 's_wait_alu depctr_sa_sdst(0); s_add_co_ci_u32 s5, s5, f@rel32@hi+24;'
listed gfx1200 'v_mov_b32 v0, s8' 's_mov_b32 s8, 0' 's_getpc_b64 s[4:5]' 's_add_co_u32 s4, s4, s8'
contains code 's_mov_b32 s8, 0; s_wait_alu depctr_sa_sdst(0); s_getpc_b64 s[4:5]; s_add_co_u32'
listed gfx1100 'v_rcp_f32 v0, v1' 's_delay_alu instid0(TRANS32_DEP_1)' 'v_mov_b32 v2, v0'
contains code 'v_rcp_f32_e32 v0, v1; s_waitcnt_depctr 0xfff; s_delay_alu instid0(TRANS32_DEP_1); v_mov_b32_e32 v2, v0;'
printf '%s\n' 's_cbranch_scc0 3' 'v_mov_b32 v1, 0' 'v_mov_b32_dpp v2, v1 row_shr:1' s_endpgm >numeric.s
exits 0 -mcpu=gfx900 --insert-waits -c numeric.s
exits 0 dis numeric.o
grep -A1 '^[.L].*:' stdout | grep -q s_endpgm || fail "the branch no longer leads to s_endpgm: $(cat stdout)"

# Where gfxas counts the VGPRs, gfx90a's long shifts find one after their count.
printf '%s\n' '.kernel k' 'v_mov_b32 v7, 1' 'v_lshlrev_b64 v[2:3], v7, 1' s_endpgm .end_kernel >shift.s
exits 0 -mcpu=gfx90a --lint -Werror -S shift.s
contains stdout '.amdhsa_next_free_vgpr 9'
exits 0 -mcpu=gfx942 --lint -Werror -S shift.s
contains stdout '.amdhsa_next_free_vgpr 8'
