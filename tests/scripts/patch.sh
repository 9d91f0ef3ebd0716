#!/bin/bash
# A linked code object is disassembled, patched and assembled again, and every reference reaches its target.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need llvm-mc-22 ld.lld-22 llvm-objdump-22 llvm-readelf-22 llvm-nm-22

cat >a.s <<'END'
.text
.type helper,@function
helper:
    v_mov_b32 v1, 1
    s_setpc_b64 s[30:31]
.size helper, .-helper

.globl kernel
.p2align 8
.type kernel,@function
kernel:
    s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, helper@rel32@lo+4
    s_addc_u32 s5, s5, helper@rel32@hi+12
    s_swappc_b64 s[30:31], s[4:5]
    s_getpc_b64 s[6:7]
    v_mov_b32 v0, 0
    s_add_u32 s6, s6, table@rel32@lo+16
    s_addc_u32 s7, s7, table@rel32@hi+24
    s_getpc_b64 s[8:9]
    s_add_u32 s8, s8, counter@gotpcrel32@lo+4
    s_addc_u32 s9, s9, counter@gotpcrel32@hi+12
    s_getpc_b64 s[10:11]
    s_add_u32 s10, s10, secret@gotpcrel32@lo+4
    s_addc_u32 s11, s11, secret@gotpcrel32@hi+12
    s_cbranch_scc0 .Lnear
    s_getpc_b64 s[12:13]
.Lfrom:
    s_add_u32 s12, s12, (.Lfar-.Lfrom)&0xffffffff
    s_addc_u32 s13, s13, (.Lfar-.Lfrom)>>32
    s_setpc_b64 s[12:13]
.Lnear:
    v_mov_b32 v2, 2
.Lfar:
    v_mov_b32 v3, 3
    s_endpgm
.size kernel, .-kernel

.rodata
.p2align 6
.amdhsa_kernel kernel
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 32
.end_amdhsa_kernel
table:
    .long 1, 2, 3, 4

.data
.globl counter, secret
.hidden secret
counter:
    .quad 0
secret:
    .quad 0
pointer:
    .quad helper
END
llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj a.s -o a.o
ld.lld-22 -shared a.o -o a.hsaco

exits 0 dis a.hsaco -o listing.s
# An instruction goes before every other one, and so into the middle of each sequence too.
sed -E 's/^\t[sv]_/\ts_sleep 1\n&/' listing.s >patched.s
exits 0 -Wno-metadata-missing patched.s -o b.hsaco
same stderr /dev/null
llvm-objdump-22 -d b.hsaco >code
llvm-nm-22 -S b.hsaco >symbols
llvm-readelf-22 -r b.hsaco >relocations

equal() {
    [[ -n $1 && $(($1)) = "$(($2))" ]] || fail "'$1' is not '$2'"
}

symbol() {
    awk -v name="$1" '$NF == name { print "0x" $1 }' symbols
}

# field TEXT N: the address (1) or a word (2, 3) of the instruction that contains TEXT.
field() {
    grep -F -- "$1" code | sed 's|.*// ||; s/://' | awk -v n="$2" '{ print "0x" $n }'
}

# What the sequence that starts with s_getpc_b64 leaves in a pair of registers.
reached() {
    local low=$1 high=$(($1 + 1))
    echo $(($(field "s_getpc_b64 s[$low:$high]" 1) + 4 + $(field "s_add_u32 s$low," 3) +
        ($(field "s_addc_u32 s$high," 3) << 32)))
}

# The address that the loader stores at an address.
loaded() {
    awk -v at="$(printf %016x "$1")" '$1 == at { print "0x" $4 }' relocations
}

equal "$(reached 4)" "$(symbol helper)"
equal "$(reached 6)" "$(symbol table) + 8"
equal "$(loaded "$(reached 8)")" "$(symbol counter)"
equal "$(loaded "$(reached 10)")" "$(symbol secret)"
equal "$(loaded "$(symbol pointer)")" "$(symbol helper)"
equal "$(reached 12)" "$(field 'v_mov_b32_e32 v3, 3' 1) - 4"
equal "$(field s_cbranch_scc0 1) + 4 + 4 * ($(field s_cbranch_scc0 2) & 0xffff)" "$(field 'v_mov_b32_e32 v2, 2' 1) - 4"

equal "$(symbol kernel) % 256" 0
equal "$(awk '$NF == "helper" { print "0x" $2 }' symbols)" 16
read -r _ low high _ < <(llvm-objdump-22 -s -j .rodata b.hsaco | grep "^ 0*$(printf %x $(($(symbol kernel.kd) + 16))) ")
entry=$(echo "$low$high" | fold -w2 | tac | tr -d '\n')
equal "$(symbol kernel.kd) + 0x$entry" "$(symbol kernel)"
