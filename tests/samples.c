#include "tests/samples.h"

#include <ar.h>
#include <check.h>
#include <md5.h>
#include <zlib.h>
#include <zstd.h>

#include "elf/file.h"
#include "isa/target.h"

static const char kernel_source[] = ".globl kernel, helper, shown\n"
                                    ".protected kernel\n"
                                    ".hidden helper\n"
                                    ".type kernel, @function\n"
                                    ".type helper, @function\n"
                                    ".p2align 8\n"
                                    "kernel: s_getpc_b64 s[4:5]\n"
                                    "s_add_u32 s4, s4, helper@rel32@lo+4\n"
                                    "s_addc_u32 s5, s5, helper@rel32@hi+12\n"
                                    "s_swappc_b64 s[30:31], s[4:5]\n"
                                    ".Lagain: s_getpc_b64 s[4:5]\n"
                                    "s_add_u32 s4, s4, shown@gotpcrel32@lo+4\n"
                                    "s_addc_u32 s5, s5, shown@gotpcrel32@hi+12\n"
                                    "s_load_dwordx2 s[4:5], s[4:5], 0\n"
                                    "v_fma_f32 v0, -v1, 0.5, v2\n"
                                    "v_mov_b32 v1, v0 row_shr:1\n"
                                    "ds_read_b32 v1, v0 offset:8\n"
                                    "s_waitcnt lgkmcnt(0)\n"
                                    "s_cbranch_scc1 .Lagain\n"
                                    "s_endpgm\n"
                                    ".size kernel, . - kernel\n"
                                    "helper: s_setpc_b64 s[30:31]\n"
                                    ".size helper, . - helper\n"
                                    ".rodata\n"
                                    ".p2align 6\n"
                                    ".amdhsa_kernel kernel\n"
                                    ".amdhsa_next_free_vgpr 4\n"
                                    ".amdhsa_next_free_sgpr 32\n"
                                    ".amdhsa_kernarg_size 8\n"
                                    ".end_amdhsa_kernel\n"
                                    ".Ltext: .asciz \"text\"\n"
                                    ".data\n"
                                    "shown: .quad helper, shown+8, .Ltext+1, zeros\n"
                                    ".bss\n"
                                    "zeros: .zero 16\n"
                                    ".amdgpu_metadata\n"
                                    "amdhsa.version: [1, 2]\n"
                                    "amdhsa.kernels:\n"
                                    "- {.name: kernel, .symbol: kernel.kd, .kernarg_segment_size: 8,\n"
                                    "   .kernarg_segment_align: 8, .group_segment_fixed_size: 0,\n"
                                    "   .private_segment_fixed_size: 0, .wavefront_size: 64,\n"
                                    "   .sgpr_count: 32, .vgpr_count: 4, .max_flat_workgroup_size: 64,\n"
                                    "   .args: [{.name: out, .size: 8, .offset: 0, .value_kind: by_value}]}\n"
                                    ".end_amdgpu_metadata\n";

static const char pal_source[] = ".globl shader\n"
                                 ".type shader, @function\n"
                                 "shader: v_mov_b32 v0, 1.0\n"
                                 "exp mrt0 v0, v0, v0, v0 done\n"
                                 "s_endpgm\n"
                                 ".size shader, . - shader\n"
                                 ".amdgpu_pal_metadata\n"
                                 "amdpal.version: [3, 0]\n"
                                 "amdpal.pipelines:\n"
                                 "- .registers: {0x2c0a: 2}\n"
                                 "  .hardware_stages:\n"
                                 "    .ps: {.entry_point: shader, .vgpr_count: 1, .wavefront_size: 64}\n"
                                 ".end_amdgpu_pal_metadata\n";

struct buffer sample_assembled(struct job *job, const char *source, struct target_request target,
                               enum output_kind output)
{
    struct request request = {.output = output, .target = target};
    *VEC_PUSH(&job->arena, &request.inputs) =
        (struct file_contents){.path = "sample.s", .data = source, .size = strlen(source)};
    struct result result;
    enum outcome outcome = pipeline_run(job, &request, &result);
    ck_assert_msg(outcome == OUTCOME_SUCCESS, "%s", VEC_LAST(&job->diags.all)->message);
    return result.output;
}

struct buffer sample_kernel(struct job *job, const char *processor, enum output_kind output)
{
    return sample_assembled(job, kernel_source, (struct target_request){.processor = processor}, output);
}

struct buffer sample_pal(struct job *job)
{
    struct target_request target = {.triple = "amdgcn--amdpal", .processor = "gfx1030"};
    return sample_assembled(job, pal_source, target, OUTPUT_RELOCATABLE);
}

static void add_number(struct buffer *out, uint64_t number, unsigned width)
{
    for (; width; width--, number >>= 8)
        buffer_add_char(out, (char)number);
}

