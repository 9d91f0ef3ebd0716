# Small kernels for the tests of `gfxas run`.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

# kernel PROCESSOR [FIELD [FIELD]] <CODE: writes k.s. The code starts at line 10, with the address of the one
# buffer in s[20:21], the work-item in v0 and four times that in v1, and 256 bytes of LDS.
kernel() {
    local field
    {
        echo ".amdgcn_target \"amdgcn-amd-amdhsa--$1\""
        printf '%s\n' '.kernel k' '.arg data, buffer' '.lds shared, 256'
        for field in "${@:2}"; do echo ".amdhsa_$field"; done
        for ((field = $#; field < 3; field++)); do echo; done
        echo 's_load_dwordx2 s[20:21], s[k.arguments:k.arguments+1], 0'
        printf '%s\n' 'v_lshlrev_b32 v1, 2, v0' 's_waitcnt 0'
        cat
        printf '%s\n' s_endpgm .end_kernel
    } >k.s
    [[ $1 != gfx12* ]] || sed -i 's/^s_waitcnt 0$/s_wait_kmcnt 0/' k.s
}

# gives VALUES ARGUMENT...: k.s runs clean, and leaves these in its buffer.
gives() {
    exits 0 run k.s -w "${@:2}"
    [ "$(cat stdout)" = "argument 0: $1" ] || fail "expected $1, not $(cat stdout)"
}

# faults LINE 'wave W, lanes L [RULE]' ARGUMENT...
faults() {
    exits 1 run k.s -w "${@:3}"
    head -1 stderr >first
    contains first "k.s:$1:"
    contains first ", $2"
    [ ! -s stdout ] || fail "a fault left output: $(cat stdout)"
}
