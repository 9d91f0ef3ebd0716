// flags: -mcpu=gfx1101
// Each of four SIMDs has 1,536 VGPRs, and hands them out 24 at a time.
.include "kernel.inc"
.macro kernel name, vgprs, most, more:vararg
descriptor \name, \vgprs
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: \name, .symbol: \name\().kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8, .wavefront_size: 32,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 0, .vgpr_count: 0,
     .max_flat_workgroup_size: \most, \more}
.end_amdgpu_metadata
.endm
kernel fits, 192, 1024
kernel may_not_fit, 256, 768 // warning: leave room for 640
kernel cannot_fit, 200, 1024, .reqd_workgroup_size: [32, 32, 1] // error: leave room for 896
