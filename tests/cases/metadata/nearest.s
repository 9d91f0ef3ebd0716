// flags: -mcpu=gfx900
.amdgpu_metadata
amdhsa.version: [1, 2] // error: must have the key amdhsa.kernels
amdhsa.kernel: [] // note: did you mean it here?
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .args: [{.size: 8, .offset: 0, .value_kind: global_bufer}]} // error: did you mean 'global_buffer'?
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
amdhsa.traget: x // warning: did you mean amdhsa.target?
.end_amdgpu_metadata
