// flags: -mcpu=gfx90a:xnack- --lint
// These hazards depend on where a kernel's registers end.
.macro descriptor name, vgprs, sgprs
.rodata
.p2align 6
.amdhsa_kernel \name
    .amdhsa_next_free_vgpr \vgprs
    .amdhsa_next_free_sgpr \sgprs
    .amdhsa_accum_offset 8
    .amdhsa_reserve_vcc 0
    .amdhsa_reserve_flat_scratch 0
.end_amdhsa_kernel
.text
.endm

.p2align 8
tight:
    v_mov_b32 v7, 1
    v_lshlrev_b64 v[2:3], v7, 1 // warning: a 64-bit shift goes wrong
    v_lshlrev_b64 v[2:3], v0, 1
    v_lshlrev_b64 v[2:3], 1, v[6:7]
    v_lshlrev_b32 v2, v7, 1
    v_cmp_eq_u32 vcc, v0, v7 // gfxas: allow(kernel-registers)
    v_mov_b32 v1, s14 // warning: the last two SGPRs of the kernel are vcc
    v_readlane_b32 s15, v0, 0
    v_mov_b32 v1, vcc_hi // warning: needs 1 wait state here
    v_cmp_eq_u32 s[14:15], v0, v7
    v_cndmask_b32 v1, v0, v7, vcc
    s_mov_b64 s[14:15], 0
    s_cbranch_vccz 1f // warning: the last two SGPRs of the kernel are vcc
1:  s_mov_b64 s[12:13], 0
    s_cbranch_vccz 1f
1:
    s_endpgm
descriptor tight, 8, 16

.p2align 8
roomy:
    v_mov_b32 v7, 1
    v_ashrrev_i64 v[2:3], v7, 1
    v_cmp_eq_u32 vcc, v0, v7
    v_mov_b32 v1, s14
    s_endpgm
descriptor roomy, 9, 20
