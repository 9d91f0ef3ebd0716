#!/bin/bash
# `gfxas lint --annotate` gives the mode, depth and exec that each line's `//=` comment states.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# has_row TEXT: the start of a line of `stdout`, but for its spacing.
has_row() {
    sed 's/^ */|/' stdout | tr -s ' ' | grep -qF -- "|$1" || fail "no row '$1': $(cat stdout)"
}

# Reads a source. Its object must give the same modes and depths.
annotates() {
    cat >case.s
    "$GFXAS" lint --annotate -mcpu=gfx900 case.s >stdout || fail "findings in $(cat stdout)"
    while read -r row; do
        has_row "$row "
    done < <(grep -n '//=' case.s | sed 's|:.*//=||')
    awk '$2 ~ /^(Exact|WQM|WWM)$/ { print $2, $3 }' stdout >from_source
    exits 0 -c -mcpu=gfx900 case.s -o case.o
    exits 0 lint --annotate case.o
    awk '$2 ~ /^(Exact|WQM|WWM)$/ { print $2, $3 }' stdout >from_object
    same from_source from_object
}

# An else arm, with merged endifs inside it.
annotates <<'EOF'
    v_cmp_lt_u32 vcc, 1, v0             //= Exact 0 live
    s_and_saveexec_b64 s[4:5], vcc      //= Exact 0 live
    s_xor_b64 s[4:5], exec, s[4:5]
    s_cbranch_execz 1f
    v_mov_b32 v1, 1                     //= Exact 1 live & compare at line 1
1:  s_andn2_saveexec_b64 s[4:5], s[4:5]
    v_cmp_lt_u32 vcc, 2, v2             //= Exact 1 live & not compare at line 1
    s_and_saveexec_b64 s[6:7], vcc
    v_cmp_lt_u32 vcc, 3, v3             //= Exact 2 live & ... & compare at line 7
    s_and_b64 exec, exec, vcc
    v_mov_b32 v1, 2                     //= Exact 3 live & ... & compare at line 9
    s_or_b64 exec, exec, s[6:7]
    v_mov_b32 v2, 3                     //= Exact 1 live & not compare at line 1
    s_or_b64 exec, exec, s[4:5]
    s_endpgm                            //= Exact 0 live
EOF
has_row '0xc Exact 1 live & compare at 0x0 '

# Logic with one source.
annotates <<'EOF'
    v_cmp_lt_u32 vcc, 1, v0
    s_not_b64 s[2:3], vcc
    s_and_saveexec_b64 s[4:5], s[2:3]
    v_mov_b32 v1, 0                     //= Exact 1 live & not compare at line 1
    s_or_b64 exec, exec, s[4:5]
    s_endpgm                            //= Exact 0 live
EOF

# Restores that assign, and a mask that travels through VGPR lanes.
annotates <<'EOF'
    s_mov_b64 s[4:5], exec
    v_cmpx_lt_u32 vcc, 1, v0
    v_mov_b32 v1, 1                     //= Exact 1 live & compare at line 2
    s_andn2_b64 exec, s[4:5], exec
    v_writelane_b32 v9, s4, 0           //= Exact 1 live & not compare at line 2
    v_writelane_b32 v9, s5, 1
    v_readlane_b32 s8, v9, 0
    v_readlane_b32 s9, v9, 1
    s_mov_b64 exec, s[8:9]
    v_mov_b32 v1, 1                     //= Exact 0 live
    s_mov_b64 exec, -1
    s_endpgm                            //= Exact 0 all lanes
EOF

# A waterfall in a loop with a break mask, then a uniform loop, which is no level.
annotates <<'EOF'
    s_mov_b64 s[4:5], 0                 //= Exact 0 live
1:  s_mov_b64 s[6:7], exec              //= Exact 1 lanes still in the loop
2:  v_readfirstlane_b32 s0, v0          //= Exact 2 lanes still in the loop
    v_cmp_eq_u32 vcc, s0, v0
    s_and_saveexec_b64 s[8:9], vcc
    v_mov_b32 v1, s0                    //= Exact 3 lanes still in the loop & compare at line 4
    s_xor_b64 exec, exec, s[8:9]
    s_cbranch_execnz 2b                 //= Exact 2 lanes still in the loop
    s_mov_b64 exec, s[6:7]
    v_cmp_lt_u32 vcc, 1, v1             //= Exact 1 lanes still in the loop
    s_or_b64 s[4:5], vcc, s[4:5]
    s_andn2_b64 exec, exec, s[4:5]
    s_cbranch_execnz 1b                 //= Exact 1 lanes still in the loop
    s_or_b64 exec, exec, s[4:5]
