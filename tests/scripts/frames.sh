#!/bin/bash
# A managed func saves what it takes from its caller, clear of its own frame, its arguments and its callees.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need llvm-mc-22

# compile FLAG...: lowers the body on standard input, which must lint clean and please LLVM. WORK writes a VGPR
# whole-wave, and CALL calls g.
compile() {
    {
        cat <<'EOF'
.macro WORK reg
    p_set_inactive \reg, v0, 0
    p_wwm v0, \reg
.endm
.macro AIM low, high
    s_getpc_b64 s[\low:\high]
    s_add_u32 s\low, s\low, g@rel32@lo+4
    s_addc_u32 s\high, s\high, g@rel32@hi+12
.endm
.macro CALL
    s_mov_b64 s[96:97], s[30:31]
    AIM 16, 17
    s_swappc_b64 s[30:31], s[16:17]
    s_mov_b64 s[30:31], s[96:97]
.endm
.type f,@function
f:
.exec_begin func
EOF
        cat
        echo .exec_end
    } >in.s
    exits 0 -S -Werror "$@" in.s -o out.s
    exits 0 lint -Werror "$@" out.s
    llvm-mc-22 -triple=amdgcn-amd-amdhsa -filetype=obj "$@" out.s -o out.o || fail "LLVM refuses: $(cat out.s)"
    sed -E 's,[[:space:]]*(//|;).*,,; s/^[[:space:]]+//' out.s >code
}

# shows PATTERN: the lines of the code that match are those on standard input.
shows() {
    grep -E -- "$1" code >got || true
    diff -u - got >&2 || fail "unexpected code: $(cat out.s)"
}

stack='s3[23]|s_s(et|wap)pc'
frame="$stack|buffer_|scratch_|s_waitcnt vm|s_xor_saveexec|lane_b32"

# Nothing whole-wave, so nothing to save.
compile -mcpu=gfx900 <<'EOF'
    s_waitcnt 0
    v_add_u32 v0, v0, v1
    s_setpc_b64 s[30:31]
EOF
shows '^[svb]_' <<'EOF'
s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
v_add_u32_e32 v0, v0, v1
s_setpc_b64 s[30:31]
EOF

# One caller-saved VGPR. The saves follow the function's own first wait, and each return has the restores.
compile -mcpu=gfx1100 <<'EOF'
    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
    p_wwm_begin
    v_mov_b32 v9, 0
    p_wwm_end
    s_cmp_eq_u32 s0, 0
    s_cbranch_scc1 .Lother
    s_setpc_b64 s[30:31]
.Lother:
    global_load_b32 v9, v[0:1], off
    s_setpc_b64 s[30:31]
EOF
shows "$frame" <<'EOF'
s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
s_xor_saveexec_b32 s1, -1
scratch_store_b32 off, v9, s32
s_xor_saveexec_b32 s0, -1
scratch_load_b32 v9, off, s32
s_waitcnt vmcnt(0)
s_setpc_b64 s[30:31]
s_xor_saveexec_b32 s0, -1
s_waitcnt vmcnt(0)
scratch_load_b32 v9, off, s32
s_waitcnt vmcnt(0)
s_setpc_b64 s[30:31]
EOF
contains out.s "save the caller's inactive lanes"

# The saves stand before a loop that starts the function. A numbered callee-saved VGPR is the source's to keep,
# but for its inactive lanes. A scalar load lands before its register is taken.
compile -mcpu=gfx900 <<'EOF'
.Lagain:
    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
    WORK v40
    s_sub_u32 s4, s4, 1
    s_cbranch_scc0 .Lagain
    s_load_dword s4, s[6:7], 0
    s_setpc_b64 s[30:31]
EOF
shows "$frame|lgkm|Lagain:" <<'EOF'
s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
s_xor_saveexec_b64 s[8:9], -1
buffer_store_dword v40, off, s[0:3], s32
.Lagain:
s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
s_waitcnt lgkmcnt(0)
s_xor_saveexec_b64 s[4:5], -1
buffer_load_dword v40, off, s[0:3], s32
s_waitcnt vmcnt(0)
s_setpc_b64 s[30:31]
EOF

# SCC that is live at entry stays so.
compile -mcpu=gfx1100 <<'EOF'
    s_cselect_b32 s0, 1, 2
    WORK v9
    s_setpc_b64 s[30:31]
