// flags: -triple=amdgcn-mesa-mesa3d -mcpu=gfx900
.amdgpu_hsa_kernel k
k:
.amd_kernel_code_t
  compute_pgm_rsrc1_vgprs = (vgprs - 1) / 4
  float_mode = 240
  kernarg_segment_byte_size = 24
  workitem_vgpr_count = vgprs
.end_amd_kernel_code_t
.set vgprs, 13
.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx900"

// section .text: 01 00 00 00 02 00 00 00 01 00 09 00 00 00 00 00 00 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .text: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 03 00 0f 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .text: 00 00 00 00 00 00 00 00 18 00 00 00 00 00 00 00 00 00 00 00 00 00 0d 00 00 00 00 00 00 00 00 00
// section .text: 00 00 00 00 04 04 04 06 ff ff ff ff 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .text: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .text: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .text: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
// section .text: 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00

// section .note: 04 00 00 00 1a 00 00 00 0b 00 00 00 41 4d 44 00 61 6d 64 67 63 6e 2d 6d 65 73 61 2d 6d 65 73 61
// section .note: 33 64 2d 2d 67 66 78 39 30 30 00 00
