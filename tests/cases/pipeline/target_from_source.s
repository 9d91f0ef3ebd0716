// flags: -mattr=+wavefrontsize64
// The source names the processor, and the features in the options still apply.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
v_cmp_eq_u32 vcc, v0, v1 // encoding: 00 03 94 7c // prints: v_cmp_eq_u32_e32 vcc, v0, v1
// section .text: 00 03
// section .text: 94 7c
