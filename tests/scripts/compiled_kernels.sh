#!/bin/bash
# A compiler's kernels draw no warning, though they use dynamic LDS, load past their arguments or have no end.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

need llc-22
cat >kernels.ll <<END
@dynamic = external addrspace(3) global [0 x i32]
define internal i32 @callee(i32 %x) noinline {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %slot
  call void asm sideeffect "v_mov_b32 v35, 0", "~{v35}"()
  ret i32 %x
}
define amdgpu_kernel void @empty() { unreachable }
define amdgpu_kernel void @shares(i32 %a, i32 %b, i32 %c) {
  %sum = add i32 %b, %c
  %at = getelementptr i32, ptr addrspace(3) @dynamic, i32 %a
  store i32 %sum, ptr addrspace(3) %at
  ret void
}
define amdgpu_kernel void @calls(i8 %a, [4 x i8] %unaligned, ptr addrspace(1) %out) {
  store volatile i8 %a, ptr addrspace(1) %out
  call i32 @callee(i32 undef)
  unreachable
}
END
for cpu in gfx900 gfx942 gfx1100; do
    for level in 0 2; do
        llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu -O$level kernels.ll
        exits 0 -Werror --lint kernels.s -o kernels.hsaco
    done
done

# Edited, they get every check.
sed 's/\(amdhsa_next_free_vgpr\) .*/\1 8/' kernels.s >edited.s
exits 1 --lint edited.s -o edited.hsaco
contains stderr "beyond the registers of 'calls'"
exits 0 -fpermissive edited.s -o edited.hsaco
exits 1 lint edited.hsaco
contains stderr "beyond the registers of 'calls'"
sed '/s_endpgm/d' kernels.s >edited.s
exits 0 edited.s -o edited.hsaco
contains stderr "past the end of kernel 'shares'"
sed 's/\(s_load_b128 .*\), 0x0/\1, 0x400/' kernels.s >edited.s
exits 0 --lint edited.s -o edited.hsaco
contains stderr '[kernel-arguments]'
