#!/bin/bash
# In a link, a hidden function waits at its entry only for what its callers need.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >caller.s <<'END'
.kernel k
.arg out, buffer
    s_load_dwordx2 s[16:17], s[k.arguments:k.arguments+1], k.out
    s_getpc_b64 s[6:7]
    s_add_u32 s6, s6, f@rel32@lo+4
    s_addc_u32 s7, s7, f@rel32@hi+12
    s_swappc_b64 s[30:31], s[6:7]
    s_waitcnt lgkmcnt(0)
    global_store_dword v0, v0, s[16:17]
    s_endpgm
.end_kernel
END
printf '.globl f\n.hidden f\n.type f,@function\nf: v_add_u32 v0, 4, v0\ns_setpc_b64 s[30:31]\n' >callee.s
exits 0 -mcpu=gfx942 -c caller.s
exits 0 -mcpu=gfx942 --lint -Werror caller.o callee.s
exits 0 -mcpu=gfx942 --lint -Werror callee.s caller.s

needs_wait() {
    exits 1 -mcpu=gfx942 --lint -Werror "$@"
    contains stderr "a load of the caller's may still be in flight"
}
needs_wait -c callee.s
sed 's/v0, 4,/v0, s16,/' callee.s >touches.s
needs_wait caller.o touches.s
sed 's/hidden/protected/' callee.s >exported.s
needs_wait caller.o exported.s
sed /s_waitcnt/d caller.s >relies.s
needs_wait relies.s callee.s
