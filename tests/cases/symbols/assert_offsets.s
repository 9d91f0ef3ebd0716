// flags: -mcpu=gfx900
.assert_offsets base, "keep it"    // note: its offset here
base:
base_0: s_nop 0
base_4: .fill 2, 4, 0
base_x: base_: other_4:
base_c: s_nop 0
base_14: s_nop 0                   // error: a distance of 20 bytes has become 16: keep it
base_18:
