#!/bin/bash
# A kernel's registers and stack cover its callees in every input, or the build stops.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >macros.s <<'END'
.macro address name
    s_getpc_b64 s[10:11]
    s_add_u32 s10, s10, \name@rel32@lo+4
    s_addc_u32 s11, s11, \name@rel32@hi+12
.endm
.macro call name
    address \name
    s_swappc_b64 s[30:31], s[10:11]
.endm
.macro call_from_table
    address table
    s_load_dwordx2 s[10:11], s[10:11], 0
    s_waitcnt lgkmcnt(0)
    s_swappc_b64 s[30:31], s[10:11]
.endm
.macro function name
.globl \name
.hidden \name
.type \name, @function
\name:
.endm
.macro whole_wave name, vgpr, body:vararg
function \name
.exec_begin func
    p_set_inactive \vgpr, v0, 0
    p_wwm v0, \vgpr
    \body
    s_setpc_b64 s[30:31]
.exec_end
.endm
END

# write FILE LINE...
write() {
    printf '%s\n' '.include "macros.s"' "${@:2}" >"$1"
}

# kernel LINE...: k.s, with 8 VGPRs and 32 bytes of stack. $settings adds to its descriptor.
kernel() {
    write k.s .text '.globl k' '.p2align 8' '.type k, @function' k: "$@" s_endpgm .rodata '.p2align 6' \
        '.amdhsa_kernel k' '.amdhsa_next_free_vgpr 8' '.amdhsa_next_free_sgpr 40' \
        '.amdhsa_private_segment_fixed_size 32' "${settings[@]/#/.amdhsa_}" .end_amdhsa_kernel .amdgpu_metadata \
        'amdhsa.version: [1, 2]' 'amdhsa.kernels:' \
        '  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8, .wavefront_size: 64,' \
        '     .group_segment_fixed_size: 0, .private_segment_fixed_size: 32, .sgpr_count: 40, .vgpr_count: 8,' \
        '     .max_flat_workgroup_size: 64}' .end_amdgpu_metadata .text
}

# mixes STATUS CHECK...: links k and f as sources, as objects and as one of each, and runs CHECK after each.
mixes() {
    exits 0 "${target[@]}" -c k.s -o k.o
    exits 0 "${target[@]}" -c f.s -o f.o
    for k in k.s k.o; do
        for f in f.s f.o; do
            exits "$1" "${target[@]}" $f $k -o a.co
            "${@:2}"
        done
    done
}

has() {
    grep -qE "^[ 	-]*$1:? +$2\$" stdout || fail "$1 is not $2: $(grep -F -- "$1" stdout)"
}

# linked_has VGPRS STACK
linked_has() {
    same stderr /dev/null
    exits 0 dis a.co
    has .vgpr_count "$1"
    has .amdhsa_next_free_vgpr $((($1 + 3) / 4 * 4))
    has .private_segment_fixed_size "$2"
    has .amdhsa_private_segment_fixed_size "$2"
    # Its listing has the raised sizes already.
    mv stdout listing.s
    exits 0 listing.s -o again.co
    exits 0 dis again.co
    has .amdhsa_private_segment_fixed_size "$2"
}

target=(-mcpu=gfx1100 -mwavefrontsize64)
settings=('enable_private_segment 1')
stack='s_mov_b32 s32, 32'

# ---- Managed callees ----

write f.s 'whole_wave f, v50'
kernel "$stack" 'call f'
mixes 0 linked_has 51 48

# What the kernel's own source added is not added twice.
kernel "$stack" 'call g'
printf '%s\n' 'whole_wave g, v41, call f' >>k.s
mixes 0 linked_has 51 64

kernel "$stack" call_from_table
write f.s 'whole_wave f, v50' .data '.globl table' '.hidden table' 'table: .quad f'
mixes 0 linked_has 51 48

# A function without a name, behind a plain one.
write f.s '.Lbody:' '.exec_begin func' 'p_set_inactive v50, v0, 0' 'p_wwm v0, v50' 's_setpc_b64 s[30:31]' .exec_end \
    'function f' 's_branch .Lbody'
kernel "$stack" 'call f'
mixes 0 linked_has 51 48

