#!/bin/sh
# Runs one test script in an empty directory. $GFXAS is the program, and $SRCDIR the source tree.
set -eu
: "${GFXAS:?}" "${SRCDIR:?}"
script=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
bash -eu "$script" </dev/null
