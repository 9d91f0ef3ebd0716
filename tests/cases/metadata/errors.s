// flags: -mcpu=gfx900
.amdgpu_metadata
amdhsa.version: [1, 2] // error: must have the key amdhsa.kernels
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1] // error: must list 2 integers
amdhsa.kernels: []
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, minor] // error: not evaluated
amdhsa.kernels: []
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
amdhsa.printf: ["12"] // error: write !str
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .language: C // error: must be one of
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
a: 1 // note: first appears here
a: 2 // error: twice
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
a: b: c // error: not valid YAML
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
a: &x 1
b: *x // error: aliases
.end_amdgpu_metadata
.amdgpu_metadata
a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[ // error: 32 deep
.end_amdgpu_metadata
