// c[i] = a[i] + b[i] for each i below count, on gfx1200 (Radeon RX 9060), in waves of 32 lanes.
//
//     void vector_add(const float *a, const float *b, float *c, uint32_t count)
//
// Launch it in one dimension, with 256 work-items in a group. Offsets have 32 bits: count is at most 2^30.
//
//     gfxas vector_add_gfx1200.s -o vector_add.hsaco

.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"

.set LOG2_GROUP_SIZE, 8

// Registers that are set when a wave starts, as the descriptor below asks.
.set s_arguments, 0     // a pair: the address of the arguments
.set v_item, 0          // the work-item's number within its group

// Our own. A pair of SGPRs starts at an even number, and a run of four at a multiple of four.
.set s_count, 3
.set s_a, 4
.set s_b, 6
.set s_c, 8
.set s_saved_exec, 10
.set v_index, 1
.set v_offset, 2
.set v_a, 3
.set v_b, 4

.text
.globl vector_add
.protected vector_add
.type vector_add, @function
.p2align 8              // a kernel starts at a multiple of 256 bytes
vector_add:
    s_load_b128 s[s_a:s_b+1], s[s_arguments:s_arguments+1], 0       // a and b
    s_load_b64 s[s_c:s_c+1], s[s_arguments:s_arguments+1], 16
    s_load_b32 s[s_count], s[s_arguments:s_arguments+1], 24
    v_lshl_add_u32 v[v_index], ttmp9, LOG2_GROUP_SIZE, v[v_item]    // ttmp9 has the work-group's number
    s_wait_kmcnt 0                                                  // the arguments have arrived

    // Switch off the lanes that are past the end, and leave if that is all of them.
    v_cmp_gt_u32 vcc_lo, s[s_count], v[v_index]
    s_and_saveexec_b32 s[s_saved_exec], vcc_lo
    s_cbranch_execz .Ldone

    v_lshlrev_b32 v[v_offset], 2, v[v_index]                        // four bytes to a float
    global_load_b32 v[v_a], v[v_offset], s[s_a:s_a+1]
    global_load_b32 v[v_b], v[v_offset], s[s_b:s_b+1]
    s_wait_loadcnt 0                                                // both loads have arrived
    v_add_f32 v[v_a], v[v_a], v[v_b]
    global_store_b32 v[v_offset], v[v_a], s[s_c:s_c+1]
.Ldone:
    s_endpgm
.size vector_add, . - vector_add

// The processor fetches instructions ahead, so there must be something after the last one.
.p2alignl 7, 0xbf9f0000 // s_code_end
.fill 96, 4, 0xbf9f0000

// The descriptor tells the hardware how to start a wave. The assembler counts the registers used above.
.rodata
.p2align 6
.amdhsa_kernel vector_add
    .amdhsa_kernarg_size 28
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_wavefront_size32 1
    .amdhsa_float_denorm_mode_32 3 // keep denormals, as C does
.end_amdhsa_kernel

// The metadata tells the runtime how to pass the arguments. HIP needs it.
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1200
amdhsa.kernels:
  - .name: vector_add
    .symbol: vector_add.kd
    .kernarg_segment_size: 28
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 18
    .vgpr_count: 5
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [256, 1, 1]
    .args:
      - {.name: a, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: b, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: c, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: count, .offset: 24, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
