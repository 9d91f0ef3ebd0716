#!/bin/bash
# The registers that gfxas takes are free: of callees in the file, of conventions, and of instructions given as data.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# write STAGE BODY REST: a managed function whose BODY stands under p_if, and the code after it.
write() {
    local end=s_endpgm
    [ "$1" != func ] || end='s_setpc_b64 s[30:31]'
    cat >in.s <<EOF
.macro AIM symbol
    s_getpc_b64 s[16:17]
    s_add_u32 s16, s16, \\symbol@rel32@lo+4
    s_addc_u32 s17, s17, \\symbol@rel32@hi+12
.endm
main:
.exec_begin $1
    p_if vcc
    ${2//;/$'\n'}
    p_endif
    $end
.exec_end
${3//;/$'\n'}
EOF
}

# mask_is PAIR FLAG...
mask_is() {
    exits 0 -mcpu=gfx90a -S -Werror "${@:2}" in.s
    contains stdout "s_and_saveexec_b64 $1,"
}

# name_is VGPR: where %t went, in `v_mov_b32 %t, 7`.
name_is() {
    exits 0 -mcpu=gfx90a -S -Werror in.s
    contains stdout "v_mov_b32_e32 $1, 7"
}

refused() {
    exits 1 -mcpu=gfx90a -S -w -fpermissive in.s
    contains stderr "$1"
}

call='s_call_b64 s[30:31], helper'
back='s_setpc_b64 s[30:31]'
outside='AIM other; s_swappc_b64 s[30:31], s[16:17]'

# A helper's own reads and writes count, however it is reached and however it returns.
write kernel "$call" "helper: v_mov_b32 v0, s0; s_mov_b32 s3, 0; $back"
mask_is 's[4:5]'
write kernel "$call" "helper: s_call_b64 s[0:1], inner; $back; inner: s_mov_b32 s2, 0; s_setpc_b64 s[0:1]"
mask_is 's[4:5]'
write kernel "$call" "helper: s_cbranch_scc0 far; $back; .section .text.far,\"ax\"; far: s_mov_b32 s0, 0; $back"
mask_is 's[2:3]'
write kernel "$call" "helper: s_nop 0; .type next,@function; next: s_mov_b32 s0, 0; $call; $back"
mask_is 's[2:3]'
write kernel "$call" "helper: .long 0xbe800080; $back" # s_mov_b32 s0, 0
mask_is 's[2:3]'
write kernel "$call" "helper: s_mov_b32 s34, 0; AIM other; s_setpc_b64 s[16:17]"
mask_is 's[36:37]'
write kernel ".exec_scratch s[60:63]; $call" "helper: s_mov_b32 s61, 0; $back"
mask_is 's[62:63]'
write kernel ".exec_scratch s[60:61]; $call" "helper: s_mov_b32 s61, 0; $back"
refused 'it must survive this call'
write kernel "$call" "helper: s_movrels_b32 s0, s1; $back"
refused 'a callee may use any SGPR here'
write kernel "$call" "helper: .long 0xffffffff; $back"
refused 'a callee may use any SGPR here'

# What the source keeps across a helper, or hands to code that it branches to, stays.
write kernel "s_nop 0; p_endif; $call; v_mov_b32 v0, s0; p_if vcc" "helper: $back"
exits 0 -mcpu=gfx90a -S in.s
[ "$(grep -m1 -o 'saveexec_b64 [^,]*' stdout)" = 'saveexec_b64 s[2:3]' ] || fail "s0 is lost: $(cat stdout)"

# A pointer may lead to any label whose address is taken, or out of the file; so may a weak symbol.
write kernel 's_swappc_b64 s[30:31], s[4:5]' "helper: s_mov_b32 s34, 0; $back; .data; .quad helper"
mask_is 's[36:37]'
write kernel "$call" ".weak helper; helper: s_mov_b32 s34, 0; $back"
mask_is 's[36:37]'

# Graphics callees keep fewer SGPRs, and graphics callers count on more.
write kernel "$outside" ''
mask_is 's[34:35]'
mask_is 's[64:65]' -triple=amdgcn-amd-amdpal
write ps "$outside" ''
mask_is 's[64:65]'
write func 's_nop 0' ''
mask_is 's[4:5]'
mask_is 's[40:41]' -triple=amdgcn-amd-amdpal

# Names keep clear of a helper's VGPRs too.
name='.wwm_vgpr t; v_mov_b32 %t, 7'
write kernel "$name; $call" "helper: v_mov_b32 v0, v1; $back"
name_is v2
write kernel "$name; $call" "helper: v_mov_b32 v40, 0; AIM other; s_setpc_b64 s[16:17]"
name_is v41

# Instructions that are written as data count like any others, and keep their bytes.
write kernel "$name; .long 0x7e000301" '' # v_mov_b32 v0, v1
name_is v2
write kernel '.long 0xbe8000ff; .short 1, 2; .fill 2, 4, 0x7e000202' '' # s_mov_b32 s0, 0x20001; v_mov_b32 v0, s2
mask_is 's[4:5]'
exits 0 -mcpu=gfx90a -c in.s -o words.o
write kernel 's_mov_b32 s0, 0x20001; v_mov_b32 v0, s2; v_mov_b32 v0, s2' ''
exits 0 -mcpu=gfx90a -c in.s -o text.o
same words.o text.o
write kernel '.long 0xffffffff' ''
refused 'bytes that are no instruction of gfx90a'
write kernel '.long 0xbe8000ff; inside: .long 1' ''
refused 'not just whole instructions'

# Only the source can tell how far the stack arguments go that a tail call passes on.
saves='p_set_inactive v9, v0, 0; p_wwm v0, v9; p_endif'
write func "$saves; AIM other; s_setpc_b64 s[16:17]; p_if vcc" ''
refused 'this tail call may pass stack arguments on'
write func "$saves; s_branch helper; p_if vcc" "helper: $back"
exits 0 -mcpu=gfx90a -S in.s

# A wave whose lanes in the arm are all killed skips the write of s[0:1], so the old value must outlast both loops.
loops='p_loop; p_kill vcc; p_loop; p_break s[4:5]; p_endloop; p_break s[6:7]; p_endloop'
write ps "$loops; s_mov_b64 s[0:1], s[8:9]; p_endif; global_store_dword v0, v1, s[0:1]; p_if vcc" ''
exits 0 -mcpu=gfx90a -S in.s
! sed '/global_store/q' stdout | grep 's\[0:1\].*gfxas:' || fail "s[0:1] is not free"

# A trap handler reads s[0:1].
write kernel 's_trap 2' ''
mask_is 's[2:3]'
