// flags: -mcpu=gfx942 --lint -Wno-wait-missing
.include "kernel.inc"
code k
  s_load_dwordx2 s[4:5], s[0:1], 12 // warning: bytes 12 to 19 of the arguments, and so half of a pointer
  s_load_dwordx4 s[4:7], s[0:1], 4 // warning: s[4:5] gets bytes 4 to 11
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v0, s[4:5] // note: used as an address
  s_load_dwordx2 s[4:5], s[0:1], 20 // A pointer's high half and a number.
  s_load_dwordx4 s[4:7], s[0:1], 16 // Three dwords, widened.
  s_load_dwordx2 s[4:5], s[0:1], 24 // warning: bytes 24 to 31
  s_endpgm
descriptor k
  .amdhsa_accum_offset 4
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 28, .kernarg_segment_align: 8, .wavefront_size: 64,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 8, .vgpr_count: 1,
     .max_flat_workgroup_size: 64,
     .args: [{.offset: 0, .size: 4, .value_kind: by_value}, {.offset: 8, .size: 8, .value_kind: global_buffer},
             {.offset: 16, .size: 8, .value_kind: global_buffer}, {.offset: 24, .size: 4, .value_kind: by_value}]}
.end_amdgpu_metadata
