// flags: -mcpu=gfx900 -c
.data
.byte 1, -1, 255                    // section .data: 01 ff ff
.short 0x1234, -2                   // section .data: 34 12 fe ff
.long 0x11223344, later             // section .data: 44 33 22 11 07 00 00 00
.quad -2                            // section .data: fe ff ff ff ff ff ff ff
.octa 0x0102030405060708090a        // section .data: 0a 09 08 07 06 05 04 03 02 01 00 00 00 00 00 00
.uleb128 300, later * 100           // section .data: ac 02 bc 05
.sleb128 -1, 64, -65                // section .data: 7f c0 00 bf 7f
later = 7