# The strong definition is the one that counts.
write f.s 'whole_wave f, v50'
printf '%s\n' '.weak f' '.hidden f' 'f: s_setpc_b64 s[30:31]' >>k.s
mixes 0 linked_has 51 48

write f.s 'whole_wave f, v50, call f'
kernel "$stack" 'call f'
mixes 1 contains stderr "'.set f.recursion_depth, N'"
echo '.set f.recursion_depth, 5' >>f.s
mixes 0 linked_has 51 112
echo '.set f.recursion_depth, 1 << 30' >>f.s
mixes 1 contains stderr 'more than gfx1100 has'

write f.s 'whole_wave f, v50'
kernel 's_cbranch_scc0 1f' "$stack" 1: 'call f'
mixes 1 contains stderr 's32 is not set on every path'

# A callee for the other wave size.
kernel "$stack" 'call f'
write f.s '.wave_size 32' 'whole_wave f, v50'
mixes 1 contains stderr 'is launched with 64 lanes, but its code is assembled for 32'
write f.s '.wave_size 32' 'function f' 's_and_saveexec_b32 s4, s5' 's_mov_b32 exec_lo, s4' 's_setpc_b64 s[30:31]'
mixes 0 contains stderr '[kernel-wave-size]'
write f.s 'function f' 'v_cmp_eq_u32 vcc, 0, v0' 's_setpc_b64 s[30:31]'
mixes 0 linked_has 8 32
kernel '.wave_size 32' '.exec_begin kernel' 'v_cmp_eq_u32 vcc_lo, 0, v0' 'p_if vcc_lo' 'v_mov_b32 v0, 0' p_endif s_endpgm \
    .exec_end '.wave_size 64'
exits 1 "${target[@]}" -w -fpermissive -c k.s

# passes_on STATUS LINE...: f saves a register and has these lines; g, in the kernel's file, reads a stack argument.
passes_on() {
    write f.s 'function f' '.exec_begin func' 'p_set_inactive v50, v0, 0' 'p_wwm v0, v50' "${@:2}" \
        's_setpc_b64 s[30:31]' .exec_end
    kernel 's_mov_b32 s32, 0' 'call f'
    printf '%s\n' "${reader[@]}" >>k.s
    if [ "$1" = 0 ]; then
        mixes 0 linked_has 51 48
    else
        mixes 1 contains stderr 'reads a stack argument at offset 4'
        printf '%s\n' "${reader[@]}" >>f.s
        exits 1 "${target[@]}" -c f.s
        contains stderr 'store it at the new one'
    fi
}
load=('scratch_load_b32 v0, off, s32 offset:4' 's_waitcnt 0' 's_setpc_b64 s[30:31]')
reader=('function g' "${load[@]}")
passes_on 1 'call g'
passes_on 1 's_addk_i32 s32, 16' 'scratch_store_b32 off, v1, s32 offset:-4' 's_addk_i32 s32, -16' 'call g'
passes_on 0 'scratch_store_b32 off, v1, s32 offset:4' 'call g'
reader=('function g' 's_branch h' 'function h' "${load[@]}")
passes_on 1 'call g'
reader=('function g' 'scratch_store_b32 off, v1, s32 offset:4' "${load[@]}")
passes_on 0 'call g'
reader=('function g' 'scratch_store_b32 v2, v1, s32' "${load[@]}")
passes_on 0 'call g'
reader=('function g' "${load[@]}" .data '.globl table' '.hidden table' 'table: .quad g')
kernel "$stack" 'call f'
write f.s 'whole_wave f, v50, call_from_table' '.set f.recursion_depth, 1' "${reader[@]}"
exits 1 "${target[@]}" -c f.s
contains stderr 'reads a stack argument at offset 4'
write f.s 'whole_wave f, v50, call g' 'function g' 'scratch_store_b32 off, v0, s32 offset:-4' "${load[2]}"
exits 1 "${target[@]}" -c f.s
contains stderr 'reaches below s32'

