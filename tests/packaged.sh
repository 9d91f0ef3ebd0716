#!/bin/bash
# `packaged.sh sdist|git` installs the committed tree with pip in a new virtual environment, and tests it there.
# The build's own needs come from Debian's wheels, so it works offline.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
export PIP_NO_INDEX=1 PIP_FIND_LINKS=/usr/share/python-wheels PIP_NO_CACHE_DIR=1 PYTHONDONTWRITEBYTECODE=1
export CFLAGS=${CFLAGS:--O0}

/usr/bin/python3 -m venv --system-site-packages environment
if [ "$1" = git ]; then
    environment/bin/pip install -q "git+file://$root"
else
    git clone -q "$root" clone
    environment/bin/python -m build --sdist --no-isolation --outdir . clone >sdist.log 2>&1 || { cat sdist.log; exit 1; }
    rm -rf clone
    # It needs none of the generators.
    LEX=false YACC=false PYTHON=: environment/bin/pip install -q gfxas-*.tar.gz
fi
test -f environment/lib/python3*/site-packages/gfxas/py.typed
GFXAS=$PWD/environment/bin/gfxas SRCDIR=$root environment/bin/python -m pytest -q -p no:cacheprovider \
    "$root/tests/python/test_module.py"
