#!/bin/bash
# `.file`, `.loc` and `.cfi_*` give llvm-mc's tables, byte for byte, and -S keeps them.
# shellcheck source=tests/scripts/link.bash
. "$SRCDIR/tests/scripts/link.bash"
need llvm-mc-22 llvm-dwarfdump-22 llvm-objdump-22 llvm-readelf-22 ld.lld-22

tables() {
    local name
    for name in .debug_line .debug_line_str .debug_info .debug_frame .eh_frame; do
        section_rows "$1" | awk -v name=$name '$1 == name { $4 = $(NF - 1) = $(NF - 2) = ""; print }'
        llvm-readelf-22 -x $name "$1" 2>/dev/null
        llvm-objdump-22 -r -j $name "$1" 2>/dev/null | sed -n /R_AMDGPU/p
    done
}

# agrees NAME [OPTION...]
agrees() {
    local name=$1
    shift
    llvm_object "$name" "$@"
    tables "$name.o" >expected
    contains expected 'Hex dump'
    exits 0 -mcpu=gfx900 -S "$name.s" -o listed.s "$@"
    for source in "$name.s" listed.s; do
        exits 0 -mcpu=gfx900 -c "$source" -o ours.o "$@"
        diff expected <(tables ours.o) || fail "$name: $source gives other tables with '$*'"
    done
}

cat >rows.s <<'END'
.file "unnumbered.c"
.file 2 "/usr/include" "sys/types.h"
.file 1 "src/a \"b\\\n.c"
.file 3 "/top.h"
.loc 1 10
.loc 1 11 3 prologue_end
s_nop 0
.loc 2 9000 200 is_stmt 0 discriminator 300
.p2align 6
v_mov_b32 v0, 1234
.loc 3 0 0 isa 1 basic_block
.zero 72
s_nop 0
.loc 3 1 epilogue_begin
.zero 4000
.long 5
.section .text.other,"ax"
.loc 1 2 is_stmt 1
s_nop 0
.loc_label .Lsecond_sequence
.loc 1 3
s_nop 0
.loc 1 76
.loc 1 77 // lost, since the section changes
.text
s_nop 0
.section .text.other,"ax"
s_endpgm
.section .debug_info,"",@progbits
.long .Lline_table_start0, .Lsecond_sequence
.section .debug_line,"",@progbits
.Lline_table_start0:
END
for version in 2 3 4 5; do
    agrees rows -dwarf-version=$version
done
agrees rows

# The source's own table stands, whatever -g says.
exits 0 -mcpu=gfx900 -g -c rows.s -o with_g.o
diff expected <(tables with_g.o) || fail "-g changes a table of .loc"

cat >five.s <<'END'
.file 0 "/work" "k.cl" md5 0xd8f600a77ebba638d4baf5791291eae9 source "kernel void k()\n{}\n"
.file 1 "/work" "inc/k.h" md5 0x00000000000000000000000000000012
.loc 0 1 0
s_nop 0
.loc 1 2 5
s_endpgm
END
agrees five

cat >frames.s <<'END'
f:
.cfi_startproc
s_nop 0
.cfi_def_cfa s32, 16
.cfi_llvm_def_aspace_cfa 64, 4, 6
.zero 256
.cfi_offset s3, 8
.cfi_offset v40, -256
.cfi_rel_offset s70, 32
.cfi_val_offset a1, 4
.zero 2048
.cfi_remember_state
.cfi_adjust_cfa_offset 8
.cfi_def_cfa_register s33
.cfi_restore_state
.cfi_def_cfa_offset 0
.zero 300000
.cfi_register pc, s30
.cfi_undefined exec
.cfi_same_value exec_lo
.cfi_restore s3
.cfi_restore v40
.cfi_escape 0x10, 1, 0
s_endpgm
.cfi_endproc
.section .text.g,"ax"
.cfi_startproc
s_endpgm
.cfi_endproc
END
agrees frames
echo '.cfi_sections .eh_frame, .debug_frame' | cat - frames.s >both.s
for version in 2 3 5; do
    agrees both -dwarf-version=$version
done

# Linked, the frames cover their functions.
exits 0 -mcpu=gfx900 both.s -o both.hsaco
start=$(section_rows both.hsaco | awk '$1 == ".text" { print substr($3, 9) }')
[ "$(llvm-dwarfdump-22 --eh-frame both.hsaco 2>/dev/null | grep -c "FDE .* pc=$start")" = 2 ] || fail "no frame at $start"
