# Assertions for test scripts.

fail() {
    echo "FAIL at line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# Skips the test unless these programs are installed.
need() {
    for program; do
        command -v "$program" >/dev/null || exit 77
    done
}

# exits STATUS ARGUMENT...: runs gfxas, and keeps its output in the files `stdout` and `stderr`.
exits() {
    local expected=$1 status=0
    shift
    "$GFXAS" "$@" >stdout 2>stderr || status=$?
    [ "$status" = "$expected" ] || fail "gfxas $* exited with $status, not $expected: $(cat stderr)"
}

# contains FILE TEXT
contains() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(cat "$1")"
}

# lacks FILE TEXT
lacks() {
    ! grep -qF -- "$2" "$1" || fail "$1 has '$2': $(cat "$1")"
}

# same FILE FILE
same() {
    cmp -- "$1" "$2" || fail "$1 and $2 differ"
}
