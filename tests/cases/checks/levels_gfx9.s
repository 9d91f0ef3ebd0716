// flags: -mcpu=gfx90a:xnack- --lint
// Without -Wextra, what has no effect on the kernel is quiet.
.include "kernel.inc"
.macro kernel name, vgprs, sgprs, line:vararg
  code \name
  \line
  s_endpgm
  descriptor \name, \vgprs, \sgprs
  .amdhsa_accum_offset 4
  .amdhsa_reserve_flat_scratch 0
  .end_amdhsa_kernel
.endm
kernel in_granule, 4, 8, v_mov_b32 v7, 0
kernel past_granule, 4, 8, v_mov_b32 v8, 0 // error: kernel-registers
kernel aliased, 8, 8, v_accvgpr_write_b32 a0, v4 // error: kernel-accum-offset
kernel spare_sgpr, 8, 8, s_mov_b32 s15, 0
kernel under_vcc, 8, 8, v_cmp_eq_u32 vcc, s14, v0 // error: s14 is beyond
kernel in_block, 8, 16, s_mov_b32 s24, 0 // warning: s24 is beyond
kernel past_block, 8, 16, s_mov_b32 s32, 0 // error: s32 is beyond
kernel lds_at_launch, 8, 8, ds_write_b32 v0, v0 offset:1024

code past_all_lds
  v_mov_b32 v1, 0xff00
  ds_write_b32 v1, v0 offset:256 // warning: reaches byte 65536 of LDS
  s_endpgm
descriptor past_all_lds
  .amdhsa_accum_offset 4
.end_amdhsa_kernel

.macro metadata minor, kind
.amdgpu_metadata
amdhsa.version: [1, \minor]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 4, .wavefront_size: 64,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 0, .vgpr_count: 0,
     .max_flat_workgroup_size: 64, .colour: blue, .args: [{.offset: 0, .size: 8, .value_kind: \kind}]}
.end_amdgpu_metadata
.endm
metadata 0, global_buffer
metadata 0, hidden_none
metadata 0, hidden_global_offset_x
metadata 0, hidden_heap_v1 // warning: metadata-version
metadata 3, global_buffer // warning: metadata-version
