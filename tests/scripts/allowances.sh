#!/bin/bash
# The listing of a faulty binary rebuilds with no option and no message, and an edit of it is still checked.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# faulty SCRIPT RULE: the example with this edit draws the rule.
faulty() {
    sed "$1" "$SRCDIR/examples/vector_add_gfx1100.s" >a.s
    for form in -c -fPIC; do
        exits 0 -fpermissive $form a.s -o a.out
        contains stderr "[$2]"
        exits 0 dis a.out -o listing.s
        same stderr /dev/null
        exits 0 $form listing.s -o again.out
        same stderr /dev/null
        exits 0 dis again.out
        same stdout listing.s
    done
}

faulty 's/\.max_flat_workgroup_size:.*/.max_flat_workgroup_size: 4096/' metadata-value
faulty 's/s_endpgm/v_mov_b32 v40, 0\n&/; s/next_free_vgpr .*/next_free_vgpr 8/' kernel-registers
faulty 's/s_endpgm/s_nop 20\ns_nop 20\n&/' truncated-value
[ "$(grep -c 'allow(' listing.s)" = 2 ] || fail "other lines than the two are allowed a fault"
sed 's/s_endpgm/s_nop 20\n&/' listing.s >edited.s
exits 0 edited.s -o again.out
[ "$(grep -c truncated-value stderr)" = 1 ] || fail "the edit is not checked: $(cat stderr)"

exits 0 "$SRCDIR/examples/vector_add_gfx1100.s" -o a.out
exits 0 dis a.out
lacks stdout 'allow('
