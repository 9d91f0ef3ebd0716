#!/bin/bash
# In a managed function that lint gives up on, a write to lanes that may be off and needed is an error.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# Twenty pairs of masks, joined in the order that makes their sets largest.
tangle() {
    for i in $(seq 0 39); do echo "v_cmp_eq_u32 s[$((8 + 2 * i)):$((9 + 2 * i))], $i, v$((50 + i))"; done
    for i in $(seq 8 2 46); do
        echo "s_and_b64 s[4:5], s[$i:$((i + 1))], s[$((i + 40)):$((i + 41))]"
        echo 's_or_b64 s[6:7], s[6:7], s[4:5]'
    done
    echo 's_and_b64 s[6:7], s[6:7], exec'
    printf '%s\n' 'p_if s[6:7]' 'v_mov_b32 v2, 0' p_endif
    for i in $(seq 8 2 86); do printf '%s\n' "p_if s[$i:$((i + 1))]" 'v_mov_b32 v2, 0' p_endif; done
}

# builds STATUS LINE...: a kernel with these lines, whose masks lint cannot follow.
builds() {
    printf '%s\n' k: '.exec_begin kernel' '.exec_scratch s[90:99]' '.wwm_vgpr %t' "${@:2}" "$(tangle)" s_endpgm \
        .exec_end >k.s
    exits "$1" -mcpu=gfx90a -w -fpermissive -c k.s -o k.o
    [ "$1" = 0 ] || contains stderr 'cannot tell whether they are needed'
}

product='v_mfma_f32_4x4x1f32 a[0:3], v0, v0, 0'
builds 1 'p_if vcc' "$product" p_endif
contains stderr 'k.s:6:'
contains stderr 'too entangled'
builds 1 p_loop 'p_break vcc' "$product" p_endloop
builds 1 'p_if vcc' p_else 'p_if scc' "$product" p_endif p_endif
builds 1 'p_if vcc' 'p_set_inactive v40, v0, 0' 'p_wwm v0, v40' p_endif
builds 1 'p_if vcc' 'v_writelane_b32 v40, s0, 3' p_endif
builds 1 's_and_saveexec_b64 s[0:1], vcc' "$product" 's_mov_b64 exec, s[0:1]'
builds 1 's_or_saveexec_b64 s[0:1], -1' 'v_mov_b32 v40, 0' 's_mov_b64 exec, s[0:1]'

builds 0 'p_if vcc' "$product // gfxas: allow(wwm-clobber)" p_endif
builds 0 'p_if vcc' 'p_set_inactive %t, v0, 0' 'p_wwm v0, %t' p_endif
builds 0 'p_if scc' "$product" p_endif
builds 0 'p_if vcc' 'v_mov_b32 v1, 0' p_endif "$product"

# A fault in exec is only a warning, but it keeps the lanes from being followed too.
printf '%s\n' k: '.exec_begin kernel' 's_and_saveexec_b64 s[0:1], vcc' 's_mov_b32 s0, 0' "$product" \
    's_or_b64 exec, exec, s[0:1]' 'v_mov_b32 v1, 0' s_endpgm .exec_end >k.s
exits 1 -mcpu=gfx90a -c k.s -o k.o
contains stderr 'cannot tell whether they are needed'
