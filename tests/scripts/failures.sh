#!/bin/bash
# A full disk or failed allocation is a clean error, and the earlier output survives.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cp "$SRCDIR/examples/vector_add_gfx1030.s" k.s
if [ -c /dev/full ]; then
    exits 1 -mcpu=gfx1030 k.s -o /dev/full
    contains stderr 'cannot write /dev/full'
fi

# within KIB ARGUMENT...
within() {
    (ulimit -v "$1" && exec "$GFXAS" "${@:2}") >stdout 2>stderr
}

# A sanitizer needs more address space than any such limit gives.
within 200000 --version || exit 77
least=1000
# Below this the program cannot even be loaded.
until within $least --version; do least=$((least + 250)); done 2>/dev/null

printf '.data\n.rept 20000\nlabel\\+: .quad label\\+\n.endr\n' >>k.s
exits 0 -mcpu=gfx1030 k.s -o whole
mkdir out
echo earlier >out/k
failures=0
for ((limit = least; ; limit += 250)); do
    status=0
    within $limit -mcpu=gfx1030 k.s -o out/k || status=$?
    [ $status != 0 ] || break
    [ $status = 1 ] || fail "status $status within $limit KiB: $(cat stderr)"
    contains stderr 'error: out of memory'
    contains out/k earlier
    [ "$(ls -A out)" = k ] || fail "a failure left a file behind"
    failures=$((failures + 1))
done
[ $failures -gt 0 ] || fail "memory never ran out"
same out/k whole
