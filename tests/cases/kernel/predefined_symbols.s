// flags: -mcpu=gfx90a
.data
.byte .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_minor, .amdgcn.gfx_generation_stepping
.byte .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr, UC_VERSION_GFX11

// section .data: 09 00 0a 00 00 06
