// flags: -mcpu=gfx90a --lint -Wno-wait-missing -Wno-hazard

.type ordinary_spill_in_wwm,@function
ordinary_spill_in_wwm:
    s_or_saveexec_b64 s[4:5], -1
    v_accvgpr_write_b32 a1, v1 // warning: those belong to the caller
    s_mov_b64 exec, s[4:5]
    v_accvgpr_read_b32 v0, a1
    s_setpc_b64 s[30:31]

.type whole_wave_spill,@function
whole_wave_spill:
    s_or_saveexec_b64 s[4:5], -1
    v_accvgpr_write_b32 a1, v1
    v_mov_b32 v1, 0
    v_accvgpr_read_b32 v1, a1
    s_mov_b64 exec, s[4:5]
    s_setpc_b64 s[30:31]
