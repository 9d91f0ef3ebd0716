// flags: -mcpu=gfx1030 -mwavefrontsize64 --lint -Wno-wait-missing

.type upper_half_overwritten,@function
upper_half_overwritten:
    s_and_saveexec_b64 s[4:5], vcc // note: saved here
    s_load_dword s5, s[0:1], 0 // note: overwritten here
    s_waitcnt lgkmcnt(0)
    s_or_b64 exec, exec, s[4:5] // warning: exec-save-clobbered
    s_endpgm

.type zeroed,@function
zeroed:
    s_and_saveexec_b64 s[4:5], vcc
    s_mov_b32 s4, 0
    s_or_b64 exec, exec, s[4:5] // warning: exec-save-clobbered
    s_endpgm

.type one_register_for_two_levels,@function
one_register_for_two_levels:
    s_and_saveexec_b64 s[4:5], vcc
    v_cmp_eq_u32 vcc, 0, v1
    s_and_saveexec_b64 s[4:5], vcc
    s_or_b64 exec, exec, s[4:5]
    s_or_b64 exec, exec, s[4:5] // warning: exec-save-clobbered
    s_endpgm

.type outer_mask_given_up,@function
outer_mask_given_up:
    s_and_saveexec_b64 s[4:5], vcc
    v_cmp_eq_u32 vcc, 0, v1
    s_and_saveexec_b64 s[4:5], vcc
    s_or_b64 exec, exec, s[4:5]
    s_endpgm

.type nested_loops,@function
nested_loops:
    s_mov_b64 s[4:5], 0
1:  s_mov_b64 s[6:7], 0
2:  v_cmp_eq_u32 vcc, 0, v0
    s_or_b64 s[6:7], vcc, s[6:7]
    s_andn2_b64 exec, exec, s[6:7]
    s_cbranch_execnz 2b
    s_or_b64 exec, exec, s[6:7]
    v_cmp_eq_u32 vcc, 0, v1
    s_or_b64 s[4:5], vcc, s[4:5]
    s_andn2_b64 exec, exec, s[4:5]
    s_cbranch_execnz 1b
    s_or_b64 exec, exec, s[4:5]
    s_setpc_b64 s[30:31]

.type jumps_to_a_computed_place,@function
jumps_to_a_computed_place:
    s_setpc_b64 s[4:5] // note: not-checked
    s_mov_b64 exec, 0
    s_endpgm
