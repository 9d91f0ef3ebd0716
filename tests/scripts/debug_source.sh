#!/bin/bash
# -g: each instruction leads back to its line, however the file was linked.
# shellcheck source=tests/scripts/link.bash
. "$SRCDIR/tests/scripts/link.bash"
need llvm-mc-22 llvm-dwarfdump-22 llvm-objdump-22 llvm-readelf-22 ld.lld-22

# nop_lines FILE: `N FILE:LINE` for each `s_nop N`, as llvm-objdump sees it.
nop_lines() {
    llvm-objdump-22 -d -l "$1" |
        awk '/^; .*:[0-9]+$/ { place = $0; sub(/.*\//, "", place) } $1 == "s_nop" { print $2, place }' | sort -n
}

# has_lines FILE EXPECTED
has_lines() {
    llvm-dwarfdump-22 --verify "$1" >verified || fail "$1: $(cat verified)"
    diff <(nop_lines "$1") "$2" || fail "$1 has the wrong lines"
}

mkdir include
cat >'include/odd "name.inc' <<'END'
s_nop 2
.macro inner
  s_nop 3
.endm
END
cat >a.s <<'END'
.macro outer
  inner
.endm
first: s_nop 1
.include "include/odd \"name.inc"
outer
.rept 2
  s_nop 4
.endr
.section .text.second,"ax"
.byte 1, 2, 3, 4
second: s_nop 5
.data
.long 7
END
cat >a.lines <<'END'
1 a.s:4
2 odd "name.inc:1
3 a.s:6
4 a.s:7
4 a.s:7
5 a.s:12
END
printf '\r\n\r\nthird: s_nop 6\r\n' >b.s
printf 'fourth: s_nop 7\n' >c.s
printf '6 b.s:3\n7 c.s:1\n' | cat a.lines - >all.lines
llvm_object c -g -dwarf-version=5

for version in 2 3 4 5; do
    exits 0 -mcpu=gfx900 -gdwarf-$version -c a.s -o a.o
    has_lines a.o a.lines
    llvm-dwarfdump-22 --debug-info a.o >unit
    contains unit "version = 0x000$version"
    exits 0 -mcpu=gfx900 -gdwarf-$version -c b.s -o b.o
    ld.lld-22 -shared a.o b.o c.o -o lld.hsaco
    has_lines lld.hsaco all.lines
    exits 0 -mcpu=gfx900 -gdwarf-$version a.s b.s c.o -o all.hsaco
    has_lines all.hsaco all.lines
done

# The source is found from another directory.
(cd include && llvm-objdump-22 -S ../all.hsaco) >mixed
contains mixed '; third: s_nop 6'

# Outside HSA, addends are kept in the fields.
exits 0 -triple=amdgcn--amdpal -mcpu=gfx900 -g a.s -o pal.elf
has_lines pal.elf a.lines

# What a line marker of the C preprocessor says counts.
printf '# 1 "k.S"\ns_nop 1\n# 40 "dir/k.h" 1\n\ns_nop 2\n# a comment\n# 3 "k.S" 2\ns_nop 3\n' >cpp.s
printf '1 k.S:1\n2 k.h:41\n3 k.S:3\n' >cpp.lines
exits 0 -mcpu=gfx900 -g cpp.s -o cpp.hsaco
has_lines cpp.hsaco cpp.lines

# Nothing that is loaded changes, with -g or when disassembly leaves the tables out.
for example in "$SRCDIR"/examples/*.s; do
    exits 0 "$example" -o plain.hsaco
    exits 0 -g "$example" -o debug.hsaco
    diff <(linked_facts plain.hsaco) <(linked_facts debug.hsaco) || fail "-g changes $example"
    exits 0 dis debug.hsaco -o again.s
    exits 0 again.s -o again.hsaco
    diff <(linked_facts debug.hsaco) <(linked_facts again.hsaco) || fail "dis of $example"
done

# Inserted code belongs to the line that caused it, with -g and with .loc.
cat >managed.s <<'END'
.exec_begin kernel
v_cmp_gt_u32 vcc, 4, v0
p_if vcc
v_mov_b32 v1, 1
p_endif
s_endpgm
.exec_end
END
awk 'BEGIN { print ".file 1 \"managed.s\"" } { print ".loc 1 " NR; print }' managed.s >stated.s
for source in managed stated; do
    exits 0 -mcpu=gfx900 -g $source.s -o $source.hsaco
    llvm-objdump-22 -d -l $source.hsaco | awk '/^; .*:[0-9]+$/ { sub(/.*:/, ""); line = $0 } /\/\/ / { print line, $1 }' >$source.rows
done
same managed.rows stated.rows
contains managed.rows '3 s_and_saveexec_b64'
contains managed.rows '4 v_mov_b32'
contains managed.rows '5 s_'
