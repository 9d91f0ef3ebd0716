// flags: -mcpu=gfx1030 -Wextra
.include "kernel.inc"
code k
  v_mov_b32 v5, s0 // note: v5 is used here
  s_endpgm
descriptor k, 256
  .amdhsa_kernarg_size 8 // note: is 8 here
  .amdhsa_group_segment_fixed_size 64
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 1] // warning: metadata-version
amdhsa.target: amdgcn-amd-amdhsa--gfx1031 // warning: metadata-target
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .kernarg_segment_size: 16 // warning: makes it 8
    .kernarg_segment_align: 12 // warning: power of two
    .group_segment_fixed_size: 0 // warning: makes it 64
    .private_segment_fixed_size: 4 // warning: makes it 0
    .uses_dynamic_stack: true // warning: metadata-mismatch
    .workgroup_processor_mode: 0 // warning: makes it 1
    .wavefront_size: 64 // warning: makes it 32
    .sgpr_count: 200 // warning: does not allot
    .vgpr_count: 5 // warning: needs 6
    .max_flat_workgroup_size: 1024 // warning: leave room for 512
.end_amdgpu_metadata
