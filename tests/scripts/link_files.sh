#!/bin/bash
# Archives, compressed sections and build IDs.
# shellcheck source=tests/scripts/link.bash
. "$SRCDIR/tests/scripts/link.bash"
need llvm-ar-22 llvm-mc-22 llvm-readelf-22 llvm-objcopy-22 ld.lld-22 sha1sum

# function_using NAME [NAME...]: an object that defines the first name, and refers to the others.
function_using() {
    local name=$1 used
    shift
    {
        printf '.globl %s\n.type %s,@function\n%s: s_endpgm\n.data\n' "$name" "$name" "$name"
        for used; do echo ".quad $used"; done
    } >"lib/$name.s"
    llvm_object "lib/$name"
}

mkdir lib
function_using main wanted_with_a_long_name
function_using wanted_with_a_long_name helper
function_using helper
function_using unused missing
members=(lib/{wanted_with_a_long_name,unused,helper}.o)
llvm-ar-22 rc lib/usual.a "${members[@]}"
llvm-ar-22 rc --thin lib/thin.a "${members[@]}"
llvm-ar-22 rc --format=bsd lib/bsd.a "${members[@]}"
for archive in lib/usual.a lib/thin.a lib/bsd.a; do
    exits 0 lib/main.o $archive -o a.hsaco
    same_as_lld a.hsaco lib/main.o $archive
    exits 0 $archive lib/main.o -o before.hsaco
    [ "$(llvm-readelf-22 --dyn-syms before.hsaco | grep -c FUNC)" = 3 ] || fail "other members were linked"
    exits 1 --whole-archive $archive -o a.hsaco
    contains stderr "'missing' is undefined"
    exits 0 --whole-archive lib/main.o --no-whole-archive $archive -o a.hsaco
    exits 1 $archive -o a.hsaco
    contains stderr --whole-archive
    exits 1 -c $archive -o a.o
    contains stderr 'is an archive'
    exits 0 dis --index=1 $archive
    contains stdout unused:
done
exits 2 lib/main.o lib/thin.a -o lib/helper.o
contains stderr "would replace the input"
for size in 20 100 $(($(wc -c <lib/thin.a) - 9)); do
    head -c "$size" lib/thin.a >lib/cut.a
    exits 1 info lib/cut.a
    contains stderr corrupt
done
rm lib/helper.o
exits 1 info lib/thin.a
contains stderr 'cannot read lib/helper.o'

# Compressed sections, LLVM's and our own, mean what plain ones do.
{ kernel k; printf '.section .debug_info,"",@progbits\n.fill 500, 4, 7\n.quad k\n'; } >k.s
llvm_object k
exits 0 k.o -o plain.hsaco
llvm-readelf-22 -x .debug_info plain.hsaco >plain
for method in zlib zstd; do
    llvm_object k --compress-debug-sections=$method
    exits 0 k.o -o a.hsaco
    same a.hsaco plain.hsaco
    exits 0 -mcpu=gfx900 -gz=$method -c k.s -o ours.o
    ld.lld-22 -shared ours.o -o lld.hsaco
    exits 0 ours.o --compress-debug-sections=$method -o a.hsaco
    for file in ours.o a.hsaco; do
        section_rows $file | grep -q '^.debug_info .* C ' || fail "$file is not compressed"
    done
    llvm-objcopy-22 --decompress-debug-sections a.hsaco expanded.hsaco
    llvm-readelf-22 -x .debug_info expanded.hsaco | same - plain
    exits 0 dis a.hsaco
done
exits 2 -gz=lzma k.o

build_id() {
    llvm-readelf-22 -n "$1" | sed -n 's/.*Build ID: //p'
}

for style in '' =sha1 =tree =md5 =fast =uuid =0x0123abCD =none; do
    exits 0 k.o -Wl,--build-id$style -o a.hsaco
    ld.lld-22 -shared k.o --build-id$style -o lld.hsaco
    [ "$(build_id a.hsaco | wc -c)" = "$(build_id lld.hsaco | wc -c)" ] || fail "--build-id$style has another size"
done
exits 0 k.o --build-id=0x0123ab -o a.hsaco
[ "$(build_id a.hsaco)" = 0123ab ] || fail "the given ID became $(build_id a.hsaco)"
exits 2 k.o --build-id=0x123

# The hash is that of the file with zeros for its ID, whatever its last block holds.
for size in 0 8 16 24 32 40 48 56; do
    printf '.section .pad,""\n.zero %d\n' $size >pad.s
    exits 0 -mcpu=gfx900 k.o pad.s --build-id="0x$(printf %040d 0)" -o zeros.hsaco
    exits 0 -mcpu=gfx900 k.o pad.s --build-id -o a.hsaco
    [ "$(build_id a.hsaco)  -" = "$(sha1sum <zeros.hsaco)" ] || fail "the ID is not the file's hash"
done
exits 0 dis a.hsaco -o listing.s
exits 0 listing.s --build-id=0xff -o again.hsaco
[ "$(build_id again.hsaco)" = ff ] || fail "the earlier ID remains"
