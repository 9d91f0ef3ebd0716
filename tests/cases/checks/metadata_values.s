// flags: -mcpu=gfx90a:xnack- -Wextra
.macro kernel most=256, align=8, more:vararg
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx90a:xnack-
vendor.config: anything
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 16, .kernarg_segment_align: \align, .wavefront_size: 64,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 0, .vgpr_count: 0,
     .max_flat_workgroup_size: \most, \more}
.end_amdgpu_metadata
.endm
.macro pair offset, size, kind, align=8
kernel 256, \align, .args: [{.offset: \offset, .size: \size, .value_kind: \kind}, {.offset: 0, .size: 2, .value_kind: by_value}]
.endm

kernel 256, 8, .reqd_workgroup_size: [16, 16, 1]
kernel 256, 8, .reqd_workgroup_size: [0, 0, 0]
kernel 256, 8, .reqd_workgroup_size: [16, 16, 2] // warning: makes 512 work-items
kernel 256, 8, .reqd_workgroup_size: [64, 0, 0] // warning: dimension of 0
kernel 0 // error: must be 1 to 1024
kernel 1025 // warning: must be 1 to 1024

pair 8, 8, global_buffer
pair 2, 4, by_value
pair 1, 1, by_value // warning: overlaps
pair 12, 8, by_value // warning: lies outside
pair -8, 8, by_value // warning: lies outside
pair 4, 8, global_buffer // warning: no multiple of its size
pair 6, 4, by_value // warning: no multiple of its size
pair 8, 4, global_buffer // warning: a pointer of 8 bytes
pair 8, 4, hidden_group_size_x // warning: has 2 bytes, not 4
pair 8, 8, global_buffer, 4 // warning: a pointer needs 8

kernel 256, 8, .reqd_work_group_size: [1, 1, 1] // warning: did you mean .reqd_workgroup_size?
kernel 256, 8, .offset: 0 // warning: belongs to an argument
kernel 256, 8, .colour: blue // warning: the runtime ignores
