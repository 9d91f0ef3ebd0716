// flags: -mcpu=gfx900 -Wno-metadata-key
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
numbers: [0x10, 010, 0b11, -3, "12", 4294967296, 1.5, ""]
words: [true, True, yes, null, !str 12, !nil "", !float 1]
nothing:
7: numbers sort before names
.end_amdgpu_metadata

// section .note: 07 00 00 00 8b 00 00 00 20 00 00 00 41 4d 44 47 50 55 00 00 86 07 b9 6e 75 6d 62 65 72 73 20 73
// section .note: 6f 72 74 20 62 65 66 6f 72 65 20 6e 61 6d 65 73 ae 61 6d 64 68 73 61 2e 6b 65 72 6e 65 6c 73 90
// section .note: ae 61 6d 64 68 73 61 2e 76 65 72 73 69 6f 6e 92 01 02 a7 6e 6f 74 68 69 6e 67 90 a7 6e 75 6d 62
// section .note: 65 72 73 98 10 08 03 fd 0c cf 00 00 00 01 00 00 00 00 ca 3f c0 00 00 cb 00 00 00 00 00 00 00 00
// section .note: a5 77 6f 72 64 73 97 c3 a4 54 72 75 65 a3 79 65 73 a4 6e 75 6c 6c a2 31 32 c0 ca 3f 80 00 00 00