3:  v_cmp_lt_u32 vcc, 1, v1             //= Exact 0 live
    s_and_saveexec_b64 s[4:5], vcc
    s_sub_u32 s1, s1, 1                 //= Exact 1 live & compare at line 15
    s_or_b64 exec, exec, s[4:5]
    s_cmp_eq_u32 s1, 0
    s_cbranch_scc0 3b
    s_endpgm                            //= Exact 0 live
EOF

# A loop that leaves on SCC.
annotates <<'EOF'
    s_mov_b64 s[4:5], exec
1:  s_mov_b64 s[6:7], exec              //= Exact 1 lanes still in the loop
    v_cmpx_ge_u32 vcc, s0, v1
    s_andn2_b64 s[6:7], s[6:7], exec    //= Exact 2 lanes still in the loop & compare at line 3
    s_cbranch_scc0 2f
    s_mov_b64 exec, s[6:7]
    v_add_u32 v1, 1, v1                 //= Exact 1 lanes still in the loop
    s_branch 1b
2:  s_mov_b64 exec, s[4:5]
    s_endpgm                            //= Exact 0 live
EOF

# Mode switches and kills are no levels.
annotates <<'EOF'
    s_mov_b64 s[20:21], exec            //= Exact 0 live
    s_wqm_b64 exec, exec
    v_cmp_lt_f32 vcc, 0, v0             //= WQM 0 quads
    s_and_saveexec_b64 s[4:5], vcc
    s_and_saveexec_b64 s[6:7], s[20:21] //= WQM 1 quads & compare at line 3
    global_store_dword v[2:3], v0, off  //= Exact 1 live & compare at line 3
    s_mov_b64 exec, s[6:7]
    s_or_saveexec_b64 s[6:7], -1        //= WQM 1 quads & compare at line 3
    v_mov_b32 v9, 0                     //= WWM 1 all lanes
    s_mov_b64 exec, s[6:7]
    s_or_b64 exec, exec, s[4:5]         //= WQM 1 quads & compare at line 3
    s_and_b64 exec, exec, s[20:21]      //= WQM 0 quads
    v_cmp_lt_f32 vcc, 0, v1
    s_andn2_b64 s[4:5], exec, vcc
    s_andn2_b64 s[20:21], s[20:21], s[4:5]
    s_cbranch_scc0 1f
    s_and_b64 exec, exec, vcc
    exp mrt0 v0, v0, v0, v0 done vm     //= Exact 0 live
    s_endpgm
1:  s_mov_b64 exec, 0
    exp null off, off, off, off done vm //= Exact 0 no lanes
    s_endpgm
EOF

# A shader with every mode, a branch and a loop.
exits 0 lint --annotate -mcpu=gfx900 "$SRCDIR/docs/shade.s"
has_row '21 Exact 1 lanes still in the loop s_andn2_b64 exec, exec, s[22:23]'
has_row '28 WWM 0 all lanes s_mov_b64 exec, s[22:23]'
has_row '29 Exact 0 live exp mrt0 v4, v4, v4, v5 done vm'

# Nothing is claimed about a function that was not analysed.
printf 's_cbranch_scc0 100\ns_endpgm\n' >lost.s
"$GFXAS" lint --annotate -mcpu=gfx900 lost.s >stdout
has_row '2 - - not known s_endpgm'

# Each wait tells what it ends.
annotates <<'EOF'
    global_load_dword v1, v0, s[0:1]
    global_load_dwordx2 v[2:3], v0, s[0:1]
    global_store_dword v0, v0, s[0:1]
    s_waitcnt vmcnt(1)                  //= Exact 0 live s_waitcnt vmcnt(1) // ends v1 from line 1, v[2:3] from line
    s_waitcnt lgkmcnt(0)                //= Exact 0 live s_waitcnt lgkmcnt(0) // ends no
    s_waitcnt vmcnt(0)                  //= Exact 0 live s_waitcnt vmcnt(0) // ends the store from line
    s_endpgm
EOF
