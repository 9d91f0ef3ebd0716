#!/bin/bash
# The listing of a linked file keeps the distances between its sections, which plain numbers may hold.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
need ld.lld-22 llvm-mc-22 llvm-readelf-22

# Each symbol's distance from the first.
distances() {
    local first='' address name
    llvm-readelf-22 -s "$1" | awk '$NF ~ /^(k|table|relro|cell|zeros)$/ { print $NF, $2 }' | sort -u |
        while read -r name address; do
            echo "$name $((16#$address - ${first:=$((16#$address))}))"
        done
}

# keeps INPUT...: they link, with the distances of a.hsaco.
keeps() {
    exits 0 "$@" -o rebuilt
    same stderr /dev/null
    diff <(distances a.hsaco) <(distances rebuilt) || fail "$* moved a section"
    exits 0 dis rebuilt
}

# list LINKER_FLAG...
list() {
    exits 0 -c a.s -o a.o
    ld.lld-22 -shared "$@" a.o -o a.hsaco
    exits 0 dis a.hsaco -o listing.s
}

# write LINE...: the start of k.
write() {
    printf '%s\n' '.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"' '.globl k' '.protected k' '.p2align 8' k: "$@" \
        's_sleep 7' s_endpgm .rodata 'table: .short 0x410, 0x412' '.section .data.rel.ro,"aw"' 'relro: .quad k' \
        .data 'cell: .long 0' .bss 'zeros: .zero 0x100000' >a.s
}

write
echo 'SECTIONS { .text 0 : { *(.text) } .bss : { *(.bss) } .data : { *(.data) } .rodata 0x900000 : { *(.rodata) } }' >odd.ld
for flags in '-T odd.ld' --image-base=0x7f0000000000 '-z max-page-size=0x10000' '-z separate-code' --hash-style=gnu ''; do
    # shellcheck disable=SC2086
    list $flags
    keeps listing.s
    [ "$(wc -c <rebuilt)" -lt 65536 ] || fail "gaps or zeros take room in the file, with '$flags'"
done
llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj listing.s -o llvm.o || fail "LLVM refuses the listing"

# The addresses pass through an object, its listing, and -S.
exits 0 -c listing.s -o listing.o
keeps listing.o
! ld.lld-22 -shared listing.o -o moved 2>stderr || fail "ld.lld moves the sections"
contains stderr 'only gfxas keeps .section_address'
exits 0 dis listing.o -o again.s
keeps again.s
exits 0 -S listing.s -o again.s
keeps again.s

# More code fits while there is room, and larger tables move all sections alike.
sed 's/s_sleep 7/.fill 100, 4, 0xbf800000/' listing.s >grown.s
keeps grown.s
for i in $(seq 300); do printf '.globl symbol%d\n.set symbol%d, 1\n' "$i" "$i"; done >symbols.s
keeps -mcpu=gfx90a listing.s symbols.s
sed 's/s_sleep 7/.fill 5000, 4, 0xbf800000/' listing.s >grown.s
exits 1 -w -fpermissive grown.s -o rebuilt
contains stderr "section '.data.rel.ro' of 'grown.s' cannot keep its address"
contains stderr "'.text' before it is"
grep -v section_address grown.s >free.s
exits 0 free.s -o rebuilt
sed 's/s_sleep 7/.p2align 16/' listing.s >aligned.s
exits 1 aligned.s -o rebuilt
contains stderr 'it needs an alignment of 65536'

# A file of gfxas's own comes back as it was.
exits 0 a.s -o own
exits 0 dis own -o listing.s
exits 0 listing.s -o rebuilt
diff <(llvm-readelf-22 -l own | grep LOAD | cut -c1-40) <(llvm-readelf-22 -l rebuilt | grep LOAD | cut -c1-40) ||
    fail "other segments"

# Where no number is left unexplained, nothing is stated.
sed -i 's/.short 0x410, 0x412/.quad 0/' a.s
list
lacks listing.s .section_address

# An address that is lost may lead into data, or into the GOT.
write 's_getpc_b64 s[2:3]' 's_add_u32 s2, s2, far@gotpcrel32@lo+4' 's_addc_u32 s3, s3, far@gotpcrel32@hi+12' \
    's_getpc_b64 s[0:1]' 's_add_u32 s0, s0, s8' 's_addc_u32 s1, s1, 0' 's_setpc_b64 s[0:1]' '.globl far' far:
list
keeps listing.s
contains listing.s '.section .got.'
sed 's/^table:/.long 1\n&/' listing.s >moved.s
exits 1 moved.s -o rebuilt
contains stderr 'no label can follow'

# refused TEXT LINE...
refused() {
    printf '%s\n' "${@:2}" >bad.s
    exits 1 -mcpu=gfx90a bad.s -o rebuilt
    contains stderr "$1"
}
refused 'above 0' '.section_address 0'
refused 'at most 48 bits' '.section_address -1'
refused 'is not loaded' '.section .x' '.section_address 8'
refused 'another address' '.section_address 8' '.section_address 16'
refused 'limit of 2 GiB' '.section_address 8' 's_nop 0' .data '.section_address 1 << 40' '.long 1'
refused 'follows another section' '.section_address 8' 's_nop 0' '.section .text,"ax",@progbits,unique,1' \
    '.section_address 64' 's_nop 0'
