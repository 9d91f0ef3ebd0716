#!/bin/bash
# Links of several inputs, compared with ld.lld's.
# shellcheck source=tests/scripts/link.bash
. "$SRCDIR/tests/scripts/link.bash"
need llvm-mc-22 llvm-readelf-22 ld.lld-22

# links NAME...: as sources, as LLVM's objects, and as a mixture with our own.
links() {
    local name sources=("${@/%/.s}") objects=("${@/%/.o}")
    for name; do llvm_object "$name"; done
    exits 0 "${objects[@]}" -o objects.hsaco
    same_as_lld objects.hsaco "${objects[@]}"
    exits 0 -mcpu=gfx900 "${sources[@]}" -o sources.hsaco
    same_as_lld sources.hsaco "${objects[@]}"
    exits 0 -mcpu=gfx900 -c "$1.s" -o ours.o
    exits 0 -mcpu=gfx900 ours.o "${sources[@]:1}" -o mixed.hsaco
    same_as_lld mixed.hsaco ours.o "${objects[@]:1}"
    exits 0 -mcpu=gfx900 "${sources[@]}" -o again.hsaco
    same sources.hsaco again.hsaco
    llvm-readelf-22 --all sources.hsaco >/dev/null 2>complaints
    same complaints /dev/null
}

# Calls, the GOT, and addresses in data, for each visibility.
cat >caller.s <<'END'
.globl caller, shown, guarded, concealed, limit, unused
.weak missing
.hidden missing
caller:
    s_getpc_b64 s[0:1]
    s_add_u32 s0, s0, concealed@rel32@lo+4
    s_addc_u32 s1, s1, concealed@rel32@hi+12
    s_add_u32 s0, s0, table@rel32@lo+4
    s_addc_u32 s1, s1, table@rel32@hi+12
.irp name, shown, guarded, concealed, limit, missing, shown
    s_add_u32 s0, s0, \name@gotpcrel32@lo+4
    s_addc_u32 s1, s1, \name@gotpcrel32@hi+12
.endr
    s_branch cold
.section .text.cold,"ax",@progbits
.p2align 4
cold: s_endpgm
.section .rodata.table,"a",@progbits
table: .long guarded-., 7
.data
.quad shown+8, guarded, concealed-4, table+4, limit, missing
END
cat >callee.s <<'END'
.globl shown, guarded, concealed, limit
.type shown,@object
.protected guarded
.hidden concealed, limit
.p2align 8
guarded: s_nop 0
concealed: s_setpc_b64 s[30:31]
limit = 77
.section .data.rel.ro.table,"aw",@progbits
table: .quad table
.section .bss.shown,"aw",@nobits
.p2align 13
shown: .zero 100000
END
links caller callee

# Weak, common and COMDAT definitions, in either order.
definitions() {
    cat <<END
.section .text.inline,"axG",@progbits,inline,comdat
.globl inline
inline: .fill $1, 4, 0xbf800000
.data
.weak either
.type inline,@function
.type either,@object
.type overridden,@object
either: .quad $1, inline, shared, either, overridden, narrowed
.comm shared, $1 * 8, $1
END
}
{ definitions 2; printf '.weak overridden\noverridden: .byte 1\n.globl narrowed\nnarrowed: .byte 2\n'; } >one.s
{ definitions 4; printf '.globl overridden\noverridden: .byte 3\n.hidden narrowed\n'; } >two.s
links one two
links two one

# Constructors run by priority, and code finds the ends of their list.
cat >late.s <<'END'
late: s_endpgm
.section .init_array,"aw",@init_array
.quad late
.section .init_array.200,"aw",@init_array
.quad late+4
.section list,"aw",@progbits
.quad __init_array_start, __init_array_end, __start_list, __stop_list
END
printf 'early: s_endpgm\n.section .init_array.30,"aw",@init_array\n.quad early\n' >early.s
links late early

# Equal constants and strings are kept once. Their order is ours, so each pool holds one.
cat >constants.s <<'END'
.section .rodata.str1.1,"aMS",@progbits,1
.asciz "again"
.Ltext: .asciz "again"
.section .rodata.cst8,"aM",@progbits,8
.p2align 3
.quad 5
.Lfive: .quad 5
.data
.quad .Ltext, .Ltext+2, .Lfive
END
links constants constants
printf '.section .rodata.str1.1,"aMS",@progbits,1\n.asciz "new", "again", "more"\n' >strings.s
exits 0 -mcpu=gfx900 constants.s strings.s -o strings.hsaco
[ "$(llvm-readelf-22 -p .rodata strings.hsaco | grep -oE 'again|new|more' | xargs)" = 'again new more' ] ||
    fail "strings are not merged"

# Sections that are not loaded are relocated too, and a discarded function is marked.
cat >debug.s <<'END'
.section .text.inline,"axG",@progbits,inline,comdat
.Lstart: s_endpgm
.section .debug_ranges,"",@progbits
.Lranges: .quad .Lstart, .Lstart+4
.section .debug_info,"",@progbits
.quad .Lstart
.long .Lranges
END
links debug debug
diff <(llvm-readelf-22 -x .debug_info -x .debug_ranges mixed.hsaco) \
    <(llvm-readelf-22 -x .debug_info -x .debug_ranges lld.hsaco)

# Both hash tables lead to every symbol.
for number in $(seq 100); do printf '.globl name%d\nname%d: s_endpgm\n' "$number" "$number"; done >many.s
links many
[ "$(llvm-readelf-22 --hash-symbols mixed.hsaco | grep -c ' name')" = 200 ] || fail "symbols are not hashed"
diff <(llvm-readelf-22 --gnu-hash-table mixed.hsaco | grep Bloom) <(llvm-readelf-22 --gnu-hash-table lld.hsaco | grep Bloom)

# One note describes each kernel once.
kernel first "amdhsa.printf: ['1:0:one']" >first.s
kernel second "amdhsa.printf: ['2:0:two']" | sed s/.globl/.weak/ >second.s
links first second second
for file in objects.hsaco sources.hsaco; do
    llvm-readelf-22 --notes "$file" | grep -oE 'NT_AMDGPU_METADATA|[a-z]+\.kd|one|two' | xargs >notes
    [ "$(cat notes)" = 'NT_AMDGPU_METADATA first.kd second.kd one two' ] || fail "$file has $(cat notes)"
done

# Code for either xnack setting takes the one that another input needs.
llvm_object early -mattr=-xnack
exits 0 late.o early.o -o xnack.hsaco
same_as_lld xnack.hsaco late.o early.o
