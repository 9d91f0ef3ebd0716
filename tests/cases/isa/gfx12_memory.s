// flags: -mcpu=gfx1201
global_load_dword v1, v[2:3], off offset:-8388608  // encoding: 7c 00 05 ee 01 00 00 00 02 00 00 80 // prints: global_load_b32 v1, v[2:3], off offset:-8388608
global_load_b64 v[4:5], v2, s[6:7] scope:SCOPE_SE th:TH_LOAD_NT  // encoding: 06 40 05 ee 04 00 14 00 02 00 00 00 // prints: global_load_b64 v[4:5], v2, s[6:7] th:TH_LOAD_NT scope:SCOPE_SE
global_load_b32 v1, v2, s[6:7] th:TH_LOAD_LU scope:2  // encoding: 06 00 05 ee 01 00 38 00 02 00 00 00 // prints: global_load_b32 v1, v2, s[6:7] th:TH_LOAD_LU scope:SCOPE_DEV
global_load_b32 v1, v2, s[6:7] th:TH_LOAD_BYPASS scope:SCOPE_SYS  // encoding: 06 00 05 ee 01 00 3c 00 02 00 00 00
global_store_b32 v[2:3], v1, off th:TH_DEFAULT scope:SCOPE_CU  // encoding: 7c 80 06 ee 00 00 80 00 02 00 00 00 // prints: global_store_b32 v[2:3], v1, off
global_store_b128 v2, v[4:7], s[6:7] th:TH_STORE_NT_WB  // encoding: 06 40 07 ee 00 00 70 02 02 00 00 00
global_atomic_add_u32 v1, v2, v3, s[6:7] th:TH_ATOMIC_RETURN  // encoding: 06 40 0d ee 01 00 90 01 02 00 00 00
global_atomic_fmin v2, v3, s[6:7] th:TH_ATOMIC_CASCADE_NT  // encoding: 06 40 14 ee 00 00 e0 01 02 00 00 00 // prints: global_atomic_min_num_f32 v2, v3, s[6:7] th:TH_ATOMIC_CASCADE_NT
global_load_tr_b128 v[4:7], v2, s[6:7]  // encoding: 06 c0 15 ee 04 00 00 00 02 00 00 00
global_load_block v[32:63], v2, s[6:7]  // encoding: 06 c0 14 ee 20 00 00 00 02 00 00 00
global_inv scope:SCOPE_DEV  // encoding: 7c c0 0a ee 00 00 08 00 00 00 00 00
global_wb scope:SCOPE_SYS  // encoding: 7c 00 0b ee 00 00 0c 00 00 00 00 00
flat_load_b32 v1, v[2:3] offset:-4  // encoding: 7c 00 05 ec 01 00 00 00 02 fc ff ff
flat_atomic_cond_sub_u32 v[2:3], v1  // encoding: 7c 00 14 ec 00 00 80 00 02 00 00 00
scratch_load_b32 v1, off, off offset:16  // encoding: 7c 00 05 ed 01 00 00 00 00 10 00 00
scratch_store_b32 v2, v1, s32  // encoding: 20 80 06 ed 00 00 82 00 02 00 00 00
buffer_load_b32 v[1:2], v[3:4], s[8:11], null idxen offen offset:8388607 tfe  // encoding: 7c 00 45 c4 01 10 80 c0 03 ff ff 7f
buffer_atomic_pk_add_bf16 v1, off, s[8:11], s2 th:TH_ATOMIC_NT_RETURN  // encoding: 02 80 16 c4 01 10 b0 00 00 00 00 00
tbuffer_store_format_xy v[1:2], v3, s[8:11], m0 format:[BUF_FMT_32_32_FLOAT] offen  // encoding: 7d 40 21 c4 01 10 00 59 03 00 00 00
ds_min_f32 v1, v2  // encoding: 00 00 48 d8 01 02 00 00 // prints: ds_min_num_f32 v1, v2
ds_pk_add_rtn_f16 v0, v1, v2 offset:4  // encoding: 04 00 a8 da 01 02 00 00
ds_bvh_stack_push8_pop2_rtn_b64 v[0:1], v2, v3, v[4:11]  // encoding: 00 00 88 db 02 03 04 00
ds_param_load v1, attr2.y wait_va_vdst:15 wait_vm_vsrc:1  // encoding: 01 09 8f ce
exp mrt0 v0, v1, off, off done  // encoding: 03 08 00 f8 00 01 00 00 // prints: export mrt0 v0, v1, off, off done
image_load v[0:3], v9, s[8:15] dmask:0xf dim:SQ_RSRC_IMG_1D  // encoding: 00 00 c0 d3 00 10 00 00 09 00 00 00
image_store_mip v0, [v9, v3, v7, v1], s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_3D th:TH_STORE_HT  // encoding: 02 c0 41 d0 00 10 20 00 09 03 07 01
image_atomic_add v0, [v9, v3], s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_2D th:TH_ATOMIC_RETURN  // encoding: 01 00 43 d0 00 10 10 00 09 03 00 00 // prints: image_atomic_add_uint v0, [v9, v3], s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_2D th:TH_ATOMIC_RETURN
image_sample_d v[0:1], [v9, v3, v7, v[10:12]], s[8:15], s[4:7] dmask:0x1 dim:SQ_RSRC_IMG_2D unorm tfe lwe  // encoding: 09 20 47 e4 00 11 00 02 09 03 07 0a
image_msaa_load v[0:3], [v9, v3, v7], s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_2D_MSAA  // encoding: 06 00 46 e4 00 10 00 00 09 03 07 00
image_bvh64_intersect_ray v[0:3], [v[4:5], v6, v[7:9], v[10:12], v[13:15]], s[4:7]  // encoding: 10 80 c6 d3 00 08 00 0d 04 06 07 0a
image_bvh8_intersect_ray v[20:29], [v[4:5], v[6:7], v[8:10], v[11:13], v14], s[4:7]  // encoding: 10 40 e0 d3 14 08 00 0e 04 06 08 0b
lds_direct_load v0  // encoding: 00 00 10 ce // prints: ds_direct_load v0 wait_va_vdst:0 wait_vm_vsrc:0
