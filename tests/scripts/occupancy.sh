#!/bin/bash
# The waves that a SIMD holds, as `gfxas info` gives them for a source and for its code object. The counts are llc's.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# expect PROCESSOR VGPRS SGPRS LDS GROUP_SIZE TEXT
expect() {
    printf '.kernel k\n.group_size %s\n.lds tile, %s\nv_mov_b32 v%s, 0\ns_mov_b32 s%s, 0\ns_endpgm\n.end_kernel\n' \
        "$5" "$4" $(($2 - 1)) $(($3 - 1)) >k.s
    exits 0 -mcpu="$1" k.s
    for file in k.s k.hsaco; do
        exits 0 info -mcpu="$1" $file
        grep -qxF "waves per SIMD of k: $6" stdout || fail "$* in $file: $(grep waves stdout)"
    done
}

expect gfx900 24 8 4 256 '10, the most that the processor runs'
expect gfx900 41 8 4 256 '5, limited by VGPRs; 1 VGPR fewer would raise it'
expect gfx802 8 8 4 256 '8, limited by SGPRs'
expect gfx90a 101 8 4 256 '4, limited by VGPRs; 5 VGPRs fewer would raise it'
expect gfx900 8 8 4 1024 '8, limited by the work-group size'
expect gfx900 8 8 20000 256 '3, limited by LDS'
expect gfx900 80 8 20000 256 '3, limited by VGPRs and LDS'
expect gfx1030 168 8 4 256 '5, limited by VGPRs; 8 VGPRs fewer would raise it'
expect gfx1100 168 8 4 256 '9, limited by VGPRs; 24 VGPRs fewer would raise it'
exits 0 info --format=json k.hsaco
contains stdout '"waves_per_simd": 9'
contains stdout '"fewer_vgprs": 24'

echo s_nosuch >bad.s
exits 1 info -mcpu=gfx900 bad.s
[ ! -s stdout ] || fail "a faulty source was described"
