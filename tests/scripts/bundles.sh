#!/bin/bash
# Bundles that gfxas writes or changes are read by LLVM's tool, and hold what one processor alone would give.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need clang-offload-bundler-22 clang-22 ld.lld-22 llvm-objcopy-22 cpp

# holds BUNDLE TARGET FILE
holds() {
    clang-offload-bundler-22 -type=o -unbundle -input="$1" -output=entry -targets="hipv4-amdgcn-amd-amdhsa--$2"
    same entry "$3"
}

# object FILE TARGET COUNT: with so many instructions, which do not compress.
object() {
    printf '.set x, 1\n.rept %s\n.set x, (x * 1103515245 + 12345) & 0x7fffffff\ns_mov_b32 s0, x\n.endr\n' "$3" |
        "$GFXAS" -mcpu="$2" - -o "$1"
}

printf '#ifdef __gfx1100__\ns_nop 11\n#endif\ns_endpgm\n' >k.S
targets=(gfx90a:xnack- gfx90a:xnack+ gfx1100)
exits 0 "${targets[@]/#/--offload-arch=}" k.S -o plain
exits 0 "${targets[@]/#/--offload-arch=}" --offload-compress -x assembler-with-cpp - -o packed <k.S
contains packed CCOB
for target in "${targets[@]}"; do
    exits 0 -mcpu="$target" k.S -o "$target.co"
    holds plain "$target" "$target.co"
    holds packed "$target" "$target.co"
done
exits 0 --offload-arch=fiji --gpu-bundle-output k.S -o single
exits 0 --offload-arch=gfx803 --offload-arch=gfx803 k.S -o gfx803.co
holds single gfx803 gfx803.co

exits 2 --offload-arch=gfx90a,gfx90a:xnack+ k.S -o refused
contains stderr 'would suit the same device'
exits 2 --offload-arch=gfx90a,gfx1100 -S k.S -o refused
exits 2 lint --offload-arch=gfx90a,gfx1100 k.S
echo 's_delay_alu 0' >newer.s
exits 1 --offload-arch=gfx1100,gfx90a newer.s -o refused
contains stderr 'this was for gfx90a'
[ ! -e refused ] || fail "an error left an output"

# A bundle that is a file of its own may grow.
object large.co gfx90a:xnack+ 3000
for bundle in plain packed; do
    exits 0 replace $bundle large.co -o patched
    holds patched gfx90a:xnack+ large.co
    holds patched gfx90a:xnack- gfx90a:xnack-.co
    holds patched gfx1100 gfx1100.co
    exits 0 replace patched gfx90a:xnack+.co -o restored
    same restored $bundle
done

object any.co gfx90a 1
exits 1 replace plain any.co -o refused
contains stderr 'holds 2 code objects for gfx90a; choose one with --index'
exits 0 replace plain any.co --index=1 -o patched
holds patched gfx90a:xnack+ any.co
exits 1 replace plain large.co --index=0 -o refused
exits 1 replace plain gfx803.co -o refused
contains stderr 'is for gfx803, and plain has no such code object'
exits 0 -mcpu=gfx1100 -c k.S
exits 1 replace plain k.o -o refused
contains stderr 'without -c'
exits 1 replace plain k.S -o refused
exits 1 replace any.co any.co -o refused
head -c -1 plain >short
exits 1 replace short large.co -o refused
exits 2 replace plain large.co
exits 2 replace plain large.co -o plain
[ ! -e refused ] || fail "an error left an output"

# In a library nothing else may move.
printf '.section .hip_fatbin,"a"\n.p2align 12\n.incbin "plain"\n.p2align 12\n.incbin "single"\n' |
    clang-22 -x assembler -c - -o host.o
ld.lld-22 -shared host.o -o host.so
object medium.co gfx1100 800
exits 0 replace host.so medium.co -o patched.so
[[ -x patched.so && $(wc -c <patched.so) = $(wc -c <host.so) ]] || fail "the library changed its mode or size"
exits 0 dis -mcpu=gfx1100 patched.so
[ "$(grep -c s_mov_b32 stdout)" = 800 ] || fail "the new code is not there"
exits 0 dis -mcpu=gfx803 patched.so
exits 1 replace host.so large.co -o refused
contains stderr "it has $(wc -c <large.co) bytes in place of $(wc -c <gfx90a:xnack+.co)"

# A compressed bundle that shrinks still fills its section, as LLVM needs.
exits 0 replace packed large.co -o roomy
printf '.section .hip_fatbin,"a"\n.incbin "roomy"\n' | clang-22 -x assembler -c - -o host.o
exits 0 replace host.o gfx90a:xnack+.co -o patched.o
exits 0 info patched.o
llvm-objcopy-22 --dump-section .hip_fatbin=section patched.o
holds section gfx90a:xnack+ gfx90a:xnack+.co
