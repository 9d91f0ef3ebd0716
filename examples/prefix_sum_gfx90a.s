// Replaces each value by the sum of itself and those before it in its run of 64, on gfx90a (MI200). This is the
// first step of a scan or of a stream compaction.
//
//     void prefix_sum(uint32_t *values, uint32_t count)
//
// Launch it in one dimension, with 64 work-items in a group. Offsets have 32 bits: count is at most 2^30.

.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"

// Adds to each lane the lane that the DPP control names, if there is one.
.macro add_from control:vararg
    s_nop 1                                 // DPP cannot read a VGPR that was only just written
    v_add_u32_dpp %sum, %sum, %sum \control
.endm

.text
.globl prefix_sum
.type prefix_sum, @function
.p2align 8
prefix_sum:                                 // s[0:1]: the arguments; s2: the group; v0: the item in it
.exec_begin kernel
    .wwm_vgpr sum                           // whole-wave work needs a VGPR of which no lane holds anything else
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_load_dword s3, s[0:1], 8
    v_lshl_add_u32 v0, s2, 6, v0
    s_waitcnt lgkmcnt(0)

    v_cmp_gt_u32 vcc, s3, v0
    p_if vcc
        v_lshlrev_b32 v0, 2, v0
        global_load_dword v1, v0, s[4:5]
        s_waitcnt vmcnt(0)

        // From here to p_wwm every lane runs. Those that were off add 0.
        p_set_inactive %sum, v1, 0
        add_from row_shr:1                  // within each row of 16 lanes
        add_from row_shr:2
        add_from row_shr:4
        add_from row_shr:8
        add_from row_bcast:15 row_mask:0xa  // rows 1 and 3 add the total of the row before
        add_from row_bcast:31 row_mask:0xc  // rows 2 and 3 add the total of the first half
        p_wwm v1, %sum

        global_store_dword v0, v1, s[4:5]
    p_endif
    s_endpgm
.exec_end
.size prefix_sum, . - prefix_sum

// The processor fetches instructions ahead, so there must be something after the last one.
.p2alignl 6, 0xbf800000 // s_nop 0
.fill 256, 4, 0xbf800000

// The counts here and in the metadata are those of the source. gfxas raises them by what it takes.
.rodata
.p2align 6
.amdhsa_kernel prefix_sum
    .amdhsa_kernarg_size 12
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_accum_offset 4
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx90a
amdhsa.kernels:
  - .name: prefix_sum
    .symbol: prefix_sum.kd
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 12
    .vgpr_count: 2
    .max_flat_workgroup_size: 64
    .reqd_workgroup_size: [64, 1, 1]
    .args:
      - {.name: values, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: count, .offset: 8, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
