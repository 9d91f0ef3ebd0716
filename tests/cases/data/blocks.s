// flags: -mcpu=gfx1030 -fpermissive
.DATA
.dc 1, 2           // encoding: 01 00 02 00
.dc.b -1           // encoding: ff
.dc.a 3            // encoding: 03 00 00 00 00 00 00 00
.dc.s 1.5          // encoding: 00 00 c0 3f
.dcb.w 2, -7       // encoding: f9 ff f9 ff
.dcb.b 3, later    // encoding: 09 09 09
.dcb.d 2, 1.5      // encoding: 00 00 00 00 00 00 f8 3f 00 00 00 00 00 00 f8 3f
.ds.l 2            // encoding: 00 00 00 00 00 00 00 00
.ds.b -1           // warning: empty-fill
.p2align           // warning: empty-fill
.base64 "YWJj", "YWI=", "YQ==" // encoding: 61 62 63 61 62 61
.quad -1.0         // encoding: 00 00 00 00 00 00 10 c0 // warning: float-as-integer
later = 9
