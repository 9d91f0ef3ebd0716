// flags: -mcpu=gfx90a --lint -Wno-wait-missing
// Correct code that once drew a finding. The last function shows that the rules are on.

.type store_inside_kill,@function
store_inside_kill: // gfxas: stage(ps)
    s_mov_b64 s[0:1], exec
    s_andn2_b64 s[0:1], s[0:1], exec
    buffer_store_dword v0, v1, s[12:15], 0 offen
    s_cbranch_scc0 1f
    s_mov_b64 exec, 0
1:  s_endpgm

.type flat_scratch_comes_first,@function
flat_scratch_comes_first:
    s_add_u32 s12, s12, s17
    s_addc_u32 s13, s13, 0
    s_add_u32 s0, s0, s17
    s_addc_u32 s1, s1, 0
    s_or_saveexec_b64 s[4:5], -1
    buffer_store_dword v40, off, s[0:3], 0
    s_mov_b64 exec, s[4:5]
    s_endpgm

.type spill_under_constant_exec,@function
spill_under_constant_exec:
    s_mov_b64 s[4:5], exec
    s_mov_b64 exec, 1
    buffer_store_dword v3, off, s[0:3], s32 offset:16
    v_writelane_b32 v3, s34, 0
    buffer_store_dword v3, off, s[0:3], s32
    buffer_load_dword v3, off, s[0:3], s32 offset:16
    s_waitcnt vmcnt(0)
    s_mov_b64 exec, s[4:5]
    s_setpc_b64 s[30:31]

.type spill_to_accumulators,@function
spill_to_accumulators:
    s_or_saveexec_b64 s[4:5], -1
    v_accvgpr_write_b32 a4, v4
    s_mov_b64 exec, s[4:5]
    s_setpc_b64 s[30:31]

.type callee_leaves_the_mask_alone,@function
callee_leaves_the_mask_alone:
    s_and_saveexec_b64 s[20:21], vcc
    s_call_b64 s[30:31], spill_to_accumulators
    s_or_b64 exec, exec, s[20:21]
    s_endpgm

.type keeps_lanes_off,@function
keeps_lanes_off:
    s_and_saveexec_b64 s[4:5], vcc // note: switched off here
    s_setpc_b64 s[30:31] // warning: exec-not-restored
