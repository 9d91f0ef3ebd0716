// flags: -mcpu=gfx90a --lint
.macro function name
.type \name,@function
\name:
.endm

function write_at_barrier
    ds_write_b32 v0, v1                         // note: the write to LDS starts here
    s_barrier                                   // warning: wait-barrier
    ds_read_b32 v1, v0                          // note: on the other side
    s_endpgm

function read_after_the_next_barrier
    ds_write_b32 v0, v1
    s_barrier
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_read_b32 v1, v0
    s_endpgm

function read_and_store_at_barrier
    ds_read_b32 v1, v0
    global_store_dword v0, v0, s[0:1]
    s_barrier
    ds_read_b32 v2, v0
    s_endpgm

function counted_past_once
1:  ds_write_b32 v0, v1
    ds_read_b32 v2, v0
    s_waitcnt lgkmcnt(2)
    s_barrier                                   // warning: wait-barrier
    ds_read_b32 v3, v0
    s_cbranch_scc1 1b
    s_endpgm

function ring_of_buffers
1:  ds_write_b32 v0, v1 offset:512
    ds_read_b32 v2, v0
    s_waitcnt lgkmcnt(2)
    s_barrier
    ds_write_b32 v0, v1 offset:768
    ds_read_b32 v3, v0 offset:256
    s_waitcnt lgkmcnt(2)
    s_barrier
    s_cbranch_scc1 1b
    s_endpgm

function first_load_to_lds
1:  buffer_load_dword v0, s[0:3], 0 offen lds
    ds_read_b32 v1, v0                          // warning: the load that fills it
    s_cbranch_scc1 1b
    s_endpgm

function double_buffering
    buffer_load_dword v0, s[0:3], 0 offen lds
    buffer_load_dword v0, s[0:3], 0 offen offset:256 lds
    s_waitcnt vmcnt(1)
    s_barrier
    ds_read_b32 v1, v0
    s_endpgm
