#!/bin/bash
# Each operation runs on the simulator, and must give what LLVM folds it to when it sees the same operands.
# shellcheck disable=SC2034 # the pools are read by name
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need opt-22 llc-22

integers=(0 1 7 31 33 255 -1 -129 2147483647 -2147483648 305419896 218892292 -559038737)
floats=(0.0 -0.0 1.0 -1.5 0.25 -2.75 65520.0 1.0e10 0x3FD5555560000000 0xC05EDD2F20000000 0x3E70000000000000)
doubles=(1.0 -3.5 1.0e10 1.0e22 -1.0e150 1.0e300 0.1)
counts=(0 1 5 8 15)

# The result's type, the intrinsic, and each operand's pool.
operations=(
    'i32 amdgcn.perm integers integers integers'
    'i32 amdgcn.ubfe.i32 integers counts counts'
    'i32 amdgcn.sbfe.i32 integers counts counts'
    'i32 amdgcn.s.wqm.i32 integers'
    'i32 amdgcn.s.quadmask.i32 integers'
    'i64 amdgcn.s.bitreplicate integers'
    'i32 fshr.i32 integers integers integers'
    'i32 bitreverse.i32 integers'
    'i32 ctpop.i32 integers'
    'i32 sadd.sat.i32 integers integers'
    'i32 usub.sat.i32 integers integers'
    'i32 fptosi.sat.i32.f32 floats'
    'float amdgcn.cubeid floats floats floats'
    'float amdgcn.cubesc floats floats floats'
    'float amdgcn.cubetc floats floats floats'
    'float amdgcn.cubema floats floats floats'
    'float amdgcn.fmed3.f32 floats floats floats'
    'float amdgcn.fmul.legacy floats floats'
    'float amdgcn.fract.f32 floats'
    'float amdgcn.frexp.mant.f32 floats'
    'i32 amdgcn.frexp.exp.i32.f32 floats'
    'float ldexp.f32.i32 floats integers'
    'float fma.f32 floats floats floats'
    'float maximum.f32 floats floats'
    'float roundeven.f32 floats'
    'double amdgcn.trig.preop.f64 doubles counts'
    'double amdgcn.fract.f64 doubles'
)
declare -A types=([integers]=i32 [counts]=i32 [floats]=float [doubles]=double)

# kernel hidden|seen: stores six results of each operation, eight bytes apart.
kernel() {
    local n=0 state=1
    echo 'define amdgpu_kernel void @k(ptr addrspace(1) %out) {'
    for operation in "${operations[@]}"; do
        read -r result name pools <<<"$operation"
        for _ in 1 2 3 4 5 6; do
            local operands=()
            for pool in $pools; do
                local type=${types[$pool]} all="${pool}[@]"
                local values=("${!all}")
                state=$(((state * 1103515245 + 12345) % 2147483648))
                local value=${values[state / 65536 % ${#values[@]}]}
                if [ "$1" = hidden ]; then
                    echo "%a$n.${#operands[@]} = call $type asm \"\", \"=s,0\"($type $value)"
                    value=%a$n.${#operands[@]}
                fi
                operands+=("$type $value")
            done
            echo "%r$n = call $result @llvm.$name($(IFS=, && echo "${operands[*]}"))"
            echo "%p$n = getelementptr i64, ptr addrspace(1) %out, i32 $n"
            echo "store $result %r$n, ptr addrspace(1) %p$n"
            n=$((n + 1))
        done
    done
    echo 'ret void }'
}

kernel hidden >hidden.ll
kernel seen | opt-22 -mtriple=amdgcn-amd-amdhsa -passes=instcombine -S -o seen.ll
lacks seen.ll ' call '

for processor in gfx900 gfx1200; do
    for name in hidden seen; do
        llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=$processor -filetype=obj $name.ll -o $name.o
        exits 0 run $name.o --block 1 "u64x$((6 * ${#operations[@]})):$name.out"
    done
    same hidden.out seen.out
done
