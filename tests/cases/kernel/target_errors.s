// flags: -mcpu=gfx90a
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-" // error: is being assembled for
.amdgcn_target "amdgcn-amd-amdhsa--gfx908" // error: is being assembled for
.amdhsa_code_object_version 3 // error: must be 4 to 6
.hsa_code_object_version 2, 1 // error: .amdhsa_code_object_version
.hsa_code_object_isa // error: .amdgcn_target
.amdgpu_hsa_kernel k // error: .amdhsa_kernel
.amd_kernel_code_t // error: .amdhsa_kernel
  is_ptr64 = 1
.end_amd_kernel_code_t
