// flags: -mcpu=gfx900
.include "kernel.inc"
.macro buffered name, size
  descriptor \name
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_private_segment_fixed_size \size
  .end_amdhsa_kernel
.endm

code none
  s_add_u32 s0, s0, s5
  buffer_store_dword v0, off, s[0:3], 0 // error: 'none' has none
  s_endpgm
buffered none, 0

// A lane's share of a block is 16 bytes.
code in_block
  buffer_store_dword v0, off, s[0:3], 0 offset:12 // warning: at least byte 12
  s_endpgm
buffered in_block, 4
code past_block
  buffer_store_dword v0, off, s[0:3], 0 offset:16 // error: at least byte 16
  s_endpgm
buffered past_block, 4

code other_buffer
  s_mov_b32 s3, 0x20000
  buffer_store_dword v0, off, s[0:3], 0
  s_endpgm
buffered other_buffer, 0

code serves_any_pointer
  s_mov_b64 s[6:7], src_private_base
  v_cmpx_eq_u32 vcc, s7, v1
  buffer_store_dword v0, v0, s[0:3], 0 offen
  s_endpgm
buffered serves_any_pointer, 0

code own_memory
  s_mov_b64 flat_scratch, s[0:1]
  scratch_store_dword v0, v0, off
  s_endpgm
descriptor own_memory
.end_amdhsa_kernel
