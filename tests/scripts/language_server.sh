#!/bin/bash
# The language server, message by message and then in Neovim.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

need pytest-3 nvim
PYTHONDONTWRITEBYTECODE=1 pytest-3 -q -p no:cacheprovider --basetemp=cases "$SRCDIR/tests/python/test_lsp.py"

sed -n '/^...lua /,/^...$/p' "$SRCDIR/docs/editors.md" | sed '1d;$d' >init.lua
printf '.set three, 3\n/* é */ v_mov_b33 v0, three\ns_endpgm\n' >k.s
cp "$SRCDIR/tests/neovim/session.lua" .
PATH=$(dirname "$GFXAS"):$PATH HOME=$PWD timeout 120 nvim --headless -n -i NONE -u init.lua -c 'luafile session.lua'