static void add_entry(struct buffer *out, uint64_t offset, uint64_t size, const char *id)
{
    add_number(out, offset, 8);
    add_number(out, size, 8);
    add_number(out, strlen(id), 8);
    buffer_add_string(out, id);
}

struct buffer sample_bundle(struct buffer object, const char *target)
{
    enum { START = 161 }; /* nothing promises an alignment */
    struct buffer out = {.arena = object.arena};
    buffer_add_string(&out, "__CLANG_OFFLOAD_BUNDLE__");
    add_number(&out, 2, 8);
    add_entry(&out, START, 0, "host-x86_64-unknown-linux--");
    add_entry(&out, START, object.size, arena_format(out.arena, "hipv4-amdgcn-amd-amdhsa--%s", target));
    ck_assert_uint_le(out.size, START);
    add_number(&out, 0, START - (unsigned)out.size);
    buffer_add(&out, object.data, object.size);
    return out;
}

struct buffer sample_compressed(struct buffer bundle, unsigned version, enum compression method)
{
    uLong size = compressBound(bundle.size) + ZSTD_compressBound(bundle.size);
    uint8_t *packed = arena_alloc(bundle.arena, size);
    if (method == COMPRESSION_ZSTD)
        size = ZSTD_compress(packed, size, bundle.data, bundle.size, 1);
    else
        ck_assert_int_eq(compress(packed, &size, (const uint8_t *)bundle.data, bundle.size), Z_OK);
    unsigned width = version == 3 ? 8 : 4;
    struct buffer out = {.arena = bundle.arena};
    buffer_add_string(&out, "CCOB");
    add_number(&out, version, 2);
    add_number(&out, method - COMPRESSION_ZLIB, 2);
    if (version > 1)
        add_number(&out, 16 + 2 * width + size, width);
    add_number(&out, bundle.size, width);
    MD5_CTX state;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&state);
    MD5Update(&state, (const uint8_t *)bundle.data, bundle.size);
    MD5Final(digest, &state);
    buffer_add(&out, digest, 8);
    buffer_add(&out, packed, size);
    return out;
}

struct buffer sample_host_section(struct job *job, const char *name, struct buffer contents)
{
    struct target target = {0};
    target_select(&target, processor_named("gfx900", strlen("gfx900")));
    struct elf_file file = elf_file_new(job, "host.o", ET_REL, &target);
    elf_file_section_fill(
        elf_file_add(&file, elf_file_section_new(&job->arena, name, SHT_PROGBITS, SHF_ALLOC, 8)), &contents);
    struct buffer out = {.arena = &job->arena};
    ck_assert(elf_file_write(&file, &out));
    out.data[offsetof(Elf64_Ehdr, e_machine)] = EM_X86_64;
    return out;
}

struct buffer sample_host(struct job *job, struct buffer fatbin)
{
    return sample_host_section(job, ".hip_fatbin", fatbin);
}

struct buffer sample_offload_binary(struct buffer object)
{
    enum { ENTRY = 32, PAIRS = 72, TEXT = 104 };
    static const char text[] = "triple\0amdgcn-amd-amdhsa\0arch\0gfx906";
    const uint64_t numbers[] = {TEXT + sizeof text + object.size,
                                ENTRY,
                                PAIRS - ENTRY,
                                0,
                                PAIRS,
                                2,
                                TEXT + sizeof text,
                                object.size,
                                TEXT,
                                TEXT + 7,
                                TEXT + 25,
                                TEXT + 30};
    struct buffer out = {.arena = object.arena};
    buffer_add_string(&out, "\x10\xff\x10\xad");
    add_number(&out, 1, 4);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add_number(&out, numbers[i], 8);
    buffer_add(&out, text, sizeof text);
    buffer_add(&out, object.data, object.size);
    return out;
}

struct buffer sample_windows_program(struct buffer fatbin)
{
    static const char start[0x58] = {'M', 'Z', [0x3c] = 0x40, [0x40] = 'P', 'E', [0x46] = 1};
    const uint64_t numbers[] = {fatbin.size, 0, fatbin.size, sizeof start + 40, 0, 0, 0, 0};
    struct buffer out = {.arena = fatbin.arena};
    buffer_add(&out, start, sizeof start);
    buffer_add_string(&out, ".hip_fat");
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add_number(&out, numbers[i], 4);
    buffer_add(&out, fatbin.data, fatbin.size);
    return out;
}

struct buffer sample_archive(struct buffer member)
{
    struct buffer out = {.arena = member.arena};
    buffer_printf(&out, ARMAG "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, "host.o/", 0, 0, 0, 644, member.size);
    buffer_add(&out, member.data, member.size);
    return out;
}
