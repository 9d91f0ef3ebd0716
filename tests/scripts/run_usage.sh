#!/bin/bash
# The arguments, files, options and refusals of `gfxas run`.
# shellcheck source=tests/scripts/run.bash
. "$SRCDIR/tests/scripts/run.bash"

refused() {
    exits 2 run "${@:2}"
    contains stderr "$1"
}

# Numbers print in the fewest digits that read back.
kernel gfx900 </dev/null
gives '0.1 -0 100 1e-05 16777216 3.4028235e+38 inf nan 0.1' f32x9=0.1,-0,100,1e-5,16777216,3.4028235e38,inf,nan:-
gives '0.1 65500 6e-08' f16x3=0.1,65504,6e-8:-
gives '0.30000000000000004 1e+300' f64x2=0.30000000000000004,1e300:-
gives '-128 127 -1' i8x3=-128,127,0xff:-
gives '18446744073709551615 10' u64x2=18446744073709551615,010:-
for word in u8x1=256 u32x1=-1 i8x1=128 f16x1=70000 f32x1=1e39 u32x1=1.5 u32x2=1,,2 u32:; do
    refused 'is not a number that' k.s "$word"
done
refused 'is given 3 values' k.s u8x2=1,2,3
refused 'limit of 1 GiB' k.s u64x99999999999999999999
refused 'a scalar is written as' k.s 5

# npy FILE HEADER DATA
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n%b' "$2" "$3" >"$1"
}
npy little.npy "{'descr': '<i2', 'fortran_order': False, 'shape': (1, 2), }" '\x01\x02\xff\xff'
npy big.npy "{'descr': '>i2', 'fortran_order': False, 'shape': (2,), }" '\x02\x01\xff\xff'
for name in little big; do
    gives '513 -1' $name.npy:-
    exits 0 run k.s $name.npy:copy.npy
    same $name.npy copy.npy
    exits 0 run k.s $name.npy:a:b
    gives '1 2 255 255' a:b:-
done
npy columns.npy "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2), }" abcd
refused ascontiguousarray k.s columns.npy
npy short.npy "{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999999999999, 4294967296), }" abcd
refused 'less than its shape takes' k.s short.npy
npy objects.npy "{'descr': '|O', 'fortran_order': False, 'shape': (1,), }" abcd
refused 'not numbers' k.s objects.npy
echo 1 2 3 >text.npy
refused 'not a NumPy file' k.s text.npy

cp "$SRCDIR/examples/scale_gfx1100.s" scale.s
scalars=(f32:2 u32:2)
refused 'takes 4 arguments, not 2' scale.s f32x2 f32x2
refused 'argument 2 of' scale.s f32x2 f32x2 f64:2 u32:2
refused "it has 'scale'" scale.s --kernel other
refused 'not 64 x 64 x 1' scale.s --block 64,64
refused 'a launch has 1 to' scale.s --grid 4294967295,4294967295,4294967295
refused 'counts, each from 1' scale.s --grid 1,0
refused 'bytes of LDS' scale.s --lds 65537
refused 'cannot be turned off' scale.s --no-sanitize=run-race,run-hang
refused "no label 'elsewhere'" scale.s --print elsewhere:v0 f32x2 f32x2 "${scalars[@]}"
refused "cannot print 'v300'" scale.s --print loaded:v300 f32x2 f32x2 "${scalars[@]}"

# No input is lost, and nothing is written after a fault.
refused 'would replace the input scale.s' scale.s f32x2 f32x2:scale.s "${scalars[@]}"
refused 'would replace the input' scale.s little.npy f32x2:little.npy "${scalars[@]}"
refused 'would both go to' scale.s f32x2:out f32x2:./out "${scalars[@]}"
exits 1 run scale.s f32x2 f32x1:out "${scalars[@]}"
[ ! -e out ] || fail "a fault left a file"

# A source, an object and a code object run alike.
exits 0 scale.s -o scale.hsaco
exits 0 -c scale.s -o scale.o
for file in scale.s scale.o scale.hsaco; do
    exits 0 run $file --grid 2 f32x33=1,2,3 f32x33:- f32:2 u32:33 --print 'loaded:v2/f32,s[20:21],v3'
    contains stdout 'loaded: work-group 1,0,0, wave 0, exec 0x00000001'
    contains stdout '  v2: 3 - -'
    contains stdout '  s21: 0x00000021'
    contains stdout '  v3: ? - -'
    contains stdout '2 4 6 2 4 6'
done
exits 1 run scale.hsaco f32x1 f32x2 "${scalars[@]}"
contains stderr 'scale.hsaco:scale+0x24: error: load past the end of argument 0'

exits 0 run scale.s --trace f32x2=4 f32x2 "${scalars[@]}"
contains stdout 'scale.s:22:5: work-group 0,0,0, wave 0, exec 0x00000003: v_mul_f32 v2, s20, v2'
contains stdout '  v2: 0x41000000 0x41000000 - -'
[ "$(grep -c 'exec 0x' stdout)" = 11 ] || fail "the trace does not have each instruction once"

kernel gfx1030 <<'END'
s_branch over
.long 0xffffffff
over: s_trap 2
END
refused 'k.s:12:7: error: s_trap is not simulated' k.s u8x1
