// flags: -mcpu=gfx900
.exec_begin kernel
    p_if v0                     // error: compare it with v_cmp
    p_if -vcc                   // error: each with or without '!'
    p_if vccz                   // error: expected vcc, an SGPR mask or scc
    p_if scc0                   // error: expected vcc, an SGPR mask or scc
    p_if !s0                    // error: a lane mask in wave64 is a register pair
    p_live_mask !s[0:1]         // error: takes no not modifier
    s_mov_b32 !s0, 1            // error: takes no not modifier
    v_mov_b32 ~v0, 1            // error: takes no not modifier
.exec_end
