#!/bin/bash
# The Python module, on the library that was just built. tests/packaged.sh installs it with pip.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

need pytest-3
library=$(dirname "$GFXAS")/libgfxas.so.0
# Python cannot load a library that needs a sanitizer to have started first.
if ldd "$library" | grep 'lib[at]san'; then
    exit 77
fi
mkdir gfxas
cp "$SRCDIR"/python/gfxas/*.py "$library" gfxas
PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1 pytest-3 -q -p no:cacheprovider --basetemp=cases \
    "$SRCDIR/tests/python/test_module.py"
