// flags: -mcpu=gfx1102
// As clang multiplies and adds 32 bits: the high halves are never used.
v_mad_u64_u32 v[1:2], null, v4, v5, v[0:1]
v_mad_u64_u32 v[2:3], null, v4, v5, v[1:2]
global_store_b32 v8, v2, s[0:1]
v_mov_b32 v3, 0
global_store_b64 v8, v[2:3], s[0:1]

v_mad_u64_u32 v[1:2], null, v4, v5, v[0:1] // warning: undefined-result
s_cbranch_scc0 1f
s_endpgm
1: global_store_b64 v8, v[1:2], s[0:1]     // note: used here
v_mad_i64_i32 v[5:6], null, v0, v1, v[4:5] // warning: may write v5
v_add_nc_u32 v0, v0, v6                    // note: used here
s_endpgm
