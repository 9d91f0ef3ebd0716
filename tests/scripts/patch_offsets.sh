#!/bin/bash
# An offset that is added out of sight keeps its target when a listing is edited, or the edit is refused.
# shellcheck source=tests/scripts/run.bash
. "$SRCDIR/tests/scripts/run.bash"
need ld.lld-22 llvm-nm-22

# link LINE...: a kernel that goes to .Lend with 33 in s2.
link() {
    printf '%s\n' "$@" .text .Lend: 's_waitcnt 0' 'v_mov_b32 v2, s2' 'v_mov_b32 v3, 0' \
        'global_store_dwordx2 v3, v[2:3], s[20:21]' | kernel gfx90a 'next_free_vgpr 8' 'next_free_sgpr 40'
    exits 0 -w -c k.s -o k.o
    ld.lld-22 -shared k.o -o k.hsaco
}

# The listing grows at each `s_sleep 7`.
edit() {
    link "$@"
    exits 0 dis "${binary:-k.hsaco}" -o k.s
    gives '33 0' u32x2:-
    sed -i 's/s_sleep 7/&\n s_nop 1\n s_nop 1/' k.s
}

follows() {
    edit "$@"
    gives '33 0' u32x2:-
}

# refuses TEXT LINE...
refuses() {
    edit "${@:2}"
    exits 1 -w -fpermissive k.s -o rebuilt
    contains stderr "$1"
}

# address REGISTER LABEL
address() {
    printf '%s\n' "s_getpc_b64 s[$1:$(($1 + 1))]" "s_add_u32 s$1, s$1, $2@rel32@lo+4" \
        "s_addc_u32 s$(($1 + 1)), s$(($1 + 1)), $2@rel32@hi+12"
}

# hide REGISTER: takes the pair to s[0:1] through memory, which the store and the load name differently.
hide() {
    printf '%s\n' "v_mov_b32 v2, s$1" "v_mov_b32 v3, s$(($1 + 1))" 'v_mov_b32 v4, s20' 'v_mov_b32 v5, s21' \
        'global_store_dwordx2 v[4:5], v[2:3], off' 'v_mov_b32 v6, 0' 'global_load_dwordx2 v[2:3], v6, s[20:21]' \
        's_waitcnt 0' 'v_readfirstlane_b32 s0, v2' 'v_readfirstlane_b32 s1, v3'
}

lost='no label can follow'
end='s_branch .Lend'
return='s_setpc_b64 s[30:31]'
call='s_swappc_b64 s[30:31], s[0:1]'
f=('.type f,@function' f: 's_sleep 7' 's_mov_b32 s2, 33' "$return")
g=('.type g,@function' g:)
read=$'s_mov_b32 s8, .Lword-f\ns_load_dword s2, s[0:1], s8'
add=('s_add_u32 s0, s0, .Lword-f' 's_addc_u32 s1, s1, 0')
unknown_call=("$(address 4 table)" 's_load_dwordx2 s[4:5], s[4:5], 0' 's_waitcnt 0' 's_swappc_b64 s[30:31], s[4:5]')