# One candidate that reads it is enough, until the caller has moved s32.
moved=('s_addk_i32 s32, 16' call_from_table 's_addk_i32 s32, -16')
# forwards LINE...: f.s, in which f saves a register and has these lines.
forwards() {
    write f.s 'function f' '.exec_begin func' 'p_set_inactive v50, v0, 0' 'p_wwm v0, v50' 's_mov_b64 s[96:97], s[30:31]' \
        "$@" 's_mov_b64 s[30:31], s[96:97]' "${load[2]}" .exec_end '.set f.recursion_depth, 1' 'function h' "${load[2]}" "${reader[@]}"
}
reader+=('.quad h')
forwards call_from_table
exits 1 "${target[@]}" -c f.s
contains stderr 'a function that this pointer may lead to reads a stack argument at offset 4'
forwards "${moved[@]}"
exits 0 "${target[@]}" -c f.s
# What f is given may be meant for a callee that cannot be read: behind a pointer, in another file, or indexing.
reader=('function indexes' 'scratch_load_b32 v0, v1, s32' "${load[@]:1}" .data 'table: .quad h' .text)
for call in call_from_table 'call elsewhere' 'call indexes'; do
    for giver in 's_mov_b32 s32, 8;scratch_store_b32 off, v1, off offset:12;call f' \
        's_mov_b32 s32, 8;s_add_i32 s4, s32, 4;scratch_store_b32 off, v1, s4;call middle'; do
        IFS=';' read -ra lines <<<"$giver"
        kernel "${lines[@]}"
        printf '%s\n' .text 'function middle' 's_branch f' '.include "body.s"' >>k.s
        forwards "$call"
        sed 1d f.s >body.s
        exits 1 "${target[@]}" -c k.s
        contains stderr 'move s32 past the incoming arguments (8 bytes for each lane)'
        forwards "${moved[0]}" "$call" "${moved[2]}"
        sed 1d f.s >body.s
        exits 0 "${target[@]}" -c k.s
    done
    # The kernel's own frame holds no argument.
    forwards "$call"
    sed 1d f.s >body.s
    sed -i 's/s_add_i32 s4, s32, 4/s_add_i32 s4, s32, -4/' k.s
    exits 0 "${target[@]}" -c k.s
done

# Unwind rules cannot know of the steps of s32 and the callee-saved registers that gfxas adds.
# unwinds STATUS RULE LINE...
unwinds() {
    write f.s 'function f' .cfi_startproc "$2" '.exec_begin func' "${@:3}" "${load[2]}" .exec_end .cfi_endproc
    exits "$1" "${target[@]}" -c f.s
}
unwinds 0 '.cfi_def_cfa s32, 0' 'p_set_inactive v50, v0, 0' 'p_wwm v0, v50'
unwinds 0 '' 'p_set_inactive v50, v0, 0' 'p_wwm v0, v50' 'call g'
unwinds 1 '.cfi_def_cfa s32, 0' 'p_set_inactive v50, v0, 0' 'p_wwm v0, v50' 'call g'
contains stderr 'because gfxas moves s32'
unwinds 1 '' '.wwm_vgpr t, 9' 'p_set_inactive %t[8], v0, 0' '.cfi_undefined v0' 'p_wwm v0, %t[8]'
contains stderr 'because gfxas takes callee-saved registers'

# ld.lld raises no caller, so it refuses an object that leaves that to the link.
if command -v ld.lld-22 >/dev/null; then
    kernel "$stack" 'call f'
    write f.s 'whole_wave f, v50'
    mixes 0 lacks a.co deplibs
    ! ld.lld-22 -shared k.o f.o -o a.co 2>stderr || fail "ld.lld links a callee for which there is no room"
    contains stderr "only gfxas gives the callers of 'f' room"
    ld.lld-22 -shared --no-dependent-libraries k.o f.o -o a.co
    # Its own kernel is not its only possible caller.
    echo 'whole_wave f, v50' >>k.s
    exits 0 "${target[@]}" -c k.s
    contains k.o "the callers of 'f'"
    # One that no other object can call, or that takes nothing.
    sed '/^.globl \\name/d' macros.s >local.s
    sed -i 's/macros.s/local.s/' k.s
    write f.s g: '.exec_begin func' 'p_set_inactive v50, v0, 0' 'p_wwm v0, v50' 's_setpc_b64 s[30:31]' .exec_end \
        'function h' '.exec_begin func' 'p_if vcc' 'v_mov_b32 v0, 0' p_endif \
        's_setpc_b64 s[30:31]' .exec_end
    exits 0 "${target[@]}" -c k.s f.s
    ld.lld-22 -shared k.o f.o -o a.co
    printf '%s\n' .data '.quad g' >>f.s
    exits 0 "${target[@]}" -c f.s
    contains f.o "the callers of 'g'"
