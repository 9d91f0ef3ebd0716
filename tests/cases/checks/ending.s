// flags: -mcpu=gfx1030 --lint -Wno-not-checked -Wextra
.include "kernel.inc"
code open
  s_cbranch_scc0 1f
  s_endpgm
1: v_mov_b32 v0, 0 // warning: execution runs past the end of kernel 'open'
code padded
  v_mov_b32 v0, 0 // warning: a path runs past
  .fill 4, 4, 0xbf9f0000
code as_data
  .long 0xbf810000
code loops
1: s_branch 1b
  s_nop 0
code returns
  s_setpc_b64 s[30:31] // warning: no caller
code skips
  s_cbranch_scc0 1f // warning: this branch leads to the end
  s_endpgm
1:
.size skips, . - skips
.irp name, open, padded, as_data, loops, returns, skips
  descriptor \name, 8, 32
  .end_amdhsa_kernel
.endr
