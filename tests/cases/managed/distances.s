// flags: -mcpu=gfx900
// A distance across a managed function is that of the code as it is written out.
start:
.exec_begin kernel
    .wwm_vgpr t
    v_mov_b32 %t, 1000
    s_endpgm
.exec_end
end:
.rodata
.byte end - start
// section .rodata: 0c
