#!/bin/bash
# What build scripts pass to clang, llvm-mc and ld.lld is taken, warned of, or refused with advice.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

echo 'v_mov_b32 v0, v1' >k.s
exits 0 -mcpu=gfx90a:sramecc+:xnack- -c k.s -o plain.o
exits 0 plain.o

# unchanged ARGUMENT...
unchanged() {
    exits 0 -mcpu=gfx90a:sramecc+:xnack- "$@" k.s
    same plain.hsaco k.hsaco
}
silent() {
    unchanged -Werror "$@"
    same stderr /dev/null
}
silent -target amdgcn-amdhsa -O -fPIC --rocm-path=/opt/rocm -nogpulib -L lib -Llib -std=c++17
silent -Wall -Wextra -Wno-unknown-to-us -Wunknown -Werror=format-security -Wno-error=unknown -fdiagnostics-color
silent -Wl,--no-undefined,-shared -Xlinker -L -Xlinker lib -Wa,--noexecstack
silent -mllvm -amdhsa-code-object-version=5 -mllvm=-amdhsa-code-object-version=5
silent -mattr=+xnack -Xclangas -target-feature -Xclangas -xnack
silent -mattr=+xnack,-sramecc -mno-xnack -msram-ecc
silent -g -g0 -dwarf-version=4
silent -DNDEBUG -Wno-unused-command-line-argument
silent -Qunused-arguments -Xlinker --gc-sections
for option in -DN=1 -Wl,--gc-sections -gdwarf64 -Wl,-z,defs -save-temps -mllvm=-amdgpu-function-calls=false; do
    unchanged "$option"
    contains stderr '[unused-command-line-argument]'
done
unchanged -D N=1 -Wno-unused-command-line-argument -Wunused-command-line-argument
contains stderr '--defsym NAME=VALUE'

echo '.warning "careful"' >warns.s
exits 0 -mcpu=gfx900 warns.s
rule=$(sed -n 's/.*\[\(.*\)\]$/\1/p' stderr)
exits 1 -mcpu=gfx900 "-Werror=$rule" warns.s
exits 0 -mcpu=gfx900 "-Wno-error=$rule" -Werror warns.s
contains stderr 'warning: careful'

# Trial assembly: silence means that the processor has the instruction.
exits 0 -x assembler -target amdgcn-amdhsa -mcpu=gfx90a:sramecc+:xnack- - <k.s
same stdout /dev/null
same stderr /dev/null
same plain.hsaco a.out

exits 1 $'\xe2\x80\x93mcpu=gfx900' k.s
contains stderr U+2013

# refused TEXT ARGUMENT...
refused() {
    exits 2 -mcpu=gfx900 k.s "${@:2}"
    contains stderr "$1"
}
refused 'or -MF itself' -Wp,-MD,k.d
refused 'write -MD' -M
refused 'write -filetype=null' -fsyntax-only
refused 'v4 to v6' -mno-code-object-v3
refused 'link with ld.lld' -Wl,-T,script
refused 'one syntax' -output-asm-variant=1
refused "did you mean '-Werror'" -Werorr
refused "did you mean '-nogpulib'" -nogpulibs
refused 'needs an option' -Xlinker
refused '2, 3, 4 or 5' -gdwarf-6
refused 'always, never or auto' -fdiagnostics-color=blue
