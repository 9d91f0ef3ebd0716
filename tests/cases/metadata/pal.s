// flags: -triple=amdgcn-amd-amdpal -mcpu=gfx1030 -fpermissive
.amdgpu_pal_metadata
.end_amdgpu_pal_metadata
.amdgpu_pal_metadata
amdpal.version: [3, 0] // warning: pal-metadata-replaced
amdpal.pipelines:
  - .registers:
      '0xa1b3 (SPI_PS_INPUT_ENA)': 1
      0x2c0a: 2
.end_amdgpu_pal_metadata

// section .note: 07 00 00 00 3a 00 00 00 20 00 00 00 41 4d 44 47 50 55 00 00 82 b0 61 6d 64 70 61 6c 2e 70 69 70
// section .note: 65 6c 69 6e 65 73 91 81 aa 2e 72 65 67 69 73 74 65 72 73 82 cd 2c 0a 02 cd a1 b3 01 ae 61 6d 64
// section .note: 70 61 6c 2e 76 65 72 73 69 6f 6e 92 03 00 00 00
