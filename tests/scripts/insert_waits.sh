#!/bin/bash
# --insert-waits and .insert_waits write the latest, loosest waits for the memory counters.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# listed FILE OPTION...: the instructions and labels of its listing, with `+ ` before those that gfxas added.
listed() {
    exits 0 -S -Werror "$@"
    sed -nE 's/^\t(.*) ; gfxas:.*/+ \1/p; t; s/^\t([a-z])/\1/p; t; /^\.L[a-z]*:/p' stdout | sed 's/_e32//'
}

# inserts NAME PROCESSOR: the lines that start with `+` are what gfxas adds. With them it adds nothing.
inserts() {
    cat >both.txt
    grep -v '^+' both.txt >bare.s
    diff both.txt <(listed bare.s "-mcpu=$2" --insert-waits) || fail "$1"
    sed 's/^+ //' both.txt >full.s
    diff full.s <(listed full.s "-mcpu=$2" --insert-waits) || fail "$1, again"
    exits 0 lint "-mcpu=$2" full.s
}

inserts "each use has its own count" gfx942:xnack- <<'END'
s_load_dwordx2 s[4:5], s[0:1], 0x0
+ s_waitcnt lgkmcnt(0)
global_load_dword v1, v0, s[4:5]
global_load_dword v2, v0, s[4:5]
global_store_dword v0, v0, s[4:5]
ds_read_b32 v3, v0
ds_read_b32 v4, v0
+ s_waitcnt vmcnt(2)
v_add_f32 v5, v1, v1
+ s_waitcnt vmcnt(1) lgkmcnt(1)
v_add_f32 v5, v2, v3
s_endpgm
END
exits 0 -S -mcpu=gfx942:xnack- --insert-waits bare.s
contains stdout 's_waitcnt vmcnt(2) ; gfxas: wait for the load of v1'

inserts "loads stay in flight round a loop" gfx1030 <<'END'
global_load_dword v1, v0, s[4:5]
.Lagain:
global_load_dword v2, v0, s[4:5]
+ s_waitcnt vmcnt(1)
v_add_f32 v5, v1, v5
global_load_dword v1, v0, s[4:5]
global_store_dword v0, v5, s[4:5]
+ s_waitcnt vmcnt(1)
v_add_f32 v5, v2, v5
s_cbranch_scc1 .Lagain
s_endpgm
END

inserts "a wait for the way round serves the blocks after it" gfx1030 <<'END'
global_load_dword v2, v0, s[4:5]
.Lagain:
+ s_waitcnt vmcnt(0)
v_add_f32 v5, v1, v5
s_cbranch_vccz .Lskip
v_add_f32 v5, v2, v5
.Lskip:
global_load_dword v1, v0, s[4:5]
s_cbranch_scc1 .Lagain
s_endpgm
END

inserts "other lanes are not relied on" gfx900 <<'END'
global_load_dword v1, v0, s[4:5]
s_not_b64 exec, exec
+ s_waitcnt vmcnt(0)
v_mov_b32 v1, 0
s_endpgm
END

inserts "a callable function" gfx1200 <<'END'
+ s_wait_loadcnt_dscnt 0x0
+ s_wait_expcnt 0x0
+ s_wait_samplecnt 0x0
+ s_wait_bvhcnt 0x0
+ s_wait_kmcnt 0x0
global_load_b32 v2, v[0:1], off
+ s_wait_loadcnt 0x0
global_load_b32 v2, v[0:1], off
global_store_b32 v[0:1], v3, off
ds_store_b32 v0, v1
+ s_wait_loadcnt_dscnt 0x0
s_setpc_b64 s[30:31]
END

inserts "a barrier, and only the first load to LDS" gfx90a <<'END'
buffer_load_dword v0, s[0:3], 0 offen lds
+ s_waitcnt vmcnt(0)
ds_read_b32 v1, v0
buffer_load_dword v0, s[0:3], 0 offen lds
ds_read_b32 v2, v0
ds_write_b32 v0, v0
+ s_waitcnt lgkmcnt(0)
s_barrier
ds_read_b32 v3, v0
s_endpgm
END

