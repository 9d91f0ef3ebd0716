// flags: -mcpu=gfx1030
v_add_co_ci_u32 v1, s2, v3                  // encoding: 02 06 02 50
v_subrev_co_ci_u32 v1, v2, v3               // encoding: 02 07 02 54
v_add_co_ci_u32 v1, vcc_lo, v3              // encoding: 6a 06 02 50
v_add_co_ci_u32 v1, v2, v3 row_shl:1        // encoding: fa 06 02 50 02 01 01 ff
v_add_co_ci_u32 v1, v2, v3 dst_sel:BYTE_0   // encoding: f9 06 02 50 02 10 06 06
v_add_co_ci_u32 v1, vcc_lo, s2, v3, vcc_lo  // encoding: 02 06 02 50
v_add_co_ci_u32 v1, vcc_lo, v2, v3          // error: operand
v_add_co_ci_u32 v1, v2, v3, vcc_lo          // error: operand
