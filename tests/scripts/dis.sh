#!/bin/bash
# `gfxas dis` as a command: its options, its choice among code objects, and listings that need no options.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

for processor in gfx90a gfx1030 gfx1100; do
    exits 0 "$SRCDIR/examples/vector_add_$processor.s" -o "$processor.hsaco"
    exits 0 dis "$processor.hsaco" -o "$processor.s"
    contains "$processor.s" '.amdhsa_kernel vector_add'
    contains "$processor.s" '.amdgpu_metadata'
    lacks "$processor.s" .wave_size
    exits 0 "$processor.s" -o again.hsaco
    exits 0 dis - <again.hsaco
    same stdout "$processor.s"
done

exits 0 dis --help
contains stdout 'Usage: gfxas dis'
contains stdout --addresses
lacks stdout --defsym
exits 2 dis -c gfx90a.hsaco
exits 2 dis --index=-1 gfx90a.hsaco
exits 2 dis -mcpu=gfx9999 gfx90a.hsaco
exits 2 dis gfx90a.hsaco gfx1030.hsaco
exits 2 dis gfx90a.hsaco -o gfx90a.hsaco
exits 2 dis
contains stderr 'gfxas dis kernel.hsaco'
exits 1 dis gfx90a.s -o never.s
[ ! -e never.s ] || fail "a failure left its output"
exits 1 dis -mcpu=gfx900 gfx90a.hsaco
contains stderr 'has no code object for gfx900'

cat >two.s <<'END'
.type narrow,@function
narrow:
    v_cmp_eq_u32 vcc_lo, v0, v1
    s_and_saveexec_b32 s0, vcc_lo
    s_setpc_b64 s[30:31]
.size narrow, . - narrow
.wave_size 64
.type wide,@function
wide:
    v_cmp_eq_u32 vcc, v0, v1
    s_and_saveexec_b64 s[0:1], vcc
    s_endpgm
.size wide, . - wide
END

# Each function keeps its wave size, and every system's listing names its target.
for system in amdhsa amdpal mesa3d; do
    exits 0 -triple=amdgcn--$system -mcpu=gfx1030 -c two.s -o two.o
    exits 0 dis two.o -o listed.s
    contains listed.s 'v_cmp_eq_u32_e32 vcc_lo, v0, v1'
    contains listed.s 'v_cmp_eq_u32_e32 vcc, v0, v1'
    exits 0 -c listed.s -o again.o
    same two.o again.o
done

exits 0 dis --function=wide --addresses two.o
grep -q 's_endpgm *; 00000014: bf810000$' stdout || fail "no address and encoding: $(cat stdout)"
lacks stdout narrow
exits 0 dis --function=narrow two.o
contains stdout s_setpc_b64
lacks stdout s_endpgm
exits 1 dis --function=narow two.o
contains stderr "did you mean 'narrow'?"
exits 0 dis --function=vector_add gfx1100.hsaco
contains stdout '.amdhsa_kernel vector_add'

need llvm-mc-22 llvm-objcopy-22 clang-offload-bundler-22

# LLVM takes a listing with one wave size, if it is told which.
printf 'f: v_cmp_eq_u16 vcc, v0.h, v1.l\n' >wave64.s
for system in amdhsa amdpal; do
    target=("-triple=amdgcn-amd-$system" -mcpu=gfx1100 -mattr=+wavefrontsize64)
    exits 0 "${target[@]}" -c wave64.s -o wave64.o
    exits 0 "${target[@]}" -S wave64.s -o expanded.s
    exits 0 dis -mattr=+wavefrontsize64 wave64.o -o listed.s
    llvm-objcopy-22 --dump-section .text=expected wave64.o
    for listing in expanded.s listed.s; do
        contains $listing '.wave_size 64'
        llvm-mc-22 "${target[@]}" -filetype=obj $listing -o llvm.o
        llvm-objcopy-22 --dump-section .text=text llvm.o
        same expected text
    done
done

hip=hipv4-amdgcn-amd-amdhsa-
clang-offload-bundler-22 -type=o -output=bundle -input=/dev/null -input=gfx90a.hsaco -input=gfx1100.hsaco \
    -input=gfx90a.hsaco "-targets=host-x86_64-unknown-linux-gnu,$hip-gfx90a:xnack+,$hip-gfx1100,$hip-gfx90a:xnack-"
exits 1 dis bundle
contains stderr 'holds 3 code objects'
contains stderr "--index=1 is $hip-gfx1100"
exits 1 dis -mcpu=gfx90a bundle
contains stderr 'holds 2 code objects for gfx90a'
lacks stderr gfx1100
exits 0 dis -mcpu=gfx90a:xnack- bundle
same stdout gfx90a.s
for choice in -mcpu=gfx1100 --index=1; do
    exits 0 dis $choice bundle
    same stdout gfx1100.s
done
exits 1 dis --index=3 bundle
contains stderr 'has no code object at index 3'
exits 0 info bundle
contains stdout 'index: 2'
