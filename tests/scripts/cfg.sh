#!/bin/bash
# `gfxas lint --cfg` writes a graph for each function, which Graphviz reads, and in which names stay text.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

exits 0 lint --cfg -mcpu=gfx900 "$SRCDIR/docs/shade.s"
[ "$(grep -c -- '->' stdout)" = 6 ] || fail "not six edges: $(cat stdout)"
contains stdout 'b4 -> b4 [style=dashed]'
contains stdout '"#d9f0d3"><b>Exact, depth 1: lanes still in the loop'
contains stdout '"#cfe3f7"><b>WQM, depth 0: quads'
contains stdout '"#fdd9b5"><b>WWM, depth 0: all lanes'
exits 2 lint --cfg --annotate -mcpu=gfx900 "$SRCDIR/docs/shade.s"
exits 2 lint --cfg --format=sarif -mcpu=gfx900 "$SRCDIR/docs/shade.s"

need dot
cat >names.s <<'EOF'
.type "a<b>&amp;\\N];",@function
"a<b>&amp;\\N];":
    s_cbranch_scc0 "</td>\\G"
    .rept 3000
    v_mov_b32 v0, v1
    .endr
"</td>\\G":
    s_endpgm
.type second,@function
second:
    s_endpgm
EOF
exits 0 lint --cfg -mcpu=gfx900 names.s
[ "$(grep -c ^digraph stdout)" = 2 ] || fail "not two graphs"
dot -Tsvg stdout >names.svg 2>complaints || fail "dot refuses the graph: $(cat complaints)"
contains names.svg 'a&lt;b&gt;&amp;amp;\\N];'
contains names.svg '&lt;/td&gt;\\G'
