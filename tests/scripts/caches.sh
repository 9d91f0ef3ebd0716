#!/bin/bash
# What only large sources meet: remembered register ranges, and text that has left memory.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# Each line comes twice, so that the second may be recalled; the result must be that of a short source.
cat >body.s <<'END'
.macro twice line:vararg
\line
\line // again
.endm
.irp base, 4, 8
.set a, \base
.set v1, \base + 1
.set "q", \base + 2
.set late, 2 * a
twice v_mov_b32 v[a+1], v[a + 2]
twice v_add_f64 v[a:a+1], -v[a:a+1], s[a:a+1] clamp
twice v_mov_b32 v[v1], v[max(a, 6)]
twice v_mov_b32 v["q"], v[a+a+a-a-a+late]
twice v_mov_b32 v[1 /* ] */ + a], v[[a]]
twice s_load_b32 s[a], s[a:a+1] ; with, a remark
twice v_cvt_f16_f32_e32 v[a].h, v[a]
.endr
END
printf '.rept 600\ns_nop 0\n.endr\n.include "body.s"\n' >long.s
exits 0 -mcpu=gfx1100 -mattr=+real-true16 -show-encoding body.s
mv stdout expected
contains expected 'v_mov_b32_e32 v9, v10'
exits 0 -mcpu=gfx1100 -mattr=+real-true16 -show-encoding long.s
grep -v s_nop stdout >got
same got expected

printf '.rept 600\ns_nop 0\n.endr\nv_mov_b32 v[1<<64], 0\nv_mov_b32 v[1<<64], 0\n' >warns.s
exits 0 -mcpu=gfx1100 -c warns.s
[ "$(grep -c shift-count stderr)" = 2 ] || fail "a repeated range lost its warning"

# A macro and a message still find their text after 6 MB.
{
    printf '.macro early\ns_nop 3\n.endm\ns_branch nowhere + 1 - elsewhere\n'
    seq 100000 | sed 's|.*|s_movk_i32 s0, & % 999 // a remark that makes the file large quickly|'
    echo early
} >large.s
exits 1 -mcpu=gfx1100 -c large.s
contains stderr 'large.s:4:'
contains stderr 's_branch nowhere + 1 - elsewhere'
sed -i 4d large.s
exits 0 -mcpu=gfx1100 -c large.s -o file.o
sed 's/$/\r/' large.s >dos.s
exits 0 -mcpu=gfx1100 -c dos.s -o dos.o
same file.o dos.o