fi

# A callee's AGPRs follow the raised VGPRs.
write f.s 'whole_wave f, v50, v_accvgpr_write_b32 a60, 0'
target=(-mcpu=gfx942)
settings=('enable_private_segment 1' 'accum_offset 8')
kernel "$stack" 'call f'
exits 0 "${target[@]}" k.s f.s -o a.co
exits 0 dis a.co
has .amdhsa_accum_offset 52
has .amdhsa_next_free_vgpr 120
has .vgpr_count 113
write f.s 'whole_wave f, v50'

target=(-mcpu=gfx900)
settings=('user_sgpr_private_segment_buffer 1' 'system_sgpr_private_segment_wavefront_offset 1')
kernel 's_mov_b32 s32, 32 * 64' 'call f'
mixes 1 contains stderr "lacks the wave's offset"
buffer=('s_add_u32 s0, s0, s5' 's_addc_u32 s1, s1, 0' 's_mov_b32 s32, 32 * 64')
kernel "${buffer[@]}" 'call f'
mixes 0 linked_has 51 48

# ---- Hand-written callees ----

write f.s 'function f' 'buffer_store_dword v0, off, s[0:3], s32 offset:4' 's_setpc_b64 s[30:31]'
mixes 1 contains stderr 'byte 36 of scratch memory'
kernel "${buffer[@]::2}" 's_mov_b32 s32, 24 * 64' 'call f'
mixes 0 linked_has 8 32

target=(-mcpu=gfx1100 -mwavefrontsize64)
settings=('enable_private_segment 1')
kernel 's_mov_b32 s32, 0' 'call f'
write f.s 'function f' 's_mov_b32 s33, s32' 's_addk_i32 s32, 32' 'call g' 's_mov_b32 s32, s33' 's_endpgm' \
    'function g' 'scratch_store_b64 off, v[0:1], s32' 's_setpc_b64 s[30:31]'
mixes 1 contains stderr 'byte 39 of scratch memory'

for use in 'v_mov_b32 v90, v0' '.long 0x7eb40300'; do
    write f.s 'function f' "$use" 's_setpc_b64 s[30:31]'
    mixes 1 contains stderr 'error: v90 is beyond'
done
kernel '.long 0x7eb40300'
exits 1 "${target[@]}" -c k.s
contains stderr 'error: v90 is beyond'

# An object's own faults stop the link, but doubts about it are not raised again.
kernel 'v_mov_b32 v90, v0'
exits 0 "${target[@]}" -fpermissive -c k.s
exits 1 k.o -o a.co
contains stderr 'error: v90 is beyond'
exits 0 -fpermissive k.o -o a.co
kernel 'scratch_store_b32 v1, v0, off offset:32'
exits 0 "${target[@]}" -c k.s
contains stderr '[kernel-scratch]'
exits 0 -Werror k.o -o a.co

# What a pointer leads to is not certain.
kernel call_from_table
printf '%s\n' .data '.globl table' '.hidden table' 'table: .quad f' >>f.s
mixes 0 contains stderr 'warning: v90 is beyond'

# Code that is never called does not count, and needs no .type.
kernel 'call f' s_endpgm 'unused: v_mov_b32 v99, 0'
write f.s '.globl f' '.hidden f' 'f: s_setpc_b64 s[30:31]' 'other: v_mov_b32 v90, 0' 's_setpc_b64 s[30:31]'
mixes 0 linked_has 8 32

# ---- Graphics ----

write f.s 'whole_wave f, v50'
shader=('.include "f.s"' main: "$stack" 'call f' s_endpgm)
pal=(-S -triple=amdgcn-amd-amdpal -mcpu=gfx1100)
printf '%s\n' "${shader[@]}" .amdgpu_pal_metadata 'amdpal.pipelines: [{.registers: {0x2e12: 0x2f0000}}]' \
    .end_amdgpu_pal_metadata >pal.s
exits 0 "${pal[@]}" pal.s
has '(0x2e12|11794)' '(0x2f0006|3080198)'
has '(0x2e13|11795)' '(0x)?1'
has .scratch_memory_size '(0x10|16)'

printf '%s\n' "${shader[@]}" '.amd_amdgpu_pal_metadata 0x2e12, 0, 0x10000027, 1, 0x1000004a, 32' >pal.s
exits 0 "${pal[@]}" -mwavefrontsize64 pal.s
for pair in '0x2e12, 0xc' '0x2e13, 0x1' '0x10000027, 0x33' '0x1000004a, 0x30'; do
    has .amd_amdgpu_pal_metadata "$pair"
done

write pal.s "${shader[@]:1}"
exits 1 "${pal[@]:1}" pal.s f.s -o a.co
contains stderr 'join the two with .include'

printf '%s\n' '.include "f.s"' '.p2align 8' k: .amd_kernel_code_t 'enable_sgpr_private_segment_buffer = 1' \
    'enable_sgpr_private_segment_wave_byte_offset = 1' 'workitem_private_segment_byte_size = late' \
    .end_amd_kernel_code_t "${buffer[@]}" 'call f' s_endpgm 'late = 32' >mesa.s
mesa=(-S -triple=amdgcn-amd-mesa3d -mcpu=gfx900:xnack-)
exits 0 "${mesa[@]}" mesa.s
mapfile -t words < <(awk '$1 == ".long" { print $2 }' stdout)
# The granules, the stack, and the counts. The mask is in s[40:41].
[ "$((words[12])) $((words[15])) $((words[21]))" = "$((5 << 6 | 12)) 48 $((51 << 16 | 42))" ] || fail "${words[*]}"
sed -i /wave_byte_offset/d mesa.s
exits 1 "${mesa[@]}" mesa.s
contains stderr 'has no stack'

# config WORD...: the shader, with these words in .AMDGPU.config. Leaves in `words` what they become.
config() {
    printf '%s\n' '.section .AMDGPU.config' "${@/#/.long }" .text "${shader[@]}" 'late = 3 << 12' >mesa.s
    exits 0 -S -triple=amdgcn-amd-mesa3d "${target[@]}" mesa.s
    mapfile -t words < <(awk '$1 == ".long" { gsub(/,|\.long/, " "); for (i = 1; i <= NF; i++) print $i }' stdout)
}
target=(-mcpu=gfx1100)
config 0xb848 0xe02f0000 0xb84c 4 0xb860 late 4 0
[ "$(printf '%x ' "${words[@]}")" = 'b848 e02f0006 b84c 5 b860 5000 4 0 ' ] || fail "${words[*]}"
target=(-mcpu=gfx900:xnack-)
shader=('.include "f.s"' main: 's_load_dwordx4 s[0:3], s[6:7], 0' 's_waitcnt 0' "${buffer[@]}" 'call f' s_endpgm)
config 0xb028 0x41 0x286e8 0
[ "$(printf '%x ' "${words[@]}")" = 'b028 14c 286e8 1000 ' ] || fail "${words[*]}"
sed -i /0x286e8/s/0x286e8/8/ mesa.s
exits 1 "${mesa[@]}" mesa.s
contains stderr SPI_TMPRING_SIZE

# A call may lead past a callee's first instruction.
cat >inside.s <<'END'
.include "macros.s"
.p2align 8
.globl k
k:  s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, g@rel32@lo+8
    s_addc_u32 s5, s5, g@rel32@hi+16
    s_swappc_b64 s[30:31], s[4:5]
    s_endpgm
function g
    s_setpc_b64 s[30:31]
    v_mov_b32 v100, 0
    s_setpc_b64 s[30:31]
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr 4
.amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
END
exits 1 -mcpu=gfx1100 inside.s
contains stderr "v100 is beyond the registers of 'k'"
