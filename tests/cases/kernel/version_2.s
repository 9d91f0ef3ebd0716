// flags: -mcpu=gfx900
.hsa_code_object_version 2, 1 // error: write .amdhsa_code_object_version
.hsa_code_object_isa
.if .option.machine_version_major == 9
.amdgpu_hsa_kernel k
.amd_kernel_code_t
  is_ptr64 = 1
.end_amd_kernel_code_t
.endif
