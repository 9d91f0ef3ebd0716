// flags: -triple=amdgcn-amd-amdpal -mcpu=gfx1030
.amd_amdgpu_pal_metadata 0x2c0b, 1, 0x2c0a, 2, 0x2c0b, 4
.amd_amdgpu_pal_metadata 0x2c0a, 8

// section .note: 04 00 00 00 10 00 00 00 0c 00 00 00 41 4d 44 00 0a 2c 00 00 0a 00 00 00 0b 2c 00 00 05 00 00 00