EOF
sed -i '/s_cselect_b32/q' code
shows '^(s_|scratch)' <<'EOF'
s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
s_mov_b32 s0, exec_lo
s_mov_b32 exec_lo, -1
scratch_store_b32 off, v9, s32
s_mov_b32 exec_lo, s0
s_cselect_b32 s0, 1, 2
EOF

# A leaf's slots lie above its stack arguments and its own spills.
compile -mcpu=gfx900 <<'EOF'
    buffer_load_dword v1, off, s[0:3], s32 offset:4
    s_add_i32 s4, s32, 0x400
    buffer_store_dwordx2 v[2:3], off, s[0:3], s4 offset:8
    WORK v9
    s_setpc_b64 s[30:31]
EOF
shows 'buffer.* v9,' <<'EOF'
buffer_store_dword v9, off, s[0:3], s32 offset:32
buffer_load_dword v9, off, s[0:3], s32 offset:32
EOF

# An array in a reserved frame, too large for an instruction's offset.
compile -mcpu=gfx1100 <<'EOF'
    s_mov_b32 s0, s32
    s_addk_i32 s32, 0x2000
    scratch_store_b32 v1, v2, s0
    WORK v9
    s_addk_i32 s32, 0xe000
    s_setpc_b64 s[30:31]
EOF
shows "$stack|scratch.* v9," <<'EOF'
s_add_i32 s1, s32, 0x2000
scratch_store_b32 off, v9, s1
s_mov_b32 s0, s32
s_addk_i32 s32, 0x2000
s_addk_i32 s32, 0xe000
s_add_i32 s1, s32, 0x2000
scratch_load_b32 v9, off, s1
s_setpc_b64 s[30:31]
EOF

# A whole-wave value crosses a call in a callee-saved VGPR, and the function gains a frame.
compile -mcpu=gfx1030 <<'EOF'
.wwm_vgpr t
    p_set_inactive %t, v0, 0
    CALL
    p_wwm v0, %t
    s_setpc_b64 s[30:31]
EOF
shows "$stack" <<'EOF'
buffer_store_dword v40, off, s[0:3], s32
s_addk_i32 s32, 0x200
s_swappc_b64 s[30:31], s[16:17]
s_addk_i32 s32, 0xfe00
buffer_load_dword v40, off, s[0:3], s32
s_setpc_b64 s[30:31]
EOF
lacks code s_xor_saveexec

# A mask crosses a call in callee-saved SGPRs, whose old values wait in the lanes of a callee-saved VGPR.
compile -mcpu=gfx900 <<'EOF'
    v_cmp_eq_u32 vcc, 0, v0
    p_if vcc
    CALL
    p_endif
    s_setpc_b64 s[30:31]
EOF
shows "$stack|lane_b32|s_and_saveexec" <<'EOF'
buffer_store_dword v40, off, s[0:3], s32
v_writelane_b32 v40, s34, 0
v_writelane_b32 v40, s35, 1
s_addk_i32 s32, 0x400
s_and_saveexec_b64 s[34:35], vcc
s_swappc_b64 s[30:31], s[16:17]
s_addk_i32 s32, 0xfc00
v_readlane_b32 s34, v40, 0
v_readlane_b32 s35, v40, 1
buffer_load_dword v40, off, s[0:3], s32
s_setpc_b64 s[30:31]
EOF

# An own frame grows. The frame pointer still finds the incoming argument, and the callee the outgoing one.
compile -mcpu=gfx942 <<'EOF'
    s_mov_b32 s98, s33
    s_mov_b32 s33, s32
    s_add_i32 s32, s32, 32
    scratch_load_dword v1, off, s33
    scratch_store_dword off, v2, s33 offset:28
    scratch_store_dword off, v3, s32
    WORK v9
    CALL
    s_mov_b32 s32, s33
    s_mov_b32 s33, s98
    s_setpc_b64 s[30:31]
EOF
shows "$stack" <<'EOF'
scratch_store_dword off, v9, s32 offset:32
s_mov_b32 s98, s33
s_mov_b32 s33, s32
s_addk_i32 s32, 0x30
scratch_load_dword v1, off, s33
scratch_store_dword off, v2, s33 offset:28
scratch_store_dword off, v3, s32
s_swappc_b64 s[30:31], s[16:17]
s_mov_b32 s32, s33
s_mov_b32 s33, s98
scratch_load_dword v9, off, s32 offset:32
s_setpc_b64 s[30:31]
EOF

