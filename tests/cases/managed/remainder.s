// flags: -mcpu=gfx900
// Without a .wwm_vgpr of that name, the sign is the operator.
n = 4
n.l = 5
    s_mov_b32 s0, 7%n       // encoding: 83 00 80 be
    s_mov_b32 s0, 7 %n.l    // encoding: 82 00 80 be
