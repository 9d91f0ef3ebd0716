#!/bin/bash
# Inserted code brings its own wait states: each row of the hazard table that it can meet.
# shellcheck source=tests/scripts/repair.bash
. "$SRCDIR/tests/scripts/repair.bash"

copy='p_softwqm v1, v2' # one v_mov_b32 of ours
dpp='v_add_f32_dpp v3, v1, v3 row_shr:1'
store='global_store_dword v0, v3, s[4:5]'

# An export reads exec late.
for processor in gfx900 gfx1010 gfx1030 gfx1100; do
    target $processor 64
    lower ps 'exp mrt0 v0, v0, v0, v0' 'p_if s[6:7]' "$store" p_endif s_endpgm
    shows 'exp mrt0*; s_waitcnt expcnt(0); s_and_saveexec_b64*; s_cbranch_execz*; global_store*;'
    lower ps 'p_if s[6:7]' 'exp mrt0 v0, v0, v0, v0' p_endif "$store" s_endpgm
    shows 'exp mrt0*; s_waitcnt expcnt(0); s_*_b64 exec, '
done

target gfx900
# A VGPR is written, then DPP reads it. What stands between counts, and one cure serves two readers.
lower kernel "$copy" "$dpp" s_endpgm
shows 'v_mov_b32 v1, v2; s_nop 1; v_add_f32_dpp'
lower kernel "$copy" 's_mov_b32 s8, 0' "$dpp" s_endpgm
shows 's_mov_b32 s8, 0; s_nop 0; v_add_f32_dpp'
lower kernel "$copy" 's_nop 1' "$dpp" s_endpgm
shows 'v_mov_b32 v1, v2; s_nop 1; v_add_f32_dpp'
lower kernel "$copy" "$dpp" 'v_mov_b32_dpp v4, v1 row_shr:1' s_endpgm
shows 's_nop 1; v_add_f32_dpp*; v_mov_b32_dpp'
# Along a back edge.
lower kernel .Ltop: "$dpp" 's_cmp_eq_u32 s8, 0' "$copy" 's_cbranch_scc0 .Ltop' s_endpgm
shows 's_nop 0; v_add_f32_dpp'
# A hazard of the source's own stays its own.
write kernel "$copy" 'v_mov_b32 v5, 0' 'v_mov_b32_dpp v4, v5 row_shr:1' s_endpgm
exits 0 "${flags[@]}" -S a.s -o listed.s
contains stderr '[hazard]'
lacks listed.s s_nop
# Our branch skips the source's wait states: after a write of exec before DPP and memory, and of an SGPR.
skipped=('p_if s[6:7]' 's_nop 4' p_endif)
lower kernel 'v_cmpx_gt_u32 vcc, 8, v0' "${skipped[@]}" "$dpp" s_endpgm
shows 's_nop 1; v_add_f32_dpp'
lower kernel 'v_cmpx_gt_u32 vcc, 8, v0' "${skipped[@]}" "$store" s_endpgm
shows 's_nop 1; global_store'
lower kernel 'v_readfirstlane_b32 s4, v0' "${skipped[@]}" "$store" s_endpgm
shows 's_nop 1; global_store'
lower kernel 'v_readfirstlane_b32 s4, v0' "${skipped[@]}" 'v_readlane_b32 s8, v0, s4' s_endpgm
shows 's_nop 0; v_readlane'
lower kernel 'v_cmp_gt_u32 vcc, 8, v0' "${skipped[@]}" 'v_div_fmas_f32 v1, v2, v3, v4' s_endpgm
shows 's_nop 0; v_div_fmas'
# A wide store's data is overwritten.
wide='global_store_dwordx4 v0, v[0:3], s[4:5]'
lower kernel "$wide" "$copy" s_endpgm
shows 'global_store_dwordx4*; s_nop 0; v_mov_b32 v1, v2'

target gfx90a
matrix='v_mfma_f32_4x4x1f32 v[4:7], v1, v0, v[8:11]'
lower kernel 'v_cmpx_gt_u32 vcc, 8, v0' "${skipped[@]}" "$matrix" s_endpgm
shows 's_nop 0; v_mfma'
lower kernel "$matrix" 'p_softwqm v1, v4' s_endpgm
shows 'v_mfma*; s_nop 4; v_mov_b32 v1, v4'
lower kernel "$matrix" 'p_softwqm v8, v2' s_endpgm
shows 'v_mfma*; s_nop 0; v_mov_b32 v8, v2'
lower kernel 'v_dot2_f32_f16 v2, v3, v4, v5' "$copy" s_endpgm
shows 'v_dot2*; s_nop 2; v_mov_b32 v1, v2'
lower kernel "$copy" "$matrix" s_endpgm
shows 'v_mov_b32 v1, v2; s_nop 1; v_mfma'