# Both steps of s32 grow, also when their size is defined later.
compile -mcpu=gfx900 <<'EOF'
    s_add_u32 s32, s32, size
    WORK v9
    CALL
    s_sub_u32 s32, s32, size
    s_setpc_b64 s[30:31]
size = 0x8000
EOF
shows "$stack" <<'EOF'
buffer_store_dword v9, off, s[0:3], s32 offset:512
s_add_i32 s32, s32, 0x8400
s_swappc_b64 s[30:31], s[16:17]
s_add_i32 s32, s32, 0xffff7c00
buffer_load_dword v9, off, s[0:3], s32 offset:512
s_setpc_b64 s[30:31]
EOF

# A frame that is addressed down from s32 stays as it is, and s32 steps over the slots for the call alone.
compile -mcpu=gfx1100 <<'EOF'
    s_addk_i32 s32, 16
    scratch_store_b32 off, v1, s32 offset:-4
    WORK v9
    CALL
    s_addk_i32 s32, 0xfff0
    s_setpc_b64 s[30:31]
EOF
shows "$stack" <<'EOF'
scratch_store_b32 off, v9, s32 offset:16
s_addk_i32 s32, 0x10
scratch_store_b32 off, v1, s32 offset:-4
s_addk_i32 s32, 0x10
s_swappc_b64 s[30:31], s[16:17]
s_addk_i32 s32, 0xfff0
s_addk_i32 s32, 0xfff0
scratch_load_b32 v9, off, s32 offset:16
s_setpc_b64 s[30:31]
EOF

# So it does when an incoming argument lies at an s32 that the function never moves.
compile -mcpu=gfx1100 <<'EOF'
    scratch_load_b32 v1, off, s32 offset:12
    WORK v9
    CALL
    s_setpc_b64 s[30:31]
EOF
shows "$stack" <<'EOF'
scratch_store_b32 off, v9, s32 offset:16
scratch_load_b32 v1, off, s32 offset:12
s_addk_i32 s32, 0x20
s_swappc_b64 s[30:31], s[16:17]
s_addk_i32 s32, 0xffe0
scratch_load_b32 v9, off, s32 offset:16
s_setpc_b64 s[30:31]
EOF

# A tail call keeps its address, its SGPR arguments and its stack argument.
compile -mcpu=gfx900 <<'EOF'
    s_addk_i32 s32, 0x100
    WORK v9
    s_addk_i32 s32, -0x100
    buffer_store_dword v1, off, s[0:3], s32
    AIM 40, 41
    s_setpc_b64 s[40:41]
EOF
shows "$stack|s_xor_saveexec" <<'EOF'
s_xor_saveexec_b64 s[40:41], -1
buffer_store_dword v9, off, s[0:3], s32 offset:4
s_addk_i32 s32, 0x100
s_addk_i32 s32, 0xff00
buffer_store_dword v1, off, s[0:3], s32
s_xor_saveexec_b64 s[42:43], -1
buffer_load_dword v9, off, s[0:3], s32 offset:4
s_setpc_b64 s[40:41]
EOF

compile -mcpu=gfx900 <<'EOF'
.exec_scratch s[60:63]
    WORK v9
    s_setpc_b64 s[30:31]
EOF
shows s_xor_saveexec <<'EOF'
s_xor_saveexec_b64 s[60:61], -1
s_xor_saveexec_b64 s[60:61], -1
EOF

# A branch to the function's own name does not save again.
compile -mcpu=gfx900 <<'EOF'
    WORK v9
    s_sub_u32 s4, s4, 1
    s_cbranch_scc0 f
    s_setpc_b64 s[30:31]
EOF
sed -n "/^$(sed -n 's/^s_cbranch_scc0 //p' code):/,\$p" code >loop
contains loop s_sub_u32
lacks loop buffer_store

# SCC also survives the additions for far slots and for a new frame.
compile -mcpu=gfx900 <<'EOF'
    s_cselect_b32 s5, 1, 2
    buffer_store_dword v1, off, s[0:3], s32 offset:4092
    WORK v9
    s_setpc_b64 s[30:31]
EOF
sed -i '/s_cselect_b32 s5/q' code
shows '^(s_|buffer)' <<'EOF'
s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
s_cselect_b32 s7, 1, 0
s_add_i32 s6, s32, 0x40000
s_xor_saveexec_b64 s[4:5], -1
buffer_store_dword v9, off, s[0:3], s6
s_mov_b64 exec, s[4:5]
s_cmp_lg_u32 s7, 0
s_cselect_b32 s5, 1, 2
EOF

