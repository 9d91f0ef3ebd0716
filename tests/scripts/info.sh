#!/bin/bash
# `gfxas info` gives the same figures as a table and as JSON, whatever bytes the names hold.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# has_row CELLS: a line of `stdout`, but for its spacing.
has_row() {
    tr -s ' ' <stdout | sed 's/^ //' | grep -qxF -- "$1" || fail "no row '$1': $(cat stdout)"
}

# json_says EXPRESSION: it is true in Python, where `unit` is the first code object in `stdout`.
json_says() {
    python3 -c "import json; unit = json.load(open('stdout', encoding='utf-8'))['code_objects'][0]; assert $1" ||
        fail "not $1: $(cat stdout)"
}

exits 0 "$SRCDIR/examples/vector_add_gfx1100.s" -o add.hsaco
exits 0 info add.hsaco
has_row 'target: amdgcn-amd-amdhsa--gfx1100'
has_row 'code object version: 5'
has_row '18 5 - 0 0 32 28 vector_add'
has_row '24 4 by_value count'

exits 0 info --help
contains stdout --format
lacks stdout --addresses
exits 2 info --format=xml add.hsaco
exits 1 info "$SRCDIR/README.md"

# Without metadata the descriptor tells, in whole granules.
name=$'"a\xff\xc3\xa9\xed\xa0\x80\x1b"'
cat >bare.s <<END
$name: s_endpgm
.rodata
.amdhsa_kernel $name
    .amdhsa_group_segment_fixed_size 1024
    .amdhsa_private_segment_fixed_size 48
    .amdhsa_next_free_vgpr 5
    .amdhsa_next_free_sgpr 9
.end_amdhsa_kernel
END
exits 0 -mcpu=gfx900 -c bare.s
exits 0 info bare.o
contains stdout '16        8        -     1024       48       64'
lacks stdout $'\x1b'

cat >pal.s <<'END'
.amdgpu_pal_metadata
amdpal.pipelines:
  - .hardware_stages:
      .cs: {.entry_point_symbol: main, .sgpr_count: 10, .vgpr_count: 3, .scratch_memory_size: 16}
.end_amdgpu_pal_metadata
END
exits 0 -triple=amdgcn--amdpal -mcpu=gfx1030 -c pal.s
exits 0 info pal.o
has_row '10 3 - - 16 - - main'

need python3
exits 0 info --format=json add.hsaco
json_says "(unit['processor'], unit['code_object_version']) == ('gfx1100', 5)"
json_says "[unit['kernels'][0][key] for key in ('sgprs', 'vgprs', 'agprs', 'wave_size')] == [18, 5, None, 32]"
json_says "[(each['name'], each['offset']) for each in unit['kernels'][0]['arguments']][2:] == [('c', 16), ('count', 24)]"
exits 0 info --format=json bare.o
json_says "unit['kernels'][0]['name'] == 'a\\ufffd\\xe9\\ufffd\\ufffd\\ufffd\\x1b'"
json_says "(unit['kernels'][0]['lds_bytes'], unit['kernels'][0]['scratch_bytes']) == (1024, 48)"
