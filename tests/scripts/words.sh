#!/bin/bash
# Data amid the code counts as instructions where control enters it, and nowhere else.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

v100='.long 0x7ec80280' end='.long 0xbf810000' skip='.long 0xbf820001' may_skip='.long 0xbf840001'

# counts VGPRS LINE...: a block gets that many, and a kernel that states one draws an error if it needs more.
counts() {
    printf '%s\n' '.kernel k' '' "${@:2}" .end_kernel >k.s
    exits 0 -w -mcpu=gfx900 -S k.s
    grep -qx "[[:space:]]*.amdhsa_next_free_vgpr $1" stdout || fail "expected $1 VGPRs for: $(cat k.s)"
    sed -i '2s/^/.amdhsa_next_free_vgpr 1/' k.s
    exits $(($1 > 1)) -mcpu=gfx900 -c k.s
    [ "$1" = 1 ] || contains stderr "v$(($1 - 1)) is beyond the registers of 'k'"
}

counts 1 's_branch 1f' "table: $v100" '1: s_endpgm'
counts 1 's_branch 1f' "table: $v100" '.p2align 6' '1: s_endpgm'
counts 1 's_branch 1' "$v100" s_endpgm
counts 1 's_branch 1f' 'unused: v_mov_b32 v100, 0' '1: s_endpgm'
counts 1 "$skip" "table: $v100" s_endpgm
counts 1 "$skip" 'v_mov_b32 v100, 0' s_endpgm
counts 101 "$may_skip" 'v_mov_b32 v100, 0' s_endpgm
counts 1 "$end" 'v_mov_b32 v100, 0' s_endpgm
counts 1 '.long 0xbf820002' 's_nop 0' "$v100" "$end"
# Literals that read as branches, one of them to another.
counts 1 '.long 0xbe8000ff' '.long 0xbf820001' '.long 0xbe8000ff' "$v100" s_endpgm
counts 101 '.long 0xbe8000ff' '.long 0xbf820000' "$v100" s_endpgm
counts 1 "$end" "table: $v100"
counts 101 "$skip" "$end" "$v100" "$end"
counts 101 "$may_skip" s_endpgm 'v_mov_b32 v100, 0' s_endpgm
counts 101 "$may_skip" s_endpgm "$v100" s_endpgm
counts 101 's_branch 1f' "table: $end" "1: $v100" s_endpgm
counts 101 's_branch 2f' "1: $v100" '2: s_cbranch_scc0 1b' s_endpgm
counts 101 's_nop 0' '.p2align 6' '.fill 2, 4, 0x7ec80280' s_endpgm
counts 101 's_nop 0' '.p2alignl 4, 0x7ec80280' s_endpgm
counts 1 's_branch 1f' '.p2alignl 4, 0x7ec80280' '1: s_endpgm'
counts 1 "$end" '.p2alignl 4, 0x7ec80280'
counts 101 '.long 0xbf820000 | (1f - . - 4) / 4' s_endpgm "1: $v100" s_endpgm
# s_call_b64, and a branch into a literal.
counts 101 '.long 0xba9e0001' s_endpgm "$v100" 's_setpc_b64 s[30:31]'
counts 101 "$may_skip" '.long 0xbe8000ff' "$v100" s_endpgm

# Where a pointer leads is not known, so neither is whether data is code.
for jump in 's_setpc_b64 s[0:1]' '.long 0xbe801d00'; do
    printf '%s\n' '.kernel k' "$jump" "$v100" s_endpgm .end_kernel >k.s
    exits 1 -mcpu=gfx900 k.s
    contains stderr "k.s:3:1: error: this data may be code that a pointer leads to, so the registers of 'k' cannot"
    sed -i 's/^.long 0x7ec80280/v_mov_b32 v100, 0/' k.s
    exits 0 -w -mcpu=gfx900 -S k.s
    contains stdout '.amdhsa_next_free_vgpr 101'
done

# Random branches in words, with labels strewn among them: just what a walk from the start reaches counts.
RANDOM=9
for _ in {1..40}; do
    lines=() targets=() runs_on=() needs=() reached=() pending=(0) most=1
    for at in {0..11}; do
        target=$((RANDOM % 13)) kind=$((RANDOM % 5))
        distance=$(((target - at - 1) & 0xffff))
        case $kind in
        0) word=$((0xbf820000 | distance)) targets[at]=$target ;;
        1) word=$((0xbf840000 | distance)) targets[at]=$target runs_on[at]=1 ;;
        *) needs[at]=$((RANDOM % 200 + 9)) word=$((0x7e000280 | (needs[at] - 1) << 17)) runs_on[at]=1 ;;
        esac
        ((RANDOM % 3)) || lines+=("at$at:")
        lines+=(".long $word")
    done
    while ((${#pending[@]})); do
        at=${pending[-1]}
        unset 'pending[-1]'
        [ -z "${reached[at]:-}" ] || continue
        reached[at]=1 most=$((${needs[at]:-0} > most ? needs[at] : most))
        [ -z "${targets[at]:-}" ] || pending+=("${targets[at]}")
        [ -z "${runs_on[at]:-}" ] || pending+=($((at + 1)))
    done
    counts "$most" "${lines[@]}" s_endpgm
done
