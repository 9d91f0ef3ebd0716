// flags: -mcpu=gfx1100
// Places count bytes, whatever the text before them holds.
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
amdhsa.printf: ["1:0:漢字漢字漢字漢字漢字漢字漢字漢字"]
amdhsa.targt: x  // warning: metadata-key
.end_amdgpu_metadata
