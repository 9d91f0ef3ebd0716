#!/bin/bash
# The spellings of a target, and who settles what the options leave open.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

echo s_endpgm >k.s
# is_for PROCESSOR ARGUMENT...: the output is that of -mcpu=PROCESSOR alone.
is_for() {
    exits 0 "-mcpu=$1" k.s -o expected
    exits 0 "${@:2}" -o got
    same got expected
}
is_for gfx900 -target amdgcn-amdhsa -mcpu=gfx900 k.s
is_for gfx900 -target amdcgn-amdhsa -mcpu=gfx900 k.s
is_for gfx900 -target amdgpu-amd-amdhsa -mcpu=gfx900 k.s
for pair in 9.00=gfx900 9.0a=gfx90a 10.30=gfx1030 11.51=gfx1151 9=gfx9-generic 9.4=gfx9-4-generic 11=gfx11-generic; do
    is_for "${pair#*=}" "-triple=amdgpu${pair%=*}-amd-amdhsa" k.s
done
for pair in 9.00=gfx900:xnack- 9=gfx906 9.4=gfx950 10.1=gfx1012 11=gfx1150; do
    is_for "${pair#*=}" "-triple=amdgpu${pair%=*}-amd-amdhsa" "-mcpu=${pair#*=}" k.s
done
for pair in 9.00=gfx906 9=gfx90a 9.4=gfx908 10.1=gfx1030 11=gfx1030; do
    exits 2 "-triple=amdgpu${pair%=*}-amd-amdhsa" "-mcpu=${pair#*=}" k.s
    contains stderr "not ${pair#*=}"
done
for subarch in 9. 9.99 900 9.000 x; do
    exits 2 "-triple=amdgpu$subarch-amd-amdhsa" k.s
    contains stderr 'unknown processor in the triple'
done

printf '.amdgcn_target "amdgpu9.0a-amd-amdhsa-unknown-gfx90a:sramecc+:xnack-"\ns_endpgm\n' >stated.s
for option in -O2 -mcpu=gfx90a -mcpu=gfx90a:sramecc+ -mcpu=gfx90a:xnack- -triple=amdgpu9.0a-amd-amdhsa; do
    is_for gfx90a:sramecc+:xnack- $option stated.s
done
exits 1 -mcpu=gfx90a -mxnack stated.s
contains stderr 'is being assembled for'

cat - stated.s >late.s <<'END'
k: s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 4
.amdhsa_next_free_sgpr 4
.amdhsa_accum_offset 4
.end_amdhsa_kernel
.text
END
exits 1 -mcpu=gfx90a late.s
contains stderr 'too late'
