// flags: -mcpu=gfx1100 --lint
.macro function name
.type \name,@function
\name:
.endm

function same_question
    s_cmp_eq_u32 s4, 0
    s_cbranch_scc1 1f
    global_load_b32 v1, v0, s[0:1]
1:  s_cmp_lg_u32 s4, 0
    s_cbranch_scc0 2f
    s_waitcnt vmcnt(0)
2:  v_mov_b32 v1, 0
    s_endpgm

function opposite_answer
    s_cmp_eq_u32 s4, 0
    s_cbranch_scc1 1f
    global_load_b32 v1, v0, s[0:1]
1:  s_cmp_lg_u32 s4, 0
    s_cbranch_scc1 2f
    s_waitcnt vmcnt(0)
2:  v_mov_b32 v1, 0                             // warning: wait-missing
    s_endpgm

function source_changes
    s_cmp_lt_u32 s4, s5
    s_cbranch_scc1 1f
    global_load_b32 v1, v0, s[0:1]
1:  s_add_u32 s5, s5, 1
    s_cmp_lt_u32 s4, s5
    s_cbranch_scc1 2f
    s_waitcnt vmcnt(0)
2:  v_mov_b32 v1, 0                             // warning: wait-missing
    s_endpgm

function flag
    s_mov_b32 s4, 0
    s_cbranch_vccz 1f
    global_load_b32 v1, v0, s[0:1]
    s_mov_b32 s4, 1
1:  s_cmp_eq_u32 s4, 1
    s_cbranch_scc0 2f
    s_waitcnt vmcnt(0)
2:  v_mov_b32 v1, 0
    s_endpgm

function wrong_flag
    s_mov_b32 s4, 0
    s_cbranch_vccz 1f
    global_load_b32 v1, v0, s[0:1]
    s_mov_b32 s4, 2
1:  s_cmp_eq_u32 s4, 1
    s_cbranch_scc0 2f
    s_waitcnt vmcnt(0)
2:  v_mov_b32 v1, 0                             // warning: wait-missing
    s_endpgm

// Each way has its own count, which the same flag picks.
.macro count_by_flag name, count
function \name
    global_load_b32 v1, v0, s[0:1]
    s_mov_b32 s4, 1
    s_cbranch_vccz 1f
    global_load_b32 v2, v0, s[0:1]
    s_mov_b32 s4, 2
1:  s_cmp_eq_u32 s4, 1
    s_cbranch_scc1 2f
    s_cmp_eq_u32 s4, 2
    s_cbranch_scc0 3f
    s_waitcnt vmcnt(\count)
    s_branch 3f
2:  s_waitcnt vmcnt(0)
3:
.endm

count_by_flag right_count, 1
    v_mov_b32 v1, 0
    s_endpgm

count_by_flag wrong_count, 2
    v_mov_b32 v1, 0                             // warning: wait-missing
    s_endpgm

// The low bit of the number of trips tells which half of the loop was the last.
.macro by_parity name, odd, even, test:vararg
function \name
    s_mov_b32 s5, s4
    s_cmp_eq_u32 s4, 0
    s_cbranch_scc1 4f
1:  global_load_b32 v1, v0, s[0:1]
    s_waitcnt vmcnt(1)
    s_sub_u32 s4, s4, 1
    s_cmp_eq_i32 s4, 0
    s_cbranch_scc1 2f
    global_load_b32 v2, v0, s[0:1]
    s_waitcnt vmcnt(1)
    s_addk_i32 s4, -1
    s_cmp_lt_u32 s4, 1
    s_cbranch_scc0 1b
2:  \test
    s_cbranch_scc0 3f
    v_mov_b32 v3, \odd
    s_endpgm
3:  v_mov_b32 v3, \even
4:  s_endpgm
.endm

by_parity by_and, v2, v1, s_and_b32 s6, s5, 1
by_parity by_bit, v1, v2, s_bitcmp0_b32 s5, 0
by_parity wrong_half, v2, v2, s_and_b32 s6, s5, 1 // warning: wait-missing

function copy_is_overwritten
    s_mov_b32 s5, s4
    s_cmp_eq_u32 s4, 2
    s_cbranch_scc0 1f
    global_load_b32 v1, v0, s[0:1]
1:  s_lshr_b32 s5, s5, 1
    s_bitcmp1_b32 s5, 0
    s_cbranch_scc0 2f
    v_mov_b32 v3, v1                            // warning: wait-missing
2:  s_endpgm
