// flags: -mcpu=gfx900
a: s_nop 0
b:
.assert_order a, b
.assert_order a, a
.assert_order b, a, "keep it"    // error: two places have changed their order: keep it
