#!/bin/bash
# Descriptors and metadata are raised to fit what the passes take, and are otherwise left alone.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# has KEY VALUE: in the listing that is in `stdout`.
has() {
    grep -qE "^[ 	-]*$1:? +$2\$" stdout || fail "$1 is not $2: $(grep -F -- "$1" stdout)"
}

# describe SETTING...: the descriptor and the metadata of the kernel `k`.
describe() {
    printf '.rodata\n.p2align 6\n.amdhsa_kernel k\n'
    printf '.amdhsa_%s\n' "$@"
    cat <<END
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8, .group_segment_fixed_size: 0,
     .private_segment_fixed_size: 32, .wavefront_size: 64, .sgpr_count: 1, .vgpr_count: 7, .agpr_count: ${agprs:-0},
     .max_flat_workgroup_size: 64}
.end_amdgpu_metadata
END
}

cat >own.s <<'END'
k:
.exec_begin kernel
    .exec_scratch s[20:21]
    .wwm_vgpr t, 6
    v_cmp_eq_u32 vcc, 0, v0
    p_if vcc
        v_mov_b32 %t[5], v0
    p_endif
    global_store_dword v0, %t[5], s[0:1]
    s_endpgm
.exec_end
END

# AGPRs move up with the offset, and a value may come late.
{ cat own.s; agprs=3 describe 'next_free_vgpr late' 'next_free_sgpr 2' 'accum_offset 4' 'reserve_vcc 0'; echo 'late = 7'; } >case.s
exits 0 -S -mcpu=gfx90a case.s
has .amdhsa_accum_offset 8
has .amdhsa_next_free_vgpr 11
has .amdhsa_next_free_sgpr 22
has .amdhsa_reserve_vcc 1
has .vgpr_count 11
has .sgpr_count 28
has .private_segment_fixed_size 32

{ cat own.s; describe 'next_free_vgpr 64' 'next_free_sgpr 80'; } >case.s
exits 0 -S -mcpu=gfx900 case.s
has .amdhsa_next_free_vgpr 64
has .amdhsa_next_free_sgpr 80

# A plain kernel reaches a managed function through a plain one. Another is never called.
cat >calls.s <<'END'
.macro jump how:vararg
    s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, target@rel32@lo+4
    s_addc_u32 s5, s5, target@rel32@hi+12
    \how
.endm
.macro whole_wave name, vgpr
.type \name, @function
\name:
.exec_begin func
    p_set_inactive \vgpr, v0, 0
    p_wwm v0, \vgpr
    s_setpc_b64 s[30:31]
.exec_end
.endm
whole_wave leaf, v50
whole_wave unused, v100
.type middle, @function
middle:
    target = leaf
    jump s_setpc_b64 s[4:5]
.p2align 8
k:
    s_mov_b32 s32, 32
    target = middle
    jump s_swappc_b64 s[30:31], s[4:5]
    s_endpgm
END
sizes=('next_free_vgpr 1' 'next_free_sgpr 33' 'private_segment_fixed_size 32')
{ cat calls.s; describe "${sizes[@]}"; } >case.s
exits 0 -S -mcpu=gfx1100 -mwavefrontsize64 case.s
has .amdhsa_next_free_vgpr 51
has .amdhsa_private_segment_fixed_size 48
has .amdhsa_enable_private_segment 1
has .vgpr_count 51
has .private_segment_fixed_size 48
exits 1 -S -mcpu=gfx900 case.s
contains stderr "has no stack"

# A call to an unknown place may lead to either.
{ sed 's/jump s_swappc/s_swappc/' calls.s; describe "${sizes[@]}"; } >case.s
exits 0 -S -mcpu=gfx1100 -mwavefrontsize64 case.s
has .amdhsa_next_free_vgpr 101
has .amdhsa_private_segment_fixed_size 48

cat own.s - >case.s <<'END'
.amdgpu_pal_metadata
amdpal.pipelines:
  - .hardware_stages:
      .cs: {.entry_point_symbol: k, .sgpr_count: 4, .vgpr_count: 1}
.end_amdgpu_pal_metadata
END
exits 0 -S -triple=amdgcn-amd-amdpal -mcpu=gfx900 case.s
has .vgpr_count '(7|0x7)'
has .sgpr_count '(26|0x1a)' # with vcc and the xnack mask

# Shared VGPRs keep their numbers: v4 is the first.
shares() {
    printf '%s\n' '.p2align 8' k: '.exec_begin kernel' "$@" 'v_mov_b32 v4, v3' s_endpgm .exec_end
    describe 'next_free_vgpr 4' 'next_free_sgpr 8' 'shared_vgpr_count 1'
}
shares '.wwm_vgpr t, 3' 'v_mov_b32 %t[0], 0' >shared.s
exits 0 -w -S -mcpu=gfx1030 -mwavefrontsize64 shared.s
has .amdhsa_next_free_vgpr 4
shares '.wwm_vgpr t, 4' 'v_mov_b32 %t[0], 0' >shared.s
exits 1 -w -S -mcpu=gfx1030 -mwavefrontsize64 shared.s
contains stderr 'more VGPRs would renumber its shared ones'

# Outside HSA, nothing says where a gfx90a's AGPRs start.
printf '%s\n' m: '.exec_begin kernel' '.wwm_vgpr t' 'v_accvgpr_write_b32 a0, v0' 'v_mov_b32 %t, 0' s_endpgm .exec_end >agprs.s
exits 1 -S -triple=amdgcn-amd-amdpal -mcpu=gfx90a agprs.s
contains stderr 'cannot move the AGPRs'
sed -i 's/a0, v0/a0, v3/' agprs.s
exits 0 -S -triple=amdgcn-amd-amdpal -mcpu=gfx90a agprs.s
