// flags: -mcpu=gfx900 -Wno-metadata-key
.amdgpu_metadata
---
amdhsa.version: [1, 2] ; a comment
// another
amdhsa.kernels: [] # a third
indented:
	- "a;b // c"
	-	it's
...
.end_amdgpu_metadata
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
second: block
.end_amdgpu_metadata

// section .note: 07 00 00 00 3b 00 00 00 20 00 00 00 41 4d 44 47 50 55 00 00 83 ae 61 6d 64 68 73 61 2e 6b 65 72
// section .note: 6e 65 6c 73 90 ae 61 6d 64 68 73 61 2e 76 65 72 73 69 6f 6e 92 01 02 a8 69 6e 64 65 6e 74 65 64
// section .note: 92 a8 61 3b 62 20 2f 2f 20 63 a4 69 74 27 73 00 07 00 00 00 30 00 00 00 20 00 00 00 41 4d 44 47
// section .note: 50 55 00 00 83 ae 61 6d 64 68 73 61 2e 6b 65 72 6e 65 6c 73 90 ae 61 6d 64 68 73 61 2e 76 65 72
// section .note: 73 69 6f 6e 92 01 02 a6 73 65 63 6f 6e 64 a5 62 6c 6f 63 6b
