#!/bin/bash
# Joining the metadata of several inputs loses nothing, or is an error.
# shellcheck source=tests/scripts/link.bash
. "$SRCDIR/tests/scripts/link.bash"
need llvm-readelf-22

# joins STATUS LINE LINE: links two kernels, each with a line more of metadata.
joins() {
    kernel a "$2" >a.s
    kernel b "$3" >b.s
    exits "$1" -mcpu=gfx900 -w a.s b.s -o a.hsaco
    [ "$1" != 0 ] || llvm-readelf-22 --notes a.hsaco | xargs >notes
}

joins 1 "amdhsa.printf: ['1:1:4:rows %d']" "amdhsa.printf: ['2:0:x', '1:1:8:at %p']"
contains stderr "'a.s' and 'b.s' give the number 1 to different printf formats"
joins 1 "amdhsa.printf: ['1:0:x']" "amdhsa.printf: ['01:0:y']"
# In one input, it is a fault of that input, which its listing keeps.
sed -i "s/'1:0:x'/&, '1:0:y'/" a.s
exits 1 -mcpu=gfx900 a.s -o one.co
contains stderr "'a.s' gives the number 1 to different printf formats"
exits 0 -mcpu=gfx900 -fpermissive a.s -o one.co
exits 0 dis one.co -o one.s
exits 0 -Werror one.s -o one.co
for format in '1:rows %d' '1:1:rows: %d' '1:-1:x'; do
    joins 1 "amdhsa.printf: ['$format']" "amdhsa.printf: ['2:2:4:8:a:b']"
    contains stderr "HIP aborts when it loads the printf format '$format' of 'a.s'"
done
joins 0 "amdhsa.printf: ['1:0:one', '0:0:ab,x']" "amdhsa.printf: ['1:0:one', '11:0:two', '0:0:cd,y']"
contains notes 'amdhsa.printf: - 1:0:one - 0:0:ab,x - 11:0:two - 0:0:cd,y amdhsa.version'

joins 0 'tool: {name: gen, tile: {m: 1}}' 'tool: {name: gen, tile: {k: [2]}}'
contains notes 'tool: name: gen tile: k: - 2 m: 1'
joins 1 'tool: {tile: {m: 1}}' 'tool: {tile: {m: 2}}'
contains stderr "different values to the metadata key 'tool/tile/m'"
joins 1 'tool: [1]' 'tool: {m: 1}'

# Every block of an input counts, and the newest version stands.
{ kernel a; kernel c; } | sed 's/\[1, 2\]/[1, 0]/' >a.s
kernel b >b.s
exits 0 -mcpu=gfx900 -w a.s b.s -o a.hsaco
llvm-readelf-22 --notes a.hsaco | grep -oE 'NT_AMDGPU_METADATA|[a-c]\.kd|- [0-9]$' | xargs >notes
contains notes 'NT_AMDGPU_METADATA a.kd c.kd b.kd - 1 - 2'

# Binary data, an extension type and a double, which YAML cannot say: {x: [bin, ext, 0.1]}.
payload=(a1 78 93 c4 02 00 ff d4 07 2a cb 3f b9 99 99 99 99 99 9a)
{
    printf '.section .note,"a",@note\n.p2align 2\n.long 7, 20, 32\n.ascii "AMDGPU\\0\\0"\n.byte 0x81\n'
    printf '.byte 0x%s\n' "${payload[@]}"
} >raw.s
exits 0 -mcpu=gfx900 -c raw.s -o raw.o
exits 0 -mcpu=gfx900 raw.o b.s -o joined.hsaco
exits 0 dis joined.hsaco -o listing.s
exits 0 listing.s -o again.hsaco
for file in joined.hsaco again.hsaco; do
    od -An -v -tx1 $file | xargs >bytes
    contains bytes "${payload[*]}"
done

exits 1 -mcpu=gfx900 -mcode-object-version=6 raw.o b.s -o a.hsaco
contains stderr -mcode-object-version=5

# Metadata in another input than its descriptor is compared with that, and with the processor.
kernel apart >whole.s
sed '/^.amdgpu_metadata/,$d' whole.s >code.s
for lds in 0 16 70000; do
    sed -n "s/group_segment_fixed_size: 0/group_segment_fixed_size: $lds/; /^.amdgpu_metadata/,\$p" whole.s >notes.s
    llvm_object code
    llvm_object notes
    for inputs in 'code.s notes.s' 'notes.o code.o' 'code.o notes.s'; do
        # shellcheck disable=SC2086
        exits $((lds == 70000)) -mcpu=gfx900 $inputs -o apart.hsaco
        case $lds in
        0) same stderr /dev/null ;;
        16) contains stderr ".group_segment_fixed_size is 16, but the descriptor of 'apart' makes it 0" ;;
        *) contains stderr "'apart' asks for 70000 bytes of LDS" ;;
        esac
    done
done
