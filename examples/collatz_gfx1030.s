// Replaces each value by the number of Collatz steps that take it to 1, on gfx1030 (Radeon RX 6800). Every lane
// leaves the loop in its own time, and takes its own arm of the branch inside.
//
//     void collatz(uint32_t *values, uint32_t count)
//
// Launch it in one dimension, with 256 work-items in a group. Offsets have 32 bits: count is at most 2^30.

.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"

.set MAX_STEPS, 1000    // the arithmetic wraps at 32 bits, so a value might never arrive

.set v_offset, 0
.set v_value, 1
.set v_steps, 2
.set v_odd, 3

.text
.globl collatz
.type collatz, @function
.p2align 8
collatz:                // s[0:1]: the arguments; s2: the group; v0: the item in it
.exec_begin kernel
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_load_dword s3, s[0:1], 8
    v_lshl_add_u32 v0, s2, 8, v0
    s_waitcnt lgkmcnt(0)

    v_cmp_gt_u32 vcc_lo, s3, v0
    p_if vcc_lo
        v_lshlrev_b32 v[v_offset], 2, v0
        global_load_dword v[v_value], v[v_offset], s[4:5]
        v_mov_b32 v[v_steps], 0
        s_waitcnt vmcnt(0)

        p_loop
            v_cmp_ge_u32 vcc_lo, 1, v[v_value]
            v_cmp_le_u32 s2, MAX_STEPS, v[v_steps]
            s_or_b32 vcc_lo, vcc_lo, s2
            p_break vcc_lo

            v_and_b32 v[v_odd], 1, v[v_value]
            v_cmp_eq_u32 vcc_lo, 1, v[v_odd]
            p_if vcc_lo
                v_lshl_add_u32 v[v_value], v[v_value], 1, v[v_value]
                v_add_nc_u32 v[v_value], 1, v[v_value]
            p_else
                v_lshrrev_b32 v[v_value], 1, v[v_value]
            p_endif
            v_add_nc_u32 v[v_steps], 1, v[v_steps]
        p_endloop       // all the lanes that entered the loop are on again

        global_store_dword v[v_offset], v[v_steps], s[4:5]
    p_endif
    s_endpgm
.exec_end
.size collatz, . - collatz

// The processor fetches instructions ahead, so there must be something after the last one.
.p2alignl 6, 0xbf9f0000 // s_code_end
.fill 48, 4, 0xbf9f0000

// The counts here and in the metadata are those of the source. gfxas raises them by what it takes.
.rodata
.p2align 6
.amdhsa_kernel collatz
    .amdhsa_kernarg_size 12
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_wavefront_size32 1
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1030
amdhsa.kernels:
  - .name: collatz
    .symbol: collatz.kd
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 8
    .vgpr_count: 4
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [256, 1, 1]
    .args:
      - {.name: values, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: count, .offset: 8, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
