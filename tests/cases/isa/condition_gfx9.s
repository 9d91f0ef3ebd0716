// flags: -mcpu=gfx900
v_cndmask_b32 v1, v2, v3       // encoding: 02 07 02 00
v_cndmask_b32_sdwa v1, v2, v3  // error: condition
