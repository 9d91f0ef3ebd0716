#!/bin/bash
# gfx940 and gfx941 are gfx942 under their own names and e_flags.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# source_for PROCESSOR
source_for() {
    cat <<END
.amdgcn_target "amdgcn-amd-amdhsa--$1:xnack-"
.globl k
.p2align 8
.type k,@function
k:  v_mov_b64 v[0:1], 0
    v_mov_b64 v[2:3], 0
    s_nop 1
    v_mfma_f32_16x16x8_xf32 a[0:3], v[0:1], v[2:3], a[0:3]
    v_cvt_f32_fp8 v0, v1 src0_sel:BYTE_0
    global_store_dword v[0:1], v2, off sc0 sc1
    s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--$1:xnack-
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8, .group_segment_fixed_size: 0,
     .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 14, .vgpr_count: 8, .agpr_count: 4,
     .max_flat_workgroup_size: 256}
.end_amdgpu_metadata
END
}

source_for gfx942 >gfx942.s
exits 0 -c gfx942.s
exits 0 -show-encoding gfx942.s
grep encoding stdout >expected

for row in gfx940:0:0640 gfx941:1:064b; do
    IFS=: read -r name stepping flags <<<"$row"
    source_for "$name" >k.s
    exits 0 -show-encoding k.s
    grep encoding stdout | diff expected - || fail "$name has other encodings"
    exits 0 -Werror -mcpu="$name:xnack-" -c k.s
    exits 0 -Werror k.o
    [ "$(od -An -tx2 -j48 -N2 k.hsaco)" = " $flags" ] || fail "$name has the wrong e_flags"
    exits 0 info k.hsaco
    contains stdout "$name:xnack-"
    exits 0 lint k.hsaco
    exits 0 dis k.hsaco -o again.s
    exits 0 again.s
    same k.hsaco again.hsaco

    exits 0 -mcpu="$name" -show-encoding <<<'s_mov_b32 s0, .amdgcn.gfx_generation_stepping'
    contains stdout "s0, $stepping"
    exits 1 -mcpu="$name" -show-encoding <<<'v_prng_b32 v0, v1'
    exits 1 -mcpu=gfx942:xnack- k.s
    exits 1 k.o gfx942.o
    contains stderr 'cannot link'
done
