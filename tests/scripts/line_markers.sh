#!/bin/bash
# Line markers set the file and line that messages name, and nothing else.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# places FILE: each place that its messages name, without the column, on one line.
places() {
    exits 1 -mcpu=gfx942 -filetype=null "$1"
    sed -nE 's/^(.*:[0-9]+):[0-9]+: (error|warning|note):.*/\1/p' stderr | paste -sd ' ' >places
}

cat >k.s <<'END'
bad_a
# 40 "gen/tiles.py"

bad_b
#line 7
bad_c
#line 90 "a\\b\"\303\251.py"
# 2 "tiles" for each wave
# 3 rows
bad_d
# 10 "k.S"
# 1 "outer.h" 1
# 1 "inner.h" 1 3
.macro broken
# 30 "inner.h"
bad_e
.endm
bad_f
# 2 "outer.h" 2
bad_g
# 11 "k.S" 2
broken
END
places k.s
contains places 'k.s:1 gen/tiles.py:41 gen/tiles.py:7 a\b"é.py:92 inner.h:32 outer.h:1 k.S:10 outer.h:2 k.S:10 inner.h:30 k.S:11'

# A warning looks up its line while the file is still being read.
printf 's_nop 256\n# 5 "a.py"\ns_nop 256\n\n\nbad\n' >early.s
places early.s
contains places 'early.s:1 a.py:5 a.py:8'

# Markers stay in their file, and files are still found beside the one that was read.
mkdir source
printf '# 9 "elsewhere/x.py"\n.incbin "word.bin"\n.include "b.inc"\n' >source/k.s
printf abcd >source/word.bin
echo bad >source/b.inc
places source/k.s
contains places 'source/b.inc:1 elsewhere/x.py:10'
lacks stderr word.bin

# In SARIF a named fault is a result, and has no column of another file.
printf '# 20 "gen.py"\ns_endpgm\n#if 0\n#endif\n' >lint.s
exits 1 lint -mcpu=gfx942 --format=sarif lint.s
need python3
python3 - <<'END' || fail "the log is wrong: $(cat stdout)"
import json
result, = json.load(open("stdout"))["runs"][0]["results"]
assert result["ruleId"] == "preprocessor-line"
assert result["locations"][0]["physicalLocation"] == {"artifactLocation": {"uri": "gen.py"}, "region": {"startLine": 21}}
END
