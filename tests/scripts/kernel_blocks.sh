#!/bin/bash
# A kernel block gives the descriptor and metadata that its code needs, on every processor.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# shows LINE...: the last listing has each of these lines.
shows() {
    local line
    for line; do
        sed 's/^[ \t-]*//; s/ ; gfxas.*//' stdout | grep -qxF -- "$line" || fail "no line '$line' in: $(cat stdout)"
    done
}

# YAML would take the names n, y and on for truth values.
cat >all.s <<'END'
.data
.kernel all
.arg n, u8
.arg y, f16
.arg out, buffer
.arg on, bytes, 12, 16
.lds flags, 3
.lds counts, 8
.lds tile, 32, 16
.group_size 16, 4
    s_load_dwordx2 s[16:17], s[all.arguments:all.arguments+1], all.out
    s_mov_b32 s18, s[all.group_z]
    s_mov_b32 s19, s[all.group_x]
    s_movk_i32 s20, all.y | all.on << 8
    s_movk_i32 s21, all.counts | all.tile << 8
    v_mov_b32 v6, s18
    s_endpgm
.end_kernel
.kernel bare
    s_endpgm
.end_kernel
END
for cpu in $("$GFXAS" --print-supported-cpus); do
    exits 0 -mcpu="$cpu" --lint -Wextra -Werror all.s -o all.hsaco
    same stderr /dev/null
done
exits 0 -mcpu=gfx900 -S all.s
shows 's_load_dwordx2 s[16:17], s[0:1], 0x8' 's_mov_b32 s18, s4' 's_mov_b32 s19, s2' 's_movk_i32 s20, 0x1002' \
    's_movk_i32 s21, 0x1004' '.amdhsa_kernarg_size 28' '.kernarg_segment_align: 16' '.amdhsa_next_free_vgpr 7' \
    '.amdhsa_next_free_sgpr 22' '.sgpr_count: 28' '.amdhsa_group_segment_fixed_size 48' '.group_segment_fixed_size: 48' \
    '.amdhsa_system_vgpr_workitem_id 1' '.reqd_workgroup_size: [16, 4, 1]' '.max_flat_workgroup_size: 64' \
    '.max_flat_workgroup_size: 1024' '.amdhsa_system_sgpr_workgroup_id_z 1'
[ "$(grep -c kernarg_segment_ptr stdout)" = 1 ] || fail "the bare kernel got a pointer that it does not name"
exits 0 -mcpu=gfx1100 -S all.s
shows 's_mov_b32 s18, s15' 's_mov_b32 s19, s13' '.amdhsa_user_sgpr_count 13'
exits 0 -mcpu=gfx1100 -mwavefrontsize64 -S all.s
shows 's_mov_b32 s19, s2' '.wavefront_size: 64'
exits 0 -mcpu=gfx1200 -S all.s
shows 's_mov_b32 s2, ttmp9' 's_lshr_b32 s4, ttmp7, 16' 's_mov_b32 s18, s4'
lacks stdout 's3, ttmp7'

cat >counts.s <<'END'
.kernel product
.amdhsa_user_sgpr_dispatch_ptr 1
    s_load_dword s16, s[product.arguments:product.arguments+1], 0
    s_call_b64 s[30:31], helper
    v_accvgpr_write_b32 a9, v0
    s_endpgm
.arg late, u32
.end_kernel
helper:
    v_mov_b32 v17, 0
    s_setpc_b64 s[30:31]
unused:
    v_mov_b32 v99, 0
    s_setpc_b64 s[30:31]
END
exits 0 -mcpu=gfx90a -Werror -S counts.s
shows 's_load_dword s16, s[2:3], 0x0' '.amdhsa_accum_offset 20' '.amdhsa_next_free_vgpr 30' '.agpr_count: 10' \
    '.amdhsa_next_free_sgpr 32'
exits 0 -mcpu=gfx908 -Werror -S counts.s
shows '.amdhsa_next_free_vgpr 18' '.vgpr_count: 18'

printf '.kernel k\n%s\ns_mov_b32 m0, 9\nv_movreld_b32 v1, v0\ns_endpgm\n.end_kernel\n' '' >indexed.s
exits 1 -mcpu=gfx1030 indexed.s
contains stderr 'indexed.s:4:1: error: this reaches registers by an index'
sed -i '2s/^/.amdhsa_next_free_vgpr 16/' indexed.s
exits 0 -mcpu=gfx1030 -S indexed.s
shows '.vgpr_count: 16'

printf '%s\n' '.kernel k' '' 's_swappc_b64 s[30:31], s[20:21]' s_endpgm .end_kernel >blind.s
exits 1 -mcpu=gfx1030 blind.s
contains stderr 'blind.s:3:1: error: this calls code outside the source'
sed -i '2s/^/.amdhsa_next_free_vgpr 64/' blind.s
exits 0 -mcpu=gfx1030 blind.s

# A pointer may lead to any label outside the other kernels, whether or not the source shows how.
printf '%s\n' '.kernel k' 's_swappc_b64 s[30:31], s[20:21]' s_endpgm .end_kernel '.type f,@function' 'f: s_endpgm' \
    '.Linner: v_mov_b32 v77, 0' 's_setpc_b64 s[30:31]' '.kernel other' 'v_mov_b32 v99, 0' s_endpgm .end_kernel >blind.s
exits 0 -mcpu=gfx1030 -S blind.s
shows '.vgpr_count: 78' '.vgpr_count: 100'
exits 1 -mcpu=gfx1030 -c blind.s
contains stderr 'blind.s:2:1: error: this may call code outside the object'
sed -i '3a v_mov_b32 v88, 0' blind.s
exits 0 -w -mcpu=gfx1030 -S blind.s
shows '.vgpr_count: 89'

# Inserted code counts too, and a block may share a file with a kernel written the long way.
cat >managed.s <<END
.include "$SRCDIR/examples/vector_add_gfx1100.s"
.kernel k
.exec_begin kernel
.exec_scratch s[40:41]
    v_cmp_gt_u32 vcc_lo, s[k.group_x], v0
    p_if vcc_lo
    v_mov_b32 v1, 1
    p_endif
    ds_store_b32 v0, v0
    s_endpgm
.exec_end
.lds cells, 4096
.end_kernel
END
exits 0 -Werror -S managed.s
shows '.amdhsa_next_free_sgpr 41' '.name: k' '.name: vector_add'
[ "$(grep -c '\.amdgpu_metadata' stdout)" = 1 ] || fail "the metadata is not one block"
sed 1d managed.s >alone.s
exits 0 -mcpu=gfx1201 --lint -Werror -S alone.s
shows 's_mov_b32 s2, ttmp9'

printf '.kernel k\n.arg n, u32\n.insert_waits\ns_load_dword s16, s[k.arguments:k.arguments+1], 0\n' >waits.s
printf 'v_mov_b32 v0, s16\ns_endpgm\n.end_kernel\n' >>waits.s
exits 0 -mcpu=gfx900 --lint -Werror -S waits.s
shows 's_waitcnt lgkmcnt(0)'

need llvm-mc-22 llvm-readelf-22
for cpu in gfx803 gfx942 gfx1030 gfx1100 gfx1200; do
    exits 0 -mcpu=$cpu -c all.s -o gfxas.o
    exits 0 -mcpu=$cpu -S all.s -o plain.s
    llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=$cpu -filetype=obj plain.s -o llvm.o
    for tool in gfxas llvm; do
        llvm-readelf-22 -x .text -x .rodata -x .note $tool.o | grep '^0x' | sort >$tool.hex
    done
    same gfxas.hex llvm.hex
done
