#!/bin/bash
# Each spelling of an option means the same, and a mistake says what to write.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >k.s <<'END'
.ifndef N
  N = 1
.endif
v_cmp_eq_u32 vcc, v0, v1
s_mov_b32 s0, N
END

exits 0 -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+wavefrontsize64,+cumode --defsym N=16 \
    --amdhsa-code-object-version=4 -filetype=obj k.s -o llvm.o
exits 0 -x assembler -target amdgcn--amdhsa -mcpu=gfx900 -mcpu=gfx1030 -mwavefrontsize64 -mcumode \
    -Wa,-defsym,N=0x10 -mcode-object-version=4 -fPIC -O3 -c k.s -oclang.o
same llvm.o clang.o
exits 0 -arch=amdgcn --mcpu gfx1030 -mattr=+wavefrontsize64 -mattr= -defsym=N=0b10000 \
    -mllvm --amdhsa-code-object-version=4 -filetype obj <k.s
same llvm.o stdout
exits 1 -mcpu=gfx1030 -mwavefrontsize64 -mno-wavefrontsize64 -c k.s

exits 0 -mcpu=gfx900 --defsym N=-2 -show-encoding k.s
contains stdout 's_mov_b32 s0, -2'
contains stdout '; encoding: [0xc2,0x00,0x80,0xbe]'
exits 0 -mcpu=gfx900 -filetype=null k.s
same stdout /dev/null
exits 0 -mcpu=gfx900 -S k.s
lacks stdout .ifndef

exits 0 --help
contains stdout '-Wno-RULE'
exits 0 --version
contains stdout 'gfxas '
exits 0 --print-supported-cpus
contains stdout gfx90a
exits 0 -mcpu=help
contains stdout gfx90a

# header OFFSET BYTES ARGUMENT...: the object has these bytes there.
header() {
    exits 0 -Werror "${@:3}" -c /dev/null -o header.o
    [ "$(od -An -tx1 -j"$1" -N"$(wc -w <<<"$2")" header.o)" = " $2" ] || fail "${*:3} gives another header"
}
for triple in amdgcn-amdhsa amdgcn--amdhsa amdgcn-amd-amdhsa-opencl; do
    header 7 '40 03' -mcpu=gfx900 -triple="$triple"
done
for triple in amdgcn amdgcn-amd amdgcn-- amdgcn-pc-linux-gnu; do
    header 7 '00 00' -mcpu=gfx900 -triple="$triple"
done
header 48 '54 00 00 01' -mcpu=gfx11-generic
header 48 '54 00 00 00' -mcpu=gfx11-generic -mcode-object-version=5
header 48 '2c 03 00 00' -mcpu=gfx900 -mattr=+XNACK
exits 0 -mcpu=gfx1030 -mattr=+wavefrontsize64,-wavefrontsize32 -c k.s
exits 1 -mcpu=gfx1030 -mattr=+wavefrontsize64,-wavefrontsize64 -c k.s

# refused TEXT ARGUMENT...
refused() {
    exits 2 "${@:2}"
    contains stderr "$1"
}
refused 'no input file'
refused "did you mean '-mcpu=NAME'" -mpcu=gfx900 k.s
refused "did you mean '-show-encoding'" --show-encodings k.s
refused "unknown option '--output'" --output k.o k.s
refused "write '-o FILE'" k.s -o
refused 'takes no value' -c=1 k.s
refused gfx9000 -mcpu=gfx9000 k.s
refused 'write gfx90a' -mcpu=GFX90A k.s
refused ':xnack+' -mcpu=gfx906+xnack k.s
refused 'unknown system' -triple=amdgcn-amd-amdhas k.s
refused '4, 5 or 6' -mcode-object-version=3 k.s
refused 'obj, asm or null' -filetype=exe k.s
refused 'assembler-with-cpp or none' -x hip k.s
refused 'a count' -ferror-limit=-1 k.s
refused 'can only be linked' -mcpu=gfx900 -S k.s k.s
for definition in N N= =1 N=1x N=0x N=99999999999999999999; do
    refused '64-bit integer' --defsym "$definition" k.s
done
