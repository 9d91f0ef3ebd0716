// A function that compiled code can call from inside any branch, and a kernel that calls it, on gfx1100.
//
//     uint32_t wave_max(uint32_t value)                      the largest value among the lanes that call
//     void spread_max(uint32_t *values, uint32_t count)      gives each value the largest in its run of 32
//
// Launch the kernel in one dimension, with 32 work-items in a group. count is at most 2^30.

.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"

.text
.globl wave_max
.hidden wave_max
.type wave_max, @function
.p2align 2
wave_max:                                       // v0: the argument and the result; s[30:31]: the return address
.exec_begin func
    // The lanes that are off belong to the caller. gfxas saves and restores those of these two.
    .wwm_vgpr best
    .wwm_vgpr other
    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
    p_set_inactive %best, v0, 0
    .irp distance, 1, 2, 4, 8                   // after these, each lane has the maximum of its row of 16
        v_max_u32_dpp %best, %best, %best row_xmask:\distance
    .endr
    v_permlanex16_b32 %other, %best, 0, 0       // that of the other row
    v_max_u32 %best, %best, %other
    p_wwm v0, %best
    s_setpc_b64 s[30:31]
.exec_end
.size wave_max, . - wave_max

.globl spread_max
.type spread_max, @function
.p2align 8
spread_max:                                     // s[0:1]: the arguments; s15: the group; v0: the item in it
.exec_begin kernel
    s_mov_b32 s32, 0                            // the stack pointer
    s_load_b64 s[34:35], s[0:1], 0              // what must outlive the call goes in callee-saved registers
    s_load_b32 s2, s[0:1], 8
    v_lshl_add_u32 v0, s15, 5, v0
    s_waitcnt lgkmcnt(0)

    v_cmp_gt_u32 vcc_lo, s2, v0
    p_if vcc_lo
        v_lshlrev_b32 v40, 2, v0
        global_load_b32 v0, v40, s[34:35]
        s_getpc_b64 s[0:1]
        s_add_u32 s0, s0, wave_max@rel32@lo+4
        s_addc_u32 s1, s1, wave_max@rel32@hi+12
        s_swappc_b64 s[30:31], s[0:1]
        global_store_b32 v40, v0, s[34:35]
    p_endif
    s_endpgm
.exec_end
.size spread_max, . - spread_max

// The processor fetches instructions ahead, so there must be something after the last one.
.p2alignl 7, 0xbf9f0000 // s_code_end
.fill 96, 4, 0xbf9f0000

// gfxas adds the registers and the stack that it takes, in wave_max too, here and in the metadata.
.rodata
.p2align 6
.amdhsa_kernel spread_max
    .amdhsa_kernarg_size 12
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_user_sgpr_count 15 // in wave32, this processor needs 16 SGPRs set at the start
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_wavefront_size32 1
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1100
amdhsa.kernels:
  - .name: spread_max
    .symbol: spread_max.kd
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 38
    .vgpr_count: 41
    .max_flat_workgroup_size: 32
    .reqd_workgroup_size: [32, 1, 1]
    .args:
      - {.name: values, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: count, .offset: 8, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
