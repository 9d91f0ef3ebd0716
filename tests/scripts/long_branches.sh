#!/bin/bash
# With --long-branches every branch ends where the source says, and distances that are numbers stay true.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

filler() {
    printf '.rept %s\n%s\n.endr\n' "$1" "${2:-v_nop}"
}

# For each conditional branch in a listing, the first instruction other than s_branch that it leads to.
goals() {
    awk '/:$/ { labels[++waiting] = substr($1, 1, length($1) - 1); next }
        /^\t[sv]_/ { for (; waiting; waiting--) first[labels[waiting]] = $1 " " $2 }
        $1 ~ /^s_cbranch/ { starts[++count] = $2 }
        END {
            for (i = 1; i <= count; i++) {
                for (at = first[starts[i]]; at ~ /^s_branch/;) at = first[substr(at, 10)]
                print at
            }
        }' "$1" | xargs
}

{
    printf 'top:\ns_sleep 1\ns_cbranch_scc1 end\ns_cbranch_vccz end\ns_cbranch_execz middle\n'
    printf 's_getpc_b64 s[0:1]\ns_add_u32 s0, s0, 160012\ns_addc_u32 s1, s1, 0\n'
    filler 40000
    printf 'middle:\ns_sleep 2\ns_cbranch_scc0 32001\n'
    filler 32001
    printf 's_sleep 3\n'
    filler 10000
    printf 'end:\ns_sleep 4\ns_cbranch_scc1 top\ns_endpgm\n'
} >far.s
exits 1 -mcpu=gfx90a -c far.s
contains stderr --long-branches
for processor in gfx803 gfx1010; do
    exits 0 -mcpu=$processor --long-branches -c far.s
    exits 0 dis far.o -o listing.s
    [ "$(goals listing.s)" = 's_sleep 4 s_sleep 4 s_sleep 2 s_sleep 3 s_sleep 1' ] || fail "$(goals listing.s)"
    grep -q 's_add_u32 s0, s0, .*middle' listing.s || fail "$(grep s_add_u32 listing.s)"
    exits 0 -mcpu=$processor --long-branches -S far.s -o plain.s
    exits 0 -c plain.s
    exits 0 dis plain.o -o again.s
    [ "$(goals again.s)" = "$(goals listing.s)" ] || fail "the listing differs"
done

# No island parts a clause.
{
    printf 's_branch end\n'
    filler 8000 $'s_clause 1\ns_load_b32 s4, s[0:1]\ns_load_b32 s5, s[0:1]'
    printf 'end:\ns_endpgm\n'
} >clauses.s
exits 0 -mcpu=gfx1100 --long-branches -S clauses.s
grep -A2 s_clause stdout >clauses
lacks clauses s_branch

printf 's_cbranch_scc0 end\n.fill 70000, 4, 0xbf800000\nend:\ns_sleep 1\n' >padded.s
exits 0 -mcpu=gfx900 --long-branches -c padded.s
exits 0 dis padded.o -o listing.s
[ "$(goals listing.s)" = 's_sleep 1' ] || fail "$(goals listing.s)"

printf 's_branch end\n.space 200000\nend:\ns_endpgm\n' >table.s
exits 1 -mcpu=gfx900 --long-branches -c table.s
contains stderr 'no island can stand'

exits 0 "$SRCDIR/examples/vector_add_gfx1100.s" -o without
exits 0 --long-branches "$SRCDIR/examples/vector_add_gfx1100.s" -o with
same with without
