// flags: -triple=amdgcn-amd-amdpal
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100" // error: disagrees with the triple
