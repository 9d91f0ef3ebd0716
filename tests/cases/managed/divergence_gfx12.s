// flags: -mcpu=gfx1200
.exec_begin kernel
  v_cmp_gt_u32 vcc_lo, 16, v0
  p_if vcc_lo
    s_barrier_signal -1  // warning: divergent-barrier
  p_endif
  s_barrier_wait -1
  s_endpgm
.exec_end
