#!/bin/bash
# What clang and ld.lld make is read: stripped code objects, bundles, and host files that carry them.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need clang-22 clang-offload-bundler-22 llvm-offload-binary-22 ld.lld-22 lld-link-22 ar

for name in first second; do
    cat >$name.hip <<END
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" __attribute__((global)) void $name(int *out) { *out = 1; }
END
done
hip() {
    clang-22 -x hip -nogpuinc -nogpulib --offload-arch=gfx906 --offload-arch=gfx1100 -O1 -fPIC -c "$@"
}

hip first.hip -o first.o
hip --offload-compress second.hip -o second.o
ld.lld-22 -shared first.o second.o -o both.so
ar rc both.a first.o second.o
for file in both.so both.a; do
    exits 0 info $file
    contains stdout first
    contains stdout second
    contains stdout gfx906
    contains stdout gfx1100
done

exits 0 -c "$SRCDIR/examples/vector_add_gfx1030.s" -o add.o
ld.lld-22 -shared add.o -o add.hsaco
ld.lld-22 -shared --strip-all add.o -o stripped.hsaco
for version in 2 3; do
    COMPRESSED_BUNDLE_FORMAT_VERSION=$version clang-offload-bundler-22 -type=o -compress \
        -targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1030 \
        -input=/dev/null -input=add.hsaco -output=v$version.co
done
echo 'int x;' | clang-22 -xc -c - -o host.o
clang-offload-bundler-22 -type=o -targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1030 \
    -input=host.o -input=add.hsaco -output=sections.o
llvm-offload-binary-22 -o offload.bin --image=file=host.o,triple=x86_64-unknown-linux-gnu,kind=openmp \
    --image=file=add.hsaco,triple=amdgcn-amd-amdhsa,arch=gfx1030,kind=hip
clang-22 -xc -c /dev/null -Xclang -fembed-offload-object=offload.bin -o embedded.o
printf '.section .hip_fatbin,"dr"\n.incbin "v3.co"\n' | clang-22 --target=x86_64-windows -x assembler -c - -o add.obj
lld-link-22 /dll /noentry add.obj /out:add.dll
for file in add.hsaco stripped.hsaco v2.co v3.co sections.o offload.bin embedded.o add.dll; do
    exits 0 dis $file -o listing.s
    contains listing.s '.amdhsa_kernel vector_add'
    lacks listing.s _DYNAMIC
    lacks listing.s Linker:
    exits 0 listing.s -o again.hsaco
done

hip -fgpu-rdc --cuda-device-only --gpu-bundle-output first.hip -o bitcode.co
exits 1 dis -mcpu=gfx906 bitcode.co
contains stderr 'LLVM bitcode'

# The hash starts at byte 16.
{ head -c 16 v2.co && printf 'changed!' && tail -c +25 v2.co; } >damaged.co
exits 1 info damaged.co
contains stderr 'does not match its hash'
