#!/bin/bash
# What only large sources meet: remembered lines and operands, and text that has left memory.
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
printf '.rept 4200\ns_nop 0\n.endr\n.include "body.s"\n' >long.s
exits 0 -mcpu=gfx1100 -mattr=+real-true16 -show-encoding body.s
mv stdout expected
contains expected 'v_mov_b32_e32 v9, v10'
exits 0 -mcpu=gfx1100 -mattr=+real-true16 -show-encoding long.s
grep -v s_nop stdout >got
same got expected

printf '.rept 4200\ns_nop 0\n.endr\nv_mov_b32 v[1<<64], 0\nv_mov_b32 v[1<<64], 0\n' >warns.s
exits 0 -mcpu=gfx1100 -c warns.s
[ "$(grep -c shift-count stderr)" = 2 ] || fail "a repeated range lost its warning"

# Every pair of these meets in lines that differ, after both have been seen whole. Many such lines are wrong.
cat >pieces.txt <<'END'
v1
v[a + 1]
-|v2|
|v2| clamp
a
a |
a -1
- a
a*2
~a
!vcc_lo
v
[v1]
v1;x
v1//x
v1 /* x y */
"a b"
' '
vmcnt(1)
vmcnt(a) |
vmcnt(a)&
lgkmcnt(a)
offset:a
offset: a
op_sel:[a,0]
op_sel:[a, 9]
mul:2
1.0*2
1<<64
later
END
awk '{ piece[NR] = $0 } END {
    split("v_add_f32_e64 v0,:v_pk_add_f16 v0, v1,:s_waitcnt:ds_load_b32 v0,", heads, ":")
    for (a = 1; a <= 2; a++) {
        print ".set a, " a "\n.set v, 2\n.set v1, 5\n.set \"a b\", 3"
        for (h = 1; h <= 4; h++) for (i = 1; i <= NR; i++) for (j = 1; j <= NR; j++)
            print heads[h], "/**/" piece[i] ", /**/" piece[j] "\n" heads[h], "/**/" piece[i], piece[j]
    }
}' pieces.txt >parsed.s
# An operand that holds a comment is not remembered.
compare_with_recalled() {
    sed 's|/\*\*/|    |g' parsed.s >recalled.s
    for source in recalled parsed; do
        exits "$1" -mcpu=gfx1100 -ferror-limit=0 -show-encoding $source.s
        { cat stdout && sed -n "s/^$source\.s://p" stderr; } >$source.txt
    done
    same recalled.txt parsed.txt
}
compare_with_recalled 1
sed -n 's/^\([0-9]*\):[0-9]*: error.*/\1d/p' parsed.txt >wrong.sed
sed -i -f wrong.sed -e /later/d parsed.s
compare_with_recalled 0
contains recalled.txt 'ds_load_b32 v0, v3 offset:2'

# A symbol may keep its value and change its meaning: here from a bit pattern to a number.
{
    printf '.rept 300\ns_nop 0\n.endr\n'
    printf '.set high, %s\ns_movk_i32 s0, high\n' 0x8000 32768
} >meanings.s
exits 1 -mcpu=gfx1100 -c meanings.s
contains stderr 'meanings.s:5:16: warning: s_movk_i32 sign-extends'
contains stderr 'meanings.s:7:16: error: s_movk_i32 sign-extends'

# A line is recorded when it comes again, and played back from the third time. Three rounds stay below the number of
# statements at which that starts, so both ways must give the same listing and messages.
cat >rounds.s <<'END'
.macro pick value, other=7
 .if \value == 1
  s_mov_b32 s[i], \value
 .elseif \value & 2
  s_mov_b32 s1, -(\other + i) % 5
 .else
  v_add_f32 v[i + 1], -v[i], |s[2 * i]| mul:2
 .endif
.endm
.macro counted
 s_movk_i32 s0, \@ + \+
.endm
i = 0
.rept 5
 pick i
 pick i, other=i
 counted
 .altmacro
 pick %i, <3>
 .noaltmacro
 s_waitcnt vmcnt(i) & lgkmcnt(~i & 3)
 v_pk_add_f16 v0, v1, v2 op_sel:[i & 1, !i]
 s_mov_b32 s0, 1 << (i * 64)
 .long i, . - 1f
