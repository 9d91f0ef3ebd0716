#!/bin/bash
# The manual's examples do what it shows, and its links lead somewhere. tests/README.md says how a block is marked.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

mkdir bin
ln -s "$GFXAS" bin/gfxas
PATH=$PWD/bin:$PATH

# Indentation is not compared, since a listing's tabs are shown as spaces.
squeezed() {
    sed 's/^[[:blank:]]\+/ /; s/[[:blank:]]*$//'
}

# Runs the `$ ` lines of the file `block`, whose other lines must be what they print.
check_console() {
    local command shown
    sed -n 's/^\$ //p' block | while read -r command; do
        echo "\$ $command"
        bash -c "$command" </dev/null 2>&1 || true
    done | squeezed >printed
    shown=$(squeezed <block | sed 's/[[:punct:]]/\\&/g; s/^\(\\\.\)\{3\}$/*/')
    # shellcheck disable=SC2053 # A pattern, in which `...` has become `*`.
    [[ $(<printed) == $shown ]] || { squeezed <block | diff - printed; return 1; }
}

# check_block LANGUAGE MARK...
check_block() {
    local mark options=()
    for mark in "${@:2}"; do
        case $mark in
        not-run) return ;;
        needs=*) command -v "${mark#*=}" >/dev/null || return 0 ;;
        file=*) cp block "${mark#*=}" ;;
        *) options+=("$mark") ;;
        esac
    done
    case $1 in
    asm) gfxas -Werror -filetype=null "${options[@]}" block ;;
    sh) bash -e -o pipefail block </dev/null ;;
    console) check_console ;;
    esac
}

check_examples() {
    local line fence
    cp -R "$SRCDIR/docs" "$SRCDIR/examples" .
    chmod -R u+w .
    while IFS=: read -r line fence; do
        sed "1,${line}d" "$1" | sed '/^```/,$d' >block
        read -ra fence <<<"${fence#'```'}"
        check_block "${fence[@]}" || fail "the example at $1:$line"
    done < <(grep -n '^```[a-z]' "$1")
}

check_links() {
    local target anchor file
    while IFS='#' read -r target anchor; do
        file=$(dirname "$1")/${target:-$(basename "$1")}
        [ -e "$file" ] || fail "$1 links to $target, which does not exist"
        [ -z "$anchor" ] || sed -n 's/^##* //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | grep -qxF -- "$anchor" ||
            fail "$1 links to $target#$anchor, which is no heading"
    done < <(grep -o '\]([^ :)]*)' "$1" | tr -d ']()')
}

for page in "$SRCDIR/README.md" "$SRCDIR"/docs/*.md; do
    check_links "$page"
    (cd "$(mktemp -d -p .)" && check_examples "$page")
done