target gfx942
lower kernel "$wide" "$copy" s_endpgm
shows 'global_store_dwordx4*; s_nop 1; v_mov_b32 v1, v2'
lower kernel 'v_cmpx_gt_u32 vcc, 8, v0' "${skipped[@]}" 'v_readfirstlane_b32 s8, v0' s_endpgm
shows 's_nop 0; v_readfirstlane'
lower kernel 'v_readfirstlane_b32 s8, v0' 'p_softwqm v1, s8' s_endpgm
shows 'v_readfirstlane*; s_nop 1; v_mov_b32 v1, s8'
lower kernel "$copy" 'v_readlane_b32 s8, v1, 0' s_endpgm
shows 'v_mov_b32 v1, v2; s_nop 0; v_readlane'
lower kernel 'v_rcp_f32 v2, v0' "$copy" s_endpgm
shows 'v_rcp_f32*; s_nop 0; v_mov_b32 v1, v2'
lower kernel 'v_add_f16_sdwa v2, v0, v0 dst_sel:WORD_1' "$copy" s_endpgm
shows 'v_add_f16*; s_nop 0; v_mov_b32 v1, v2'

target gfx950
lower kernel "$copy" 'v_permlane16_swap_b32 v1, v3' s_endpgm
shows 'v_mov_b32 v1, v2; s_nop 1; v_permlane16_swap'
lower kernel 'v_cmpx_gt_u32 vcc, 8, v0' "${skipped[@]}" 'v_permlane16_swap_b32 v1, v3' s_endpgm
shows 's_nop 0; v_permlane16_swap'

target gfx1010 64
vm_vsrc='s_waitcnt_depctr 0xffe3'
lower kernel "$store" 'p_if s[6:7]' 'v_mov_b32 v3, 0' p_endif s_endpgm
shows "global_store*; $vm_vsrc; s_and_saveexec_b64"
lower kernel 'p_if s[6:7]' "$store" p_endif "$store" s_endpgm
shows "global_store*; $vm_vsrc; s_*_b64 exec, "
lower kernel 'p_if s[6:7]' 'v_cmpx_gt_u32 8, v0' p_endif s_endpgm
shows 's_waitcnt_depctr 0xfffe; v_cmpx'
lower kernel 'ds_write_b32 v0, v1' 'p_if s[6:7]' "$store" p_endif s_endpgm
shows 's_waitcnt_vscnt null, 0x0; global_store'
lower kernel "$store" 'p_if s[6:7]' 'ds_write_b32 v0, v1' p_endif s_endpgm
shows 's_waitcnt_vscnt null, 0x0; ds_write'
# Our branch comes to 0x3f dwords.
lower kernel 'p_if s[6:7]' '.rept 63' 'v_mov_b32 v3, 0' .endr p_endif "$store" s_endpgm
[ "$(od -An -tx4 -j4 -N8 ours.bin)" = ' bf880040 bf800000' ] || fail "the branch is not padded"

for processor in gfx1010 gfx1100; do
    target $processor 64
    lower kernel 'v_cmpx_gt_u32 8, v0' 'p_if s[6:7]' 'v_mov_b32 v3, 0' p_endif \
        'v_permlane16_b32 v1, v2, s8, s9' s_endpgm
    shows 'v_mov_b32 v2, v2; v_permlane16'
done

# gfx10.3 has only the export's row.
target gfx1030 64
lower kernel "$store" 'p_if s[6:7]' "$copy" "$dpp" 'ds_write_b32 v0, v1' p_endif "$store" s_endpgm
lacks code s_nop
lacks code s_wait

