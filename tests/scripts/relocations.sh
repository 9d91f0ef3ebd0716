#!/bin/bash
# Relocations and symbols are llvm-mc's, and stay so when the source goes through -S.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need llvm-mc-22 llvm-objdump-22 llvm-nm-22

cat >source.s <<'END'
.globl shared, alias, number
.weak soft
.type shared,@function
own:
shared:
soft:
"v1":
"two words":
1:  s_branch shared
    s_branch soft
    s_branch "v1"
    s_branch "two words"
    s_branch 1b
    v_mov_b32 v0, own
    v_mov_b32 v0, shared
    v_mov_b32 v0, . - own
    v_mov_b32 v0, table@rel32@lo+4
    v_mov_b32 v0, table@abs32@hi
    v_mov_b32 v0, outside@gotpcrel32@lo+4
    v_mov_b32 v0, outside - .
    v_mov_b32 v0, tile@abs32@lo
.size shared, . - shared
.p2align 8
alias = shared + 4
renamed = outside + 8
.amdgpu_lds tile, 64, 16
.comm pool, 32, 3
.section .strings,"aMS",@progbits,1
.asciz "first"
.Lsecond: .asciz "se\"cond"
.section .text.inline,"axG",@progbits,inline,comdat
    s_nop 0
.data
.long number
number = 1
number = 2
table:
.quad own + 1, alias, renamed, shared - ., .Lsecond, .Lsecond + 1, pool, .text
.reloc ., R_AMDGPU_ABS32, shared
.long 0
END

describe() {
    llvm-objdump-22 -r "$1" | tail -n +3
    llvm-objdump-22 -s -j .text -j .text.inline -j .data -j .strings "$1" | tail -n +3
    llvm-nm-22 -g -S "$1"
}

flags=(-triple=amdgcn-amd-amdhsa -mcpu=gfx1010 --amdhsa-code-object-version=5)
llvm-mc-22 "${flags[@]}" -filetype=obj source.s -o llvm.o
exits 0 "${flags[@]}" -c source.s -o direct.o
exits 0 "${flags[@]}" -S source.s -o listing.s
exits 0 -c listing.s -o again.o
llvm-mc-22 "${flags[@]}" -filetype=obj listing.s -o llvm_again.o
for object in direct.o again.o llvm_again.o; do
    diff <(describe llvm.o | sort) <(describe "$object" | sort) || fail "$object differs from LLVM's"
done

# Neither a long chain of symbols nor one that doubles at each step is a burden.
awk 'BEGIN { for (i = 0; i < 200000; i++) printf "a%d = a%d + a%d - a%d + 1\n", i, i + 1, i + 1, i + 1
             print "a200000 = 0\n.globl a0" }' >chain.s
exits 0 -mcpu=gfx900 -c chain.s -o chain.o
[ "$(llvm-nm-22 -g chain.o)" = "0000000000030d40 A a0" ] || fail "the chain has the wrong value"
