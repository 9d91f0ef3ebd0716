// flags: -mcpu=gfx1010 --lint
// Memory accesses and exports read exec late.
  s_mov_b32 s8, exec_lo
  global_store_dword v[0:1], v2, off            // note: reads exec some time after
  s_waitcnt vmcnt(0)
  s_mov_b32 exec_lo, s8                         // warning: exec-hazard
  v_nop
  global_store_dword v[0:1], v2, off
  s_waitcnt_vscnt null, 0
  s_mov_b32 exec_lo, s8
  ds_read_b32 v3, v0
  s_waitcnt lgkmcnt(0)
  s_mov_b32 exec_lo, s8
  ds_write_b32 v0, v3
  s_waitcnt_depctr 0xffe3
  s_mov_b32 exec_lo, s8
  exp pos0 v0, v0, v0, v0
  s_waitcnt expcnt(0)
  s_mov_b32 exec_lo, s8
  exp pos1 v0, v0, v0, v0 done
  s_waitcnt expcnt(1)
  s_mov_b32 exec_lo, s8                         // warning: an export may still be reading
  s_endpgm