target gfx1100 64
va_vdst='s_waitcnt_depctr 0xfff'
forwarded=('v_mov_b32 v1, 0' 'p_if s[6:7]' 'v_mov_b32 v2, 0' 'v_add_f32 v3, v1, v2' p_endif s_endpgm)
lower kernel "${forwarded[@]}"
shows "v_mov_b32 v2, 0; $va_vdst; v_add_f32"
lower kernel '.exec_scratch s[8:9]' 'v_cndmask_b32 v1, v2, v3, s[8:9]' 'p_if s[6:7]' "$store" p_endif "$store" s_endpgm
shows 's_waitcnt_depctr 0xfffe; s_or_b64 exec, exec, s[8:9]'
# Our v_cndmask reads the saved exec as a mask.
scan=('.exec_scratch s[8:9]' '.wwm_vgpr t' 'p_set_inactive %t, v1, 0' 'p_wwm v1, %t')
lower kernel "${scan[@]}" 's_mov_b32 s8, 0' 's_mov_b32 s10, s8' s_endpgm
shows 's_mov_b32 s8, 0; s_waitcnt_depctr 0xfffe;'
lower kernel "${scan[@]}" 'v_cmp_eq_u32 s[8:9], 0, v1' 'v_mov_b32 v1, s8' s_endpgm
shows 'v_cmp_eq_u32*; s_waitcnt_depctr 0xf1ff;'
# Here alone a cure must stand inside an address computation.
lower kernel "${scan[@]}" 's_getpc_b64 s[8:9]' 's_add_u32 s8, s8, table@rel32@lo+4' s_endpgm
shows 's_getpc_b64 s[8:9]; s_waitcnt_depctr 0xfffe; s_add_u32 s8, s8, table@rel32@lo-.L*;'
llvm-readelf-22 -r ours.o | grep -q 'table + 8$' || fail "the addend does not count the cure"
target gfx1100 32
lower kernel "${forwarded[@]/'s[6:7]'/s6}"
lacks code s_wait
lower kernel 'v_rcp_f32 v2, v0' "$copy" s_endpgm
shows "v_rcp_f32*; $va_vdst; v_mov_b32 v1, v2"
lower ps "$copy" 'lds_param_load v2, attr0.x wait_vdst:15' s_endpgm
shows 's_wqm_b32*; lds_param_load v2, attr0.x wait_vdst:0'
lower ps 'global_store_b32 v0, v2, s[4:5]' 'p_if s6' "$copy" p_endif 'lds_param_load v2, attr0.x' s_endpgm
shows 's_waitcnt_depctr 0xffe3; lds_param_load'
# A load is in flight while other lanes of its VGPR are written. Two counters share one wait.
lower kernel 'p_if s6' 'global_load_b32 v1, v0, s[4:5]' p_else 'v_mov_b32 v1, 0' p_endif s_endpgm
shows 's_waitcnt vmcnt(0); v_mov_b32 v1, 0'
lower kernel 'p_if s6' 'global_load_b32 v2, v0, s[4:5]' 'ds_load_b32 v3, v0' p_else \
    'v_lshlrev_b64 v[2:3], 1, v[6:7]' p_endif s_endpgm
shows 's_waitcnt vmcnt(0) lgkmcnt(0); v_lshlrev_b64'
lower ps 'lds_param_load v2, attr0.x' 'p_if s6' 'v_mov_b32 v2, 0' p_endif s_endpgm
shows 's_waitcnt expcnt(0); v_mov_b32 v2, 0'
# However far back it starts, a hazard is cured, and one that has ended is not.
far=('.rept 300' 'v_mov_b32 v3, 0' .endr 'p_if s6' 'v_mov_b32 v1, 0' p_endif s_endpgm)
lower kernel 'global_load_b32 v1, v0, s[4:5]' "${far[@]}"
shows 's_waitcnt vmcnt(0); v_mov_b32 v1, 0'
lower ps 'global_load_b32 v1, v0, s[4:5]' 'exp mrt0 v0, v0, v0, v0' 's_waitcnt vmcnt(0) expcnt(0)' "${far[@]}"
lacks listed.s 's_waitcnt expcnt(0)'
lacks listed.s 'gfxas: wait'

lower ps 'p_kill s6' 'exp mrt0 v0, v0, v0, v0 done' s_endpgm
lacks code s_setprio
target gfx1150 32
lower ps 'p_kill s6' 'exp mrt0 v0, v0, v0, v0 done' 's_setprio 0' 's_nop 1' s_endpgm
shows 's_setprio 2; exp mrt0 off, off, off, off done; s_setprio 0; 2 x s_nop 0; s_endpgm'
lower kernel 'v_rcp_f32 v2, v0' "$copy" s_endpgm
lacks code s_wait
