// flags: -mcpu=gfx1030
.arg early, u32                     // error: .arg needs a .kernel NAME before it
.end_kernel                         // error: .end_kernel needs a .kernel NAME before it

.kernel types
.arg a, float                       // error: expected a type
.arg b, bytes, 12                   // error: write .arg NAME, TYPE or .arg NAME, bytes, SIZE, ALIGN
.arg c, bytes, 12, 3                // error: an alignment must be a power of two, not 3
.arg a, u32                         // error: 'types.a' is already defined
.arg arguments, u32                 // error: 'types.arguments' is already defined
.lds tile, 0                        // error: a size must be 1 to
.group_size 64, 32                  // error: at most 1024 work-items, not 2048
.group_size 64                      // error: already has a .group_size
.wave_size 64                       // error: move it above .kernel
    s_load_dword s16, s[types.arguments:types.arguments+1], types.a
    s_endpgm
.end_kernel

.kernel moved
    s_mov_b32 s16, s[moved.group_x]
.amdhsa_user_sgpr_dispatch_ptr 1    // error: this moves moved.group_x from s2 to s4
    s_endpgm
.end_kernel

.kernel conflicts
.arg out, buffer
.lds tile, 256
.amdhsa_kernarg_size 4              // error: .arg lines take 8 bytes, not 4
.amdhsa_group_segment_fixed_size 64 // error: .lds lines take 256 bytes, not 64
.amdhsa_system_sgpr_workgroup_id_y 0 // error: the source names conflicts.group_y
    s_mov_b32 s16, s[conflicts.group_y]
    s_endpgm
.end_kernel

.kernel types                       // error: 'types' is already defined
.arg a, u32
.end_kernel

.kernel open                        // error: this .kernel has no .end_kernel
    s_endpgm
