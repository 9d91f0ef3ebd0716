// flags: -mcpu=gfx90a:xnack+
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack+"
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-" // error: is being assembled for
.amdgcn_target "amdgcn-amd-amdhsa--gfx908" // error: is being assembled for
.amdhsa_code_object_version 3 // error: must be 4 to 6
.amd_kernel_code_t // error: .amdhsa_kernel
  is_ptr64 = 1
.end_amd_kernel_code_t
