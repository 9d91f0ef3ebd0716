#!/bin/bash
# A kernel's registers cover all code that a run of it reaches, by whatever way; and a mask keeps clear of that code.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >macros.s <<'END'
.macro address name, low=10, high=11
    s_getpc_b64 s[\low:\high]
    s_add_u32 s\low, s\low, \name@rel32@lo+4
    s_addc_u32 s\high, s\high, \name@rel32@hi+12
.endm
.macro call name
    address \name
    s_swappc_b64 s[30:31], s[10:11]
.endm
.macro fetch low, high
    address table
    s_load_dwordx2 s[\low:\high], s[10:11], 0
    s_waitcnt 0
.endm
.macro function name
.globl \name
.hidden \name
.type \name, @function
\name:
.endm
END
use='v_mov_b32 v100, 0' back='s_setpc_b64 s[30:31]' end=s_endpgm table='.data;table: .quad g'

# write FILE LINES: these are parted by semicolons.
write() {
    tr ';' '\n' <<<".include \"macros.s\";$2" >"$1"
}

# covers KERNEL REST: the run comes to v100, and the block has room for it.
covers() {
    write k.s ".kernel k;$1;.end_kernel;$2"
    exits 0 -w -mcpu=gfx900 k.s -o k.co
    exits 0 run --trace k.co
    contains stdout v100
    exits 0 dis k.co
    grep -qE '\.vgpr_count: +101$' stdout || fail "no room for v100 in: $(cat k.s)"
}

# links STATUS KERNEL REST: with the rest as a source, and as an object.
links() {
    write k.s ".kernel k;$2;.end_kernel"
    write f.s "$3"
    exits 0 -w -mcpu=gfx900 -c f.s -o f.o
    for input in f.s f.o; do
        exits "$1" -w -mcpu=gfx900 k.s $input -o k.co
        [ "$1" = 0 ] || contains stderr 'v100 is beyond'
    done
}

both() {
    covers "$@"
    links 1 "$@"
}

# Running on into the next function.
both "call f;$end" "function f;s_nop 0;function g;$use;$back"
both "call f;$end" "function f;.long 0xbf800000;.p2align 4;function g;$use;$back"
both "call f;$end" "function f;s_branch 1f;$end;1: s_nop 0;function g;$use;$back"
covers "call f;$end" "function f;s_nop 0;.size f, . - f;function g;$use;$back"
covers 's_nop 0' "function g;$use;$end"
links 0 "call f;$end" "function f;.long 0xbe801d1e;function g;$use;$back"
links 0 "call f;$end" "function f;$back;s_nop 0;function g;$use;$back"
links 0 "call f;$end" "function f;s_cbranch_scc0 1f;$back;1: s_nop 0;.size f, . - f;function g;$use;$back"

# A managed function behind an open end gets its registers, whatever a size says.
managed="function h;.exec_begin func;p_set_inactive v100, v0, 0;p_wwm v0, v100;$back;.exec_end"
for open in 's_nop 0;.size f, . - f' 'call idle'; do
    write k.s ".kernel k;s_mov_b32 s32, 0;call f;$end;.end_kernel"
    write f.s "function idle;$back;function f;$open;function g;call h;$end;$managed"
    exits 0 -w -mcpu=gfx942 k.s f.s -o k.co
    exits 0 dis k.co
    grep -qE '\.vgpr_count: +10[1-8]$' stdout || fail "no room for v100 after '$open'"
done

# Counts that gfxas chose must cover what a pointer may lead to in another input.
links 1 "fetch 4, 5;s_swappc_b64 s[30:31], s[4:5];$end;.end_kernel;function own;$back;.kernel other;$end" \
    "function g;$use;$back;.data;.globl table;.hidden table;table: .quad g"
links 1 "fetch 4, 5;s_swappc_b64 s[30:31], s[4:5];$end;.end_kernel;function own;$back;.kernel other;$end" \
    ".Lnameless: $use;$back;.data;.globl table;.hidden table;table: .quad .Lnameless"
sed -i '2a .amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 32' k.s
exits 0 -mcpu=gfx900 k.s f.s -o k.co
contains stderr 'warning: v100 is beyond'

