// flags: -mcpu=gfx1030
.if 0
    anything ? at ` all
    .ifdef x
    .else
    .endif
    /*
    .endif
    */
    .ascii "/*" ; /*
.elseif 0
.ELSEIF 2 > 1
    .byte 1
.elseif not ( parsed
.else
    .byte 0xee
.endif
.ifc a b , a b
    .byte 2
.endif
.ifnc "a,b","a,b"
.else
    .byte 3
.endif
.ifnes "a", "b"
    .byte 4
.endif
.ifnb // only a comment
.else
    .byte 5
.endif
.iflt -1
.ifge 0
    .byte 6
.endif
.endif
name = 1
name = retired
.ifndef name
    .byte 7
.endif
name = 2
// section .text: 01 02 03 04 05 06 07
.end
this is not read