# In wave32, more masks than one VGPR has lanes.
compile -mcpu=gfx1100 <<'EOF'
.rept 33
    p_if s0
.endr
    CALL
.rept 33
    p_endif
.endr
    s_setpc_b64 s[30:31]
EOF
[ "$(grep -c '^v_writelane_b32 v40' code)" = 32 ] || fail "v40 is not full: $(cat out.s)"
grep -q '^v_readlane_b32 s[0-9]*, v41, 0$' code || fail "no second VGPR: $(cat out.s)"

# A product writes every lane of its AGPRs, callee-saved or not.
compile -mcpu=gfx90a <<'EOF'
    v_mfma_f32_4x4x1f32 a[30:33], v0, v1, 0
    s_setpc_b64 s[30:31]
EOF
shows 'saveexec|buffer_.* a3[03]' <<'EOF'
s_xor_saveexec_b64 s[4:5], -1
buffer_store_dword a30, off, s[0:3], s32
buffer_store_dword a33, off, s[0:3], s32 offset:12
s_xor_saveexec_b64 s[4:5], -1
buffer_load_dword a30, off, s[0:3], s32
buffer_load_dword a33, off, s[0:3], s32 offset:12
EOF

# gfx908 takes them through a VGPR, whose own lanes are saved first and restored last.
compile -mcpu=gfx908 <<'EOF'
    v_mfma_f32_4x4x1f32 a[0:3], v0, v32, a[0:3]
    s_setpc_b64 s[30:31]
EOF
shows ' a[03]\b|s32( offset:(4|16))?$' <<'EOF'
buffer_store_dword v33, off, s[0:3], s32
v_accvgpr_read_b32 v33, a0
buffer_store_dword v33, off, s[0:3], s32 offset:4
v_accvgpr_read_b32 v33, a3
buffer_store_dword v33, off, s[0:3], s32 offset:16
buffer_load_dword v33, off, s[0:3], s32 offset:16
v_accvgpr_write_b32 a3, v33
buffer_load_dword v33, off, s[0:3], s32 offset:4
v_accvgpr_write_b32 a0, v33
buffer_load_dword v33, off, s[0:3], s32
EOF
[ "$(grep -A1 v_accvgpr_read code | grep -c 's_nop 1')" = 4 ] || fail "a store comes too soon: $(cat out.s)"

# Both kinds of save, on each kind of target.
for flags in gfx908 gfx90a gfx950 gfx1010 'gfx1030 -mattr=+wavefrontsize64' 'gfx1151 -mattr=+wavefrontsize64'; do
    # shellcheck disable=SC2086
    compile -mcpu=$flags <<'EOF'
    WORK v9
    p_if 5
    CALL
    p_endif
    s_addk_i32 s32, 0
    AIM 16, 17
    s_setpc_b64 s[16:17]
EOF
    grep -E '^(buffer|scratch)_|saveexec.*-1|exec.*, -1' code | grep -oE 's_x?or|s_mov|store|load|v[0-9]+' | xargs >got
    [ "$(cat got)" = 's_xor store v9 s_mov store v40 s_or s_xor load v9 s_mov load v40' ] || fail "$flags: $(cat out.s)"
done

# refuses TEXT LINE...: the lines stand in a func that saves v9, and after it.
refuses() {
    printf '%s\n' f: '.exec_begin func' 's_waitcnt 0' 'p_set_inactive v9, v0, 0' 'p_wwm v0, v9' "${@:2}" >in.s
    exits 1 -c -mcpu=gfx900 in.s
    contains stderr "$1"
}
leave=('s_setpc_b64 s[30:31]' .exec_end)
# No way in may miss the saves.
refuses "'g' lies past the saves" '.globl g' g: "${leave[@]}"
refuses "'.Lin' lies past the saves" .Lin: "${leave[@]}" 's_branch .Lin'
refuses "'g' lies past the saves" g: "${leave[@]}" 's_getpc_b64 s[4:5]' 's_add_u32 s4, s4, g@rel32@lo+4' \
    's_addc_u32 s5, s5, g@rel32@hi+12' 's_swappc_b64 s[30:31], s[4:5]'
# The restores need the stack's descriptor.
refuses 'may have changed s2' 's_mov_b32 s2, 0' "${leave[@]}"
compile -mcpu=gfx900 <<'EOF'
    WORK v9
    s_mov_b32 s8, s2
    s_mov_b32 s2, 0
    s_mov_b32 s2, s8
    s_setpc_b64 s[30:31]
EOF
