// flags: -mcpu=gfx900
    p_if vcc                    // error: write .exec_begin STAGE
    .wwm_vgpr t                 // error: needs a managed function
    .exec_scratch s[4:7]        // error: needs a managed function
    .exec_end                   // error: no managed function is open
    v_mov_b32 v0, %t            // error: after an .exec_begin

.exec_begin vertex              // error: expected one stage
.exec_end
.exec_begin                     // error: expected one stage
.exec_end 1                     // error: takes no arguments

.exec_begin kernel              // note: that one begins here
.exec_begin ps                  // error: do not nest
    p_exec_end                  // error: write .exec_end
.exec_end
.exec_end

.exec_begin kernel
    .exec_scratch               // error: a range of SGPRs
    .exec_scratch vcc           // error: a range of SGPRs
    .exec_scratch v[0:3]        // error: a range of SGPRs
    .exec_scratch s[9:4]        // error: a range of SGPRs
    .exec_scratch s[90:105]     // error: gfx900 has no s105
    .exec_scratch s[20:20+60]
    .exec_scratch s4            // error: already has an .exec_scratch
    .wwm_vgpr                   // error: at least 1 argument
    .wwm_vgpr 3                 // error: expected a name
    .wwm_vgpr none, 0           // error: 1 to 32 VGPRs
    .wwm_vgpr t, 2              // note: it is declared here
    .wwm_vgpr t                 // error: already declared
    v_mov_b32 v0, %t[2]         // error: a part of %t[0:1]
    v_mov_b32 v0, %t[-1]        // error: a part of %t[0:1]
    v_mov_b32 v0, %u[0]         // error: write '.wwm_vgpr u' above
    v_mov_b32 v0, %acc[0]       // error: write '.wwm_vgpr acc' above
    v_mov_b32 v0, %v2           // error: write '.wwm_vgpr v2' above
    .long %u                    // error: expected an expression
.Lbefore:
    s_nop 0
.Lafter:
    .rept .Lafter - .Lbefore    // error: only after layout
    .endr
.data
    p_loop                      // error: return to that section
    v_mov_b32 v0, %t[0]         // error: return to that section
.exec_end                       // error: before leaving that section

.text
.exec_begin func                // error: write .exec_end after its last instruction
    v_mov_b32 v0, %t[0]         // error: %t is not declared
