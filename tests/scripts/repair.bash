# For tests of what gfxas adds around the code that it inserts.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need llvm-mc-22 llvm-objcopy-22

# target PROCESSOR [WAVE_SIZE]
target() {
    flags=(-triple=amdgcn-amd-amdhsa "-mcpu=$1" ${2:+"-mattr=+wavefrontsize$2"})
}

# write STAGE LINE...: puts a managed function in a.s.
write() {
    printf '%s\n' .text '.type main,@function' main: ".exec_begin $1" "${@:2}" .exec_end >a.s
}

# lower STAGE LINE...: the listing must lint clean, and give LLVM the bytes that the source gives gfxas.
# Its instructions are left in `code`, on one line, with "; " after each.
lower() {
    write "$@"
    exits 0 "${flags[@]}" -S a.s -o listed.s
    [ ! -s stderr ] || fail "$(cat stderr)"
    exits 0 lint "${flags[@]}" listed.s
    lacks stderr warning
    lacks stderr not-checked
    exits 0 "${flags[@]}" -c a.s -o ours.o
    llvm-mc-22 "${flags[@]}" -filetype=obj listed.s -o llvm.o || fail "llvm-mc refuses the listing"
    for object in ours llvm; do
        llvm-objcopy-22 -O binary -j .text $object.o $object.bin
    done
    same ours.bin llvm.bin
    sed -nE 's,\s*(//|;).*,,; s/_e(32|64)\b//; s/^\s+([a-z].*)/\1;/p' listed.s | uniq -c |
        sed -E 's/^ *1 //; s/^ *([0-9]+) /\1 x /' | tr '\n' ' ' >code
}

# shows PATTERN: `*` stands for the rest of an instruction, and "3 x " comes before one that is there thrice.
shows() {
    grep -qP -- "\\Q${1//\*/\\E[^;]*\\Q}\\E" code || fail "no '$1' in: $(cat code)"
}
