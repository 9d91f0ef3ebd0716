// flags: -mcpu=gfx1010 -mwavefrontsize64
v_readlane_b32 s0, v1, 40
v_readlane_b32 s0, v1, 64                       // warning: wave64 has lanes 0 to 63
flat_load_dword v0, v[0:1] offset:4             // warning: ignores a flat instruction's offset
global_load_dword v0, v[0:1], off offset:4
buffer_atomic_add v0, off, s[0:3], 0 dlc        // error: dlc is left out
exp mrt0 v0, v0, v1, v1 compr
exp mrt0 v0, v1, off, off compr                 // error: name each register twice
v_mad_u64_u32 v[0:1], vcc, v0, v3, v[4:5]
