// flags: -mcpu=gfx1100
s_getpc_b64 s[0:1]
.Lpc0:
s_getpc_b64 s[2:3]
s_nop 0
.Lpc1: // error: must follow that directly
s_endpgm
.assert_pc_labels ".Lpc"
