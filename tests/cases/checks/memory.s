// flags: -mcpu=gfx1100 --lint -Wextra -Wno-kernel-initial-sgprs -Wno-wait-missing
.include "kernel.inc"
code no_lds
  ds_swizzle_b32 v0, v0 offset:0x8000
  ds_store_b32 v0, v0 // warning: 'no_lds' has none
  s_endpgm
descriptor no_lds
.end_amdhsa_kernel

code far
  ds_store_b32 v0, v0 offset:252
  ds_store_b32 v0, v0 offset:256 // warning: an offset of 256 is past
  v_mov_b32 v1, 200
  ds_store_b32 v1, v0 offset:52
  ds_store_b32 v1, v0 offset:100 // warning: at least byte 300 of LDS
  scratch_store_b64 off, v[0:1], off offset:8
  scratch_store_b64 off, v[0:1], off offset:12 // error: at least byte 19 of scratch
  s_endpgm
descriptor far
  .amdhsa_group_segment_fixed_size 256 // note: is 256 here
  .amdhsa_enable_private_segment 1
  .amdhsa_private_segment_fixed_size 16 // note: is 16 here
.end_amdhsa_kernel

code disabled
  scratch_load_b32 v0, off, off // error: write .amdhsa_enable_private_segment 1
  s_endpgm
descriptor disabled
  .amdhsa_private_segment_fixed_size 16
.end_amdhsa_kernel

code dynamic
  ds_store_b32 v0, v0 offset:4096
  scratch_load_b32 v0, off, off offset:64
  s_endpgm
descriptor dynamic
  .amdhsa_enable_private_segment 1
  .amdhsa_uses_dynamic_stack 1
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: dynamic, .symbol: dynamic.kd, .kernarg_segment_size: 4, .kernarg_segment_align: 4,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 32, .sgpr_count: 0,
     .vgpr_count: 1, .max_flat_workgroup_size: 64,
     .args: [{.offset: 0, .size: 4, .value_kind: dynamic_shared_pointer}]}
.end_amdgpu_metadata
