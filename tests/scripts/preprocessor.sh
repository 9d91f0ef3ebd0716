#!/bin/bash
# Sources that go through the C preprocessor, and its lines in those that do not.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cpu=-mcpu=gfx90a

# Not preprocessed: a directive is an error at its line, and prose is a comment.
for lines in '#if 0' '  #ifdef A' '# ifndef A // guard' '#if(A)' '# if defined A && B' '#else' '#endif' '#elif A' \
    '# if A > 1\n# else\n# endif' '#define n 4' '# define N 4' '# define F(x) x' '#undef N' '#include "a.h"' \
    '# include <a.h>' '#error no' '#include_next <a.h>' '#import "a.h"' '#embed "a.bin"'; do
    printf 's_nop 0\n%b\n' "$lines" >k.s
    exits 1 $cpu -w k.s
    grep -q '^k.s:2:.*error.*\[preprocessor-line\]' stderr || fail "$lines: $(cat stderr)"
    exits 0 $cpu -fpermissive k.s
done
printf '# %s\n' 'if the lane is odd' 'else' 'endif' 'if lane < 32' 'if (SCC == 1):' 'else, skip it' 'error handling' \
    'define the registers' 'define LDS layout' 'include the tail' 'include "both" halves' 'ifdef is not used' >k.s
exits 0 $cpu -Werror k.s
printf '#pragma once\n#if 0 // gfxas: allow(preprocessor-line)\n#endif\n' >k.s
exits 0 $cpu k.s
echo '#ifdef A' >>k.s
exits 1 $cpu k.s
printf '.amdgpu_pal_metadata\n---\n#if 0\na: 1\n#endif\n...\n.end_amdgpu_pal_metadata\n' >k.s
exits 1 $cpu -triple=amdgcn--amdpal k.s
contains stderr 'k.s:3:1: error: this line is for the C preprocessor'

need cpp
mkdir source 'my headers'
echo '#define JOIN(a, b) a##b' >source/join.h
printf '#include "deep.h"\n' >'my headers/outer.h'
printf '#define DEEP 5\nBROKEN\n' >'my headers/deep.h'
echo 's_nop 6' >source/plain.inc
cat >source/k.S <<'END'
#include "join.h"
#include <outer.h>
/* not for the host */ #if defined linux || defined unix || defined __x86_64__ || defined __aarch64__ || defined GONE
#error a macro leaked
#endif
; the lanes' count
    v_mov_b32 JOIN(v, /* index */ 1), COUNT
    s_nop DEEP
.include "plain.inc"
#if __ASSEMBLER__ && __AMDGCN__ && __gfx90a__ && __GFX9__
    s_endpgm
#endif
END
printf 'v_mov_b32 v1, 3\ns_nop 5\ns_nop 6\ns_endpgm\n' >expected.s
exits 0 $cpu expected.s
options=("$cpu" -I 'my headers' '-DCOUNT=(1 + 2)' -D BROKEN= -DGONE -UGONE)
exits 0 "${options[@]}" -Werror source/k.S -MD -MP
same k.hsaco expected.hsaco
same stderr /dev/null
for file in source/join.h 'my\ headers/outer.h' 'my\ headers/deep.h' source/plain.inc; do
    contains k.d "$file:"
done
lacks k.d 'k.S:'
exits 0 "${options[@]}" -I source -x assembler-with-cpp - -o piped <source/k.S
same piped expected.hsaco
exits 0 "${options[@]}" -I source -E source/k.S -o expanded.s
exits 0 $cpu -I source expanded.s
same expanded.hsaco expected.hsaco
exits 0 "${options[@]}" -S source/k.S
contains stdout 's_nop 5'
exits 1 "${options[@]}" -x assembler source/k.S
contains stderr '[preprocessor-line]'
exits 2 "${options[@]}" source/k.S -o source/join.h
exits 1 "${options[@]}" -UBROKEN source/k.S
contains stderr 'my headers/deep.h:2:1: error'
contains stderr 'source/k.S:2:1: note: in the file included here'

# No shell reads an argument, and no path is taken for an option.
echo 's_nop N' | tee ./-k.S >'a b;c.S'
exits 0 $cpu -S "-DN=1 ; \$(touch ran)" -- -k.S
exits 0 $cpu -S -DN=1 'a b;c.S'
[ ! -e ran ] || fail "a shell ran"

# An object passes through, and its contents still tell.
exits 0 $cpu -c expected.s
exits 0 -x assembler-with-cpp expected.o -o linked
same linked expected.hsaco

# Failures leave the output alone.
echo '#include <stdio.h>' >bad.S
exits 1 $cpu bad.S -o k.hsaco
contains stderr 'bad.S:1:'
exits 2 lint $cpu bad.S
exits 1 $cpu --cpp=./absent bad.S -o k.hsaco
contains stderr "cannot run the C preprocessor './absent'"
printf '\xff\xfes\0_\0n\0o\0p\0 \0001\0\n\0' | tee wide.h >wide.S
echo '#include "wide.h"' >bad.S
for file in wide.S bad.S; do
    exits 1 $cpu $file -o k.hsaco
    contains stderr UTF-16
done
printf '.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"\n#ifdef __gfx90a__\ns_nop 1\n#endif\n' >bad.S
exits 1 bad.S -o k.hsaco
contains stderr 'give -mcpu'
same k.hsaco expected.hsaco

# Comments that gfxas reads survive.
printf '#define LONG 256\ns_nop LONG // gfxas: allow(RULE)\n' >allowed.S
exits 0 $cpu allowed.S
rule=$(sed -n 's/.*warning.*\[\(.*\)\]$/\1/p' stderr)
sed -i "s/RULE/$rule/" allowed.S
exits 0 $cpu -Werror allowed.S

# A whole kernel with its metadata is the same either way.
cp "$SRCDIR/examples/vector_add_gfx90a.s" whole.S
exits 0 whole.S -o with
exits 0 -x assembler whole.S -o without
same with without

need clang-22
cat >macros.S <<'END'
__amdgcn_processor__ __amdgcn_target_id__ __amdgcn_feature_xnack__ __amdgcn_feature_sramecc__ __AMDGCN_CUMODE__
__AMD__ __AMDGPU__ __AMDGCN__ __ASSEMBLER__ __ELF__ __HAS_FMAF__ __HAS_FP64__ __HAS_LDEXPF__
__GFX9__ __GFX10__ __GFX11__ __gfx900__ __gfx942__ __gfx1100__ __gfx10_3_generic__
END
for target in gfx900 gfx942:xnack-:sramecc+ gfx1100 'gfx1100 -mcumode' gfx10-3-generic; do
    read -ra flags <<<"-mcpu=$target"
    clang-22 -target amdgcn-amd-amdhsa -nogpulib "${flags[@]}" -E macros.S | grep '^[^#]' >theirs
    exits 0 "${flags[@]}" -E macros.S
    grep '^[^#]' stdout | same - theirs
done
