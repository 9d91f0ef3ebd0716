#!/bin/bash
# Completion for bash offers commands, options and values.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"
# shellcheck source=cli/gfxas.bash
. "$SRCDIR/cli/gfxas.bash"

# offers EXPECTED WORD...: bash splits a word at `=`, as the callers do.
offers() {
    COMP_WORDS=("$GFXAS" "${@:2}") COMP_CWORD=$(($# - 1)) COMPREPLY=()
    _gfxas 2>/dev/null || true
    [ "${COMPREPLY[*]}" = "$1" ] || fail "'${*:2}' is completed by '${COMPREPLY[*]}'"
}

touch rest.s
offers 'replace rest.s' re
offers --long-branches --lo
offers '' dis --lo
offers --raw dis --ra
offers -mcpu= -mcp
offers 'gfx1200 gfx1201' -mcpu = gfx120
offers gfx810 lint --offload-arch gfx81
offers 'text json' info --format =
offers sarif lint --format = s
offers '' k.s -o r