# A jump through s[30:31] that is no return, and a return to a place of the code's own choice.
covers "fetch 30, 31;$back" "function g;$use;$end;$table"
both "address g, 30, 31;.long 0xbe801d1e" "function g;$use;$end"
both ".long 0xbe9e1c00;s_add_u32 s30, s30, g@rel32@lo+4;s_addc_u32 s31, s31, g@rel32@hi+12;$back" "function g;$use;$end"
covers "s_getpc_b64 s[30:31];s_add_u32 s30, s30, 12;s_addc_u32 s31, s31, 0;s_branch f;$use;$end" "function f;$back"
covers "s_call_b64 s[30:31], f;$end;$use;$end" "function f;s_add_u32 s30, s30, 4;s_addc_u32 s31, s31, 0;$back"

# A branch that passes over the making of an address, with no label to show it.
for branch in 's_cbranch_scc1 5' 's_cbranch_scc1 . + 24' '.set there, . + 24;s_cbranch_scc1 there' '.long 0xbf850005'; do
    both "address g;s_cmp_eq_u32 0, 0;$branch;call f;$end" "function g;$use;$back;function f;$back"
done

write k.s ".kernel k;.long 0xffffffff;$end;.end_kernel"
exits 1 -mcpu=gfx900 k.s
contains stderr 'this data is run, but is no known instruction'

# Only the second entry leads there.
preloads='.arg n, u32;.amdhsa_user_sgpr_kernarg_preload_length 1;s_endpgm;.p2align 8'
for body in "$use" '.long 0x7ec80280' "s_mov_b32 s32, 0;call f"; do
    write k.s ".kernel k;$preloads;$body;$end;.end_kernel;function f;.exec_begin func
p_set_inactive v100, v0, 0;p_wwm v0, v100;$back;.exec_end"
    exits 0 -w -mcpu=gfx942 -S k.s
    contains stdout '.amdhsa_next_free_vgpr 101'
done
contains stdout '.amdhsa_private_segment_fixed_size 16'

# prints PROCESSOR VALUES KERNEL REST: what two work-items of the last of three groups leave in v1.
prints() {
    write k.s ".kernel k;.arg out, buffer;.exec_begin kernel;s_load_dwordx2 s[36:37], s[k.arguments:k.arguments+1], 0
s_waitcnt 0;v_mov_b32 v1, 7;v_cmp_eq_u32 vcc, 1, v0;$3;v_lshlrev_b32 v0, 2, v0;v_or_b32 v2, s36, v0;v_mov_b32 v3, s37
flat_store_dword v[2:3], v1;$end;.exec_end;.end_kernel;${4:-}"
    exits 0 run -w -mcpu="$1" -mwavefrontsize64 k.s --grid 1,3 --block 2 u32x2:-
    contains stdout "argument 0: $2"
}

spoils='function g;.irp n, 0, 1, 2, 3, 4, 5, 6, 7;s_mov_b32 s\n, 0;.endr;v_mov_b32 v1, 8'
prints gfx900 '7 8' 'p_if vcc;call f;p_endif' \
    "function f;s_mov_b64 s[28:29], s[30:31];fetch 30, 31;$back;$spoils;s_setpc_b64 s[28:29];$table"
prints gfx900 '7 8' 'call f;p_if vcc;s_waitcnt 0;v_mov_b32 v1, 8;p_endif' "function f;s_load_dwordx4 s[0:3], s[0:1], 0;$back"
prints gfx803 '8 9' 'p_if !vcc;v_mov_b32 v1, 8;p_else;v_mov_b32 v1, 9;p_endif'

# An id that only a helper below the block names.
for processor in gfx900 gfx1100 gfx1200; do
    prints $processor '2 2' 's_call_b64 s[30:31], f' "function f;v_mov_b32 v1, s[k.group_y];$back"
done

# A function's label may follow .exec_begin.
for labels in 'main:' '.p2align 8;function main' 'before:;function main'; do
    write below.s "s_endpgm;.exec_begin ps;$labels;p_live_mask s4;$end;.exec_end"
    write above.s "s_endpgm;$labels;.exec_begin ps;p_live_mask s4;$end;.exec_end"
    exits 0 -mcpu=gfx1100 -c above.s -o above.o
    exits 0 -mcpu=gfx1100 -c below.s -o below.o
    same above.o below.o
done

# As words, an image instruction of gfx9 does not show that v1 is part of its address.
write ps.s ".exec_begin ps;v_mul_f32 v1, 2.0, v1;.long 0xf0800100, 0x00400400;$end;.exec_end"
exits 0 -mcpu=gfx900 -S ps.s
contains stdout 'enter WQM'

# A function that is nothing but words gets its waits too.
write waits.s '.insert_waits;function f;.long 0xe0500000, 0x20000200, 0x2a000102, 0xbe801d1e'
exits 0 -mcpu=gfx900 -S waits.s
contains stdout 'wait for the load of v2'