for binary in k.o k.hsaco; do
    # A function's address leads to data after it, whether that decodes or not, or to code that nothing else reaches.
    for word in '.long 33' '.long 33, -1'; do
        refuses "$lost" "$(address 0 f)" "$(hide 0)" "$read" "$end" "${f[@]}" ".Lword: $word"
    done
    refuses "$lost" "$(address 0 f)" "${unknown_call[@]}" "$end" "${f[@]}" '.Lword: .long 33' "${g[@]}" "$read" "$return" \
        .data 'table: .quad g'
    for code in '' 's_cbranch_execz .Lword'; do
        refuses "$lost" "$(address 0 f)" "$(hide 0)" "${add[@]}" "$(hide 0)" "$call" "$end" "${f[@]/33/5}" \
            .Lword: 's_mov_b32 s2, 33' "$code" "$return"
    done
    # So does a return address, and the address that a function was called by.
    refuses "$lost" "$(address 0 g)" "$call" .Lback: 's_sleep 7' "$end" '.Lword: .long 33' \
        "${g[@]}" "$(hide 30)" "${read/-f/-.Lback}" "$return"
    refuses "$lost" "$(address 0 g)" "$call" "$end" "${g[@]}" "$(hide 0)" "${read/-f/-g}" 's_sleep 7' "$return" '.Lword: .long 33'
    # An address that stays in sight is harmless. Without such bytes it may go anywhere: padding is none, nor is the rest of
    # a block that ends the program.
    follows "$(address 0 f)" "$call" "$end" "${f[@]}" '.long 5'
    follows "$(address 0 f)" "$(hide 0)" "$call" 's_add_u32 s0, s0, 8' "$end" "${f[@]}" '.p2align 6' "${g[@]}" "$return"
    follows "$(address 0 f)" "$(hide 0)" "$call" 's_cbranch_execnz .Lend' s_endpgm 's_mov_b64 exec, -1' "$end" "${f[@]}"
    refuses "$lost" "$(address 0 f)" "$(hide 0)" "$read" "$end" "${f[@]}" "${g[@]}" s_endpgm '.Lword: .long 33'

    # An index leads from data amid the code to other such data. A fixed offset stays in sight.
    tables=("$end" 'first: .long 1' "${f[@]}" '.Lword: .long 33')
    refuses 'an index' "$(address 0 first)" 's_mov_b32 s8, .Lword-first' 's_load_dword s2, s[0:1], s8' "${tables[@]}"
    refuses 'an index' "$(address 0 first)" 'v_mov_b32 v2, .Lword-first' 'global_load_dword v2, v2, s[0:1]' 's_waitcnt 0' \
        'v_readfirstlane_b32 s2, v2' "${tables[@]}"
    refuses 'an index' "$(address 0 first)" 's_mov_b32 s8, .Lword-first' 's_add_u32 s0, s0, s8' 's_addc_u32 s1, s1, 0' \
        's_load_dword s2, s[0:1], 0' "${tables[@]}"
    follows "$(address 0 first)" 's_load_dword s2, s[0:1], 0' "$(address 0 .Lword)" 's_load_dword s2, s[0:1], 0' "${tables[@]}"
    follows 's_sleep 7' "$(address 0 first)" 's_mov_b32 s8, .Lword-first' 's_load_dword s2, s[0:1], s8' "${tables[@]/s_sleep 7/}"
    # One that leaves a table of distances may find another distance.
    refuses "$lost" "$(address 0 first)" 's_mov_b32 s8, 8' 's_load_dword s2, s[0:1], s8' 's_waitcnt 0' 's_add_u32 s0, s0, s2' \
        's_addc_u32 s1, s1, 0' 's_setpc_b64 s[0:1]' .Lone: 's_sleep 7' 's_mov_b32 s2, 5' "$end" .Ltwo: 's_mov_b32 s2, 33' "$end" \
        .rodata 'first: .long .Lone-first' 'next: .long 0, .Ltwo-first'
    # An edit of code moves no data within its section.
    follows 's_sleep 7' "$(address 0 first)" 's_mov_b32 s8, 4' 's_load_dword s2, s[0:1], s8' .data 'first: .long 1' 'next: .long 33'
done

# A relocation counts from its own place, and only s_getpc_b64 gives it a label to count from instead.
binary=k.o
refuses "$lost" "$(address 0 g)" "$(hide 0)" "$call" "$end" "${g[@]}" "$(hide 0)" 's_sleep 7' \
    's_add_u32 s0, s0, word@rel32@lo+(.+4-g)' 's_addc_u32 s1, s1, 0' 's_load_dword s2, s[0:1], 0' "$return" .data 'word: .long 33'

# indexed LINE...: sets `lines`, where a plain number leads from `from` to `to` in the linked file.
binary=k.hsaco
indexed() {
    lines=("$(address 0 from)" 's_sleep 7' 's_add_u32 s0, s0, s8' 's_addc_u32 s1, s1, 0' "$@")
    link 's_mov_b32 s8, 0x1000' "${lines[@]}"
    lines=("s_mov_b32 s8, $(llvm-nm-22 k.hsaco | awk '$3 == "to" { to = $1 } $3 == "from" { from = $1 }
        END { print "0x" to "-0x" from }')" "${lines[@]}")
}
read='s_load_dword s2, s[0:1], 0'
indexed "$read" "$end" 'to: .long 33' .rodata 'from: .long 1'
refuses 'an index' "${lines[@]}"
indexed "$read" "$end" 'from: .long 1' .data 'to: .long 33'
refuses 'an index' "${lines[@]}"
indexed 's_mov_b32 s2, 33' 's_store_dword s2, s[0:1], 0' "$(address 0 to)" "$read" '.section .data.rel.ro,"aw"' 'from: .long 0' \
    .bss '.p2align 2' 'to: .long 0'
follows "${lines[@]}"
