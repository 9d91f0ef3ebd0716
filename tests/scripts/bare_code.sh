#!/bin/bash
# Machine code without a file around it: bytes as llvm-mc spells them, and a dump.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

printf '# from a log\r\n[0x01,0x03,0x00,0x7e] 255 0 0x80 0276 0x78 0x56 0x34 0b10010 # two\r\n0xfd 0xff 0xa0 0xbf' >bytes.txt
exits 0 -mcpu=gfx1100 --disassemble <bytes.txt
printf '\t%s\n' 'v_mov_b32_e32 v0, v1' 's_mov_b32 s0, 0x12345678' 's_branch 65533' >expected
same stdout expected
exits 0 -mcpu=gfx1100 -disassemble -show-encoding bytes.txt
contains stdout '; encoding: [0x01,0x03,0x00,0x7e]'

exits 0 -mcpu=gfx900 --disassemble <<<'0xff 0xff 0xff 0xff 0 0 0x81 0xbf 7'
printf '\t%s\n' '.byte 0xff, 0xff, 0xff, 0xff' s_endpgm '.byte 0x07' >expected
same stdout expected
contains stderr '5 of the 9 bytes are no instruction of gfx900'
exits 1 -mcpu=gfx900 --disassemble <<<'1 7E000301'
contains stderr '<stdin>:1:3: error: expected a byte'
exits 1 --disassemble bytes.txt
contains stderr -mcpu

printf '\001\003\000\176\376\377\240\277\377\377\377\377\001' >dump.bin
exits 0 dis --raw -mcpu=gfx1100 dump.bin -o dump.s
contains dump.s 'v_mov_b32_e32 v0, v1'
contains dump.s 's_branch .L'
exits 0 -c dump.s
od -An -v -tx1 dump.o | xargs >object
contains object "$(od -An -tx1 dump.bin | xargs)"
exits 1 dis --raw dump.bin
