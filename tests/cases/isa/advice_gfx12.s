// flags: -mcpu=gfx1200
global_load_b32 v0, v[0:1], off glc                    // error: no glc; write scope:SCOPE_DEV
global_store_b32 v[0:1], v2, off slc                   // error: no slc; write th:TH_STORE_NT
s_load_b32 s0, s[0:1], 0 dlc                           // error: no dlc; write scope:
global_atomic_add_u32 v0, v[0:1], v2, off glc          // error: no glc; write th:TH_ATOMIC_RETURN
global_atomic_add_u32 v0, v[0:1], v2, off              // error: with a destination needs th:TH_ATOMIC_RETURN
flat_atomic_add_u32 v[0:1], v2 th:TH_ATOMIC_RETURN     // error: so it needs a destination
global_load_b32 v0, v[0:1], off th:TH_STORE_NT         // error: write one of TH_LOAD_RT
global_load_b32 v0, v[0:1], off th:TH_LOAD_BYPASS      // error: needs scope:SCOPE_SYS
scratch_load_b32 v0, off, s0 th:TH_LOAD_LU scope:SCOPE_SYS  // error: mean TH_LOAD_BYPASS
buffer_load_b32 v0, off, s[0:3], 0                     // error: write null for 0
buffer_load_b32 v0, off, s[0:3], s4 offset:0x800000    // error: from 0 to 8388607
image_load v0, v[0:1], s[0:7] dmask:1 dim:2D           // error: an address is a list
s_barrier                                              // error: s_barrier_signal -1, and then s_barrier_wait -1
s_barrier_signal s0                                    // error: by a constant or by m0
s_waitcnt_vscnt null, 0                                // error: its counterpart here is s_wait_storecnt
s_cmpk_eq_u32 s0, 4                                    // error: its counterpart here is s_cmp_eq_u32
s_getreg_b32 s0, hwreg(HW_REG_SHADER_CYCLES)           // error: write HW_REG_SHADER_CYCLES_LO
buffer_gl0_inv                                         // error: its counterpart here is global_inv
v_dual_max_f32 v0, v1, v2 :: v_dual_mov_b32 v1, v2     // error: write v_dual_max_num_f32
ds_param_load v0, attr0.x wait_vdst:2                  // error: write wait_va_vdst
v_fmac_dx9_zero_f32 v0, v1, v2                         // error: its counterpart here is v_fma_dx9_zero_f32
v_dual_mov_b32 v0, v1 :: v_dual_max_f32 v1, v2, v3     // error: did you mean v_dual_max_num_f32
v_dual_mov_b32 v0, v4 :: v_dual_add_f32 v1, v8, v3     // error: in the same bank
v_add_f16 v0.l, v1.l, v2.h                             // error: a whole register // note: -mattr=+real-true16
v_mov_b16 v0.l, v1.l                                   // error: needs -mattr=+real-true16
v_dot4_f32_fp8_fp8 v0, v1, v2, v3 neg_lo:[1,0,0]       // error: cannot apply neg_lo to src0
