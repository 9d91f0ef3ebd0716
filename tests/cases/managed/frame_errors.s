// flags: -mcpu=gfx900
// Where the caller's registers cannot be saved, the error says what to write.
.macro BEGIN name
\name:
.exec_begin func
    p_set_inactive v9, v0, 0
    p_wwm v0, v9
.endm

BEGIN unbounded_array
    buffer_store_dword v0, v1, s[0:3], s32 offen    // error: reserve the frame
    s_setpc_b64 s[30:31]
.exec_end

BEGIN escaping_address
    v_lshrrev_b32 v1, 6, s32                        // error: may lead anywhere above s32
    s_setpc_b64 s[30:31]
.exec_end

BEGIN variable_frame
    s_add_u32 s32, s32, s4                          // error: no fixed size
    s_sub_u32 s32, s32, s4
    s_setpc_b64 s[30:31]
.exec_end

BEGIN frame_left_open
    s_addk_i32 s32, 0x400
    s_setpc_b64 s[30:31]                            // error: s32 is still 1024 above
.exec_end

BEGIN arguments_in_and_out
    buffer_load_dword v1, off, s[0:3], s32 offset:4
    buffer_store_dword v2, off, s[0:3], s32         // error: may be an argument of a call
    s_swappc_b64 s[30:31], s[4:5]
    s_setpc_b64 s[30:31]
.exec_end

BEGIN conditional_tail_call
    s_cmp_eq_u32 s4, 0
    s_cbranch_scc1 unbounded_array                  // error: conditional way out
    s_setpc_b64 s[30:31]
.exec_end

BEGIN scratch_holds_the_address
.exec_scratch s[40:41]
    s_addk_i32 s32, 0
    s_mov_b64 s[40:41], s[4:5]
    s_setpc_b64 s[40:41]    // error: no aligned SGPR pair is free // note: in .exec_scratch: s[40:41]; widen
.exec_end

no_vgpr_for_the_mask:
.exec_begin func                                    // error: no VGPR is free to hold the caller's s34
.set number, 40
.rept 216
    v_mov_b32 v[number], 0
.set number, number + 1
.endr
    p_if vcc
    s_swappc_b64 s[30:31], s[4:5]
    p_endif
    s_setpc_b64 s[30:31]
.exec_end