1: s_branch 1b
 s_sleep 1
 .if i == 2
  .purgem pick
  .macro pick value, other
   s_nop \value
  .endm
  .macro s_sleep time
   s_nop \time
  .endm
 .endif
 i = i + 1
.endr
END
printf '.rept 4200\nunused = 0\n.endr\n.include "rounds.s"\n' >late.s
printf '.rept 1\nunused = 0\n.endr\n.include "rounds.s"\n' >early.s
for source in early late; do
    exits 0 -mcpu=gfx1100 -S $source.s -o $source.txt
    sed "s/$source\.s/main.s/" stderr >$source.messages
done
same early.txt late.txt
same early.messages late.messages
contains late.txt 'v_add_f32_e64 v1, -v0, |s0| mul:2'
contains late.messages shift-count

# An instruction's bits are recalled only while its symbols hold, also where it changes one itself.
cat >symbols.s <<'END'
.set a, 1
.set b, a + later
.set later, 2
s_mov_b32 s[a], b
s_mov_b32 s[a], b
.set a, 2
s_mov_b32 s[a], b
.set b, 7
s_mov_b32 s[a], b
v_add_nc_u32 v0, .amdgcn.next_free_vgpr, v20
v_add_nc_u32 v0, .amdgcn.next_free_vgpr, v20
s_mov_b32 s0, .amdgcn.next_free_vgpr
v_mov_b32 v30, 0
s_mov_b32 s0, .amdgcn.next_free_vgpr
v_mov_b32 v[.amdgcn.next_free_vgpr], 1
v_mov_b32 v[.amdgcn.next_free_vgpr], 2
.set .amdgcn.next_free_vgpr, 0
v_mov_b32 v30, 1
s_mov_b32 s1, .amdgcn.next_free_vgpr
END
printf '.rept 4200\ns_nop 0\n.endr\n.include "symbols.s"\n' >long.s
exits 0 -mcpu=gfx1100 -show-encoding symbols.s
mv stdout expected
contains expected 'v_add_nc_u32_e32 v0, 21, v20'
contains expected 'v_mov_b32_e32 v32, 2'
contains expected 's_mov_b32 s1, 31'
exits 0 -mcpu=gfx1100 -show-encoding long.s
grep -v s_nop stdout >got
same got expected

# More lines than the cache holds, short and long, each often enough that it does not rest.
for padding in 0 300 1100; do
    seq $((30000 / (1 + padding / 100))) |
        awk -v padding=$padding '{ for (i = 0; i < 2; i++) printf "s_mov_b32 s0, %" padding + 1 "d\n", $1 + 64 }' >many.s
    exits 0 -mcpu=gfx1100 -c many.s -o many.o
    awk '{ print ".long 0xbe8000ff,", $3 }' many.s >words.s
    exits 0 -mcpu=gfx1100 -c words.s -o words.o
    same many.o words.o
done

# An error in a line that is played back is reported at its place, and takes no other line with it.
printf '.rept 4200\nunused = 0\n.endr\ni = 253\n.rept 4\n v_mov_b32 v0, v[i]\n i = i + 1\n.endr\n' >beyond.s
printf 'v_mov_b32 v0 ), v1\nv_mov_b32 v0, v256\n' >>beyond.s
exits 1 -mcpu=gfx1100 -c beyond.s
contains stderr 'beyond.s:6:16: error: vector registers run'
contains stderr 'beyond.s:10:15: error: vector registers run'

# Of a line that starts like the data before it, only a plain number is read so.
printf '.data\n.byte 1\n.byte 0x1f ; a\n  .byte 010\n.byte 2\n.byte 3+4\n.byte 5\n.byte 6u\n.byte 0\n.byte 0b11\n' >like.s
printf '.data\n.byte 1, 31, 8, 2, 7, 5, 6, 0, 3\n' >plain.s
exits 0 -mcpu=gfx1100 -c like.s -o like.o
exits 0 -mcpu=gfx1100 -c plain.s -o plain.o
same like.o plain.o
printf '.byte 1\n.byte 256\n.byte(1)\n.byte1\n.quad 1\n.quad 0x10000000000000000\n' >unlike.s
exits 1 -mcpu=gfx1100 -c unlike.s
contains stderr 'unlike.s:2:7: error: 256 does not fit'
contains stderr 'unlike.s:4:1: error: unknown directive'
contains stderr 'unlike.s:6:7: error: this number does not fit'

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