inserts "an export holds its VGPRs and exec" gfx1030 <<'END'
exp param0 v0, v0, v0, v0
exp param1 v1, v1, v1, v1
+ s_waitcnt expcnt(1)
v_mov_b32 v0, 0
+ s_waitcnt expcnt(0)
s_mov_b32 exec_lo, -1
s_endpgm
END

inserts "m0 may lead to any later register" gfx1030 <<'END'
global_load_dword v9, v0, s[4:5]
global_load_dword v1, v0, s[4:5]
+ s_waitcnt vmcnt(1)
v_movrels_b32 v3, v4
s_endpgm
END

inserts "a wait goes before a clause" gfx1100 <<'END'
global_load_b32 v1, v0, s[4:5]
global_load_b32 v2, v0, s[4:5]
+ s_waitcnt vmcnt(1)
s_clause 0x1
global_load_b32 v3, v0, s[4:5]
global_load_b32 v4, v1, s[4:5]
s_endpgm
END

printf '%s\n' 'lds_param_load v1, attr0.x wait_vdst:0' 'lds_param_load v2, attr0.y wait_vdst:0' \
    'v_interp_p10_f32 v3, v1, v0, v1 wait_exp:7' s_endpgm >field.s
listed field.s -mcpu=gfx1100 --insert-waits >code
contains code 'v_interp_p10_f32 v3, v1, v0, v1 wait_exp:1'
lacks code +

# The directive is for the functions after it.
body=('global_load_b32 v1, v0, s[0:1]' 'v_mov_b32 v2, v1' s_endpgm)
printf '%s\n' .type\ {f,g},@function f: "${body[@]}" .insert_waits g: "${body[@]}" >two.s
[ "$(listed two.s -mcpu=gfx1100 | grep -n +)" = '5:+ s_waitcnt vmcnt(0)' ] || fail "$(cat stdout)"
lacks stdout insert_waits
printf '%s\n' f: .insert_waits "${body[@]}" >late.s
exits 1 -mcpu=gfx1100 -S late.s
contains stderr "move it above the function's label"

# Nothing tells that a function which only makes a tail call is callable, so it may say so.
printf '%s\n' 'v_mov_b32 v0, v1' 's_setpc_b64 s[4:5]' >tail.s
entry='+ s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)'
listed tail.s -mcpu=gfx900 --insert-waits --stage=func >code
contains code "$entry"
sed -i '1s,$, // gfxas: stage(func),' tail.s
listed tail.s -mcpu=gfx900 --insert-waits >code
contains code "$entry"

# Random code ends up safe, and then stays as it is.
RANDOM=12
for function in {1..60}; do
    printf '.type f%s,@function\nf%s:\n' "$function" "$function"
    for line in {0..23}; do
        a=$((RANDOM % 6)) b=$((RANDOM % 6))
        choices=("global_load_dword v$a, v$b, s[0:1]" "global_store_dword v$a, v$b, s[0:1]" "ds_read_b32 v$a, v$b"
            "ds_write_b32 v$a, v$b" "s_load_dword s1$a, s[0:1], 0" "v_add_f32 v$a, s1$b, v$b" s_barrier
            "flat_load_dword v$a, v[8:9]" "s_waitcnt vmcnt($a)" "s_cbranch_scc1 .L${function}_$((RANDOM % 24))")
        echo ".L${function}_$line: ${choices[RANDOM % ${#choices[@]}]}"
    done
    echo s_endpgm
done >random.s
for processor in gfx900 gfx1030; do
    exits 0 -S -mcpu=$processor --insert-waits random.s -o safe.s
    exits 0 lint -mcpu=$processor -Wno-endless-loop safe.s
    exits 0 -S -mcpu=$processor --insert-waits safe.s
    lacks stdout 'gfxas: wait for'
done
