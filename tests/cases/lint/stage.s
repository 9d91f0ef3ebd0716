// flags: -mcpu=gfx900 --lint --stage=kernel
// Only a pixel shader needs helper lanes, and a comment speaks for one function.
.macro shade
  v_add_f32 v0, 0.5, v0
  image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
  s_endpgm
.endm

.type by_option, @function
by_option:
  shade

// gfxas: stage(ps)
.p2align 8
.type above, @function
above:
  shade // warning: wqm-missing

.type between, @function
between:
  v_add_f32 v0, 0.5, v0
  image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
  s_endpgm

.type inside, @function
inside:
  v_add_f32 v0, 0.5, v0 ; gfxas: stage(ps)
  image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf // warning: wqm-missing
  s_endpgm

.type misspelt, @function
misspelt: // gfxas: stage(pixel) // note: not-checked
  s_endpgm
