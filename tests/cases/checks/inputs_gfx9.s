// flags: -mcpu=gfx900 --lint -Wno-wait-missing
.include "kernel.inc"
code sound
  s_load_dwordx4 s[8:11], s[2:3], 0
  s_load_dword s12, s[0:1], 4
  s_xor_b32 s13, s13, s13
  s_cbranch_scc0 1f
  s_mov_b32 s14, s5
1: v_add3_u32 v3, s14, v0, v1
  global_store_dword v0, v3, s[8:9]
  s_endpgm
descriptor sound
  .amdhsa_user_sgpr_dispatch_ptr 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 16
  .amdhsa_system_sgpr_workgroup_id_y 1
  .amdhsa_system_vgpr_workitem_id 1
.end_amdhsa_kernel

code ids
  s_mul_i32 s4, s2, s3 // warning: s3 is read before anything writes it
  v_add_u32 v0, v1, v2 // warning: write .amdhsa_system_vgpr_workitem_id 2
  global_store_dword v0, v0, s[0:1]
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc1 0
  s_movk_i32 s5, 8
  s_load_dwordx2 s[6:7], s[0:1], s5 // warning: bytes 8 to 15 of the arguments
  s_endpgm
descriptor ids
  .amdhsa_user_sgpr_kernarg_segment_ptr 1 // note: puts the kernarg pointer in s[0:1]
  .amdhsa_kernarg_size 12 // note: is 12 here
  .amdhsa_system_vgpr_workitem_id 1
.end_amdhsa_kernel

code shifted
  s_load_dword s8, s[0:1], 0 // warning: holds part of the scratch buffer
  buffer_store_dword v0, off, s[0:3], 0 // error: write .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  s_endpgm
descriptor shifted
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1 // note: puts the kernarg pointer in s[4:5]
.end_amdhsa_kernel

code mistaken
  s_load_dwordx2 s[8:9], s[0:1], 0 // warning: the kernarg pointer is never read
  s_endpgm
descriptor mistaken
  .amdhsa_user_sgpr_dispatch_ptr 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
.end_amdhsa_kernel

code pointerless
  s_load_dwordx2 s[8:9], s[0:1], 0 // warning: gets no pointer
  s_endpgm
descriptor pointerless
  .amdhsa_kernarg_size 8
.end_amdhsa_kernel
