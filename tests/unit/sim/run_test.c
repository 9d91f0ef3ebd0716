/* No instruction, whatever its operands, reaches beyond the simulator's own memory or makes a run vary. */
#include <stdlib.h>

#include "base/little_endian.h"
#include "isa/decode.h"
#include "lib/pipeline.h"
#include "sim/step.h"
#include "tests/suite.h"

enum { BUFFER_BYTES = 256, TRIES = 4 };

static const char *const processor_names[] = {"gfx803", "gfx900", "gfx950", "gfx1010", "gfx1150", "gfx1200"};

/* Small values are common, so that many accesses are in bounds, or nearly. */
static const char prologue[] = ".set .Ln, 0\n.globl k\n.p2align 8\nk:\n.rept 256\nv_mul_u32_u24 v[.Ln], .Ln "
                               "% 9, v0\n.set .Ln, .Ln + 1\n.endr\n";
static const char descriptor[] =
    "s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
    ".amdhsa_kernarg_size 8\n.amdhsa_group_segment_fixed_size 1001\n"
    ".amdhsa_private_segment_fixed_size 101\n.amdhsa_next_free_vgpr 256\n"
    ".amdhsa_next_free_sgpr 80\n";

static uint32_t random_word(unsigned *seed)
{
    return (uint32_t)rand_r(seed) << 16 ^ (uint32_t)rand_r(seed);
}

/* What follows an instruction can decide which form it is read as, so each is followed by nops. */
static bool decodes_before_nops(const struct decode_index *index, const struct target *target, uint8_t *bytes,
                                struct instruction *out)
{
    if (isa_decode(index, target, bytes, sizeof out->words, out) == DECODED_NOTHING)
        return false;
    for (size_t at = out->size; at < sizeof out->words; at += 4)
        store_little_endian(bytes + at, isa_nop(target).words[0], 4);
    return isa_decode(index, target, bytes, sizeof out->words, out) != DECODED_NOTHING;
}

static bool reads_lds_directly(const struct target *target, const struct instruction *instruction)
{
    struct operand operands[MAX_OPERANDS];
    bool reads = isa_action(instruction) == DOES_LOAD_DIRECTLY;
    for (unsigned i = isa_operands(target, instruction, operands); i--;)
        reads |= operands[i].kind == OPERAND_REGISTER && operands[i].reg.first == REG_LDS_DIRECT;
    return reads;
}

/* Later tries have fewer bits set, and so are likelier to be valid. */
static bool random_instruction(const struct decode_index *index, const struct target *target, unsigned form,
                               unsigned *seed, struct instruction *out)
{
    const struct encoding *encoding = form_encoding(form);
    for (unsigned try = 0; try < TRIES; try++) {
        uint8_t bytes[4 * MAX_INSTRUCTION_WORDS];
        for (unsigned i = 0; i < MAX_INSTRUCTION_WORDS; i++) {
            uint32_t word = random_word(seed);
            for (unsigned thinning = 0; thinning < try; thinning++)
                word &= random_word(seed);
            if (i < 2)
                word = (word & ~(uint32_t)(encoding->fixed_mask >> 32 * i)) |
                       (uint32_t)(isa_forms[form].op_bits >> 32 * i) |
                       (encoding->preset[i] & (uint32_t)(encoding->fixed_mask >> 32 * i));
            store_little_endian(bytes + (size_t)4 * i, word, 4);
        }
        if (decodes_before_nops(index, target, bytes, out) && sim_runs(target, out))
            return !(isa_traits(out) & (TRAIT_BRANCH | TRAIT_CALL | TRAIT_ENDS_PROGRAM)) &&
                   isa_action(out) != DOES_AWAIT_BARRIER;
    }
    return false;
}

static struct file_contents random_kernel(struct arena *arena, struct target target, unsigned seed)
{
    const struct decode_index *index = decode_index_new(arena, target.processor);
    struct buffer source = {.arena = arena};
    unsigned count = 0;
    target.real_true16 = target_has(&target, FEATURE_HALF_REGISTERS);
    buffer_add_string(&source, prologue);
    for (unsigned form = 1; form < FORM_COUNT; form++) {
        struct instruction instruction;
        if (!target_in(&target, isa_forms[form].instruction_sets) ||
            !random_instruction(index, &target, form, &seed, &instruction))
            continue;
        if (isa_action(&instruction) == DOES_TRANSPOSE)
            buffer_printf(&source, "s_mov_b64 exec, -1\n");
        if (reads_lds_directly(&target, &instruction))
            buffer_printf(&source, "s_mov_b32 m0, 0x20000\n");
        for (unsigned i = 0; i < instruction.size / 4U; i++)
            buffer_printf(&source, ".long %u\n", instruction.words[i]);
        buffer_printf(&source, ".rept 4\ns_nop 0\n.endr\ns_mov_b32 exec_lo, %u\n",
                      count++ % 2 ? random_word(&seed) : UINT32_MAX);
    }
    ck_assert_uint_gt(count, 800);
    buffer_printf(&source, "%s%s.end_amdhsa_kernel\n", descriptor,
                  target_has(&target, FEATURE_UNIFIED_VGPRS) ? ".amdhsa_accum_offset 128\n" : "");
    return (struct file_contents){.path = "random.s", .data = source.data, .size = source.size};
}

static struct buffer trace_of(struct job *job, const char *processor, struct file_contents kernel)
{
    struct launch_argument buffer = {ARENA_ARRAY(&job->arena, uint8_t, BUFFER_BYTES), BUFFER_BYTES, true};
    const struct launch launch = {.rules_off = ~0U, .traces = true, .arguments = {.at = &buffer, .count = 1}};
    const struct request request = {.output = OUTPUT_RUN,
                                    .target.processor = processor,
                                    .inputs = {.at = &kernel, .count = 1},
                                    .launch = &launch};
    struct result result;
    const enum outcome outcome = pipeline_run(job, &request, &result);
    ck_assert_msg(outcome == OUTCOME_SUCCESS, "%s",
                  job->diags.all.count ? VEC_LAST(&job->diags.all)->message : "");
    return result.output;
}

START_TEST(every_form_runs_with_random_operands)
{
    const char *name = processor_names[_i], *seed = getenv("MUTATION_SEED");
    struct job job;
    struct target target = {0};
    job_init(&job);
    job.diags.permissive = job.diags.silence_warnings = true;
    target_select(&target, processor_named(name, strlen(name)));
    const struct file_contents kernel =
        random_kernel(&job.arena, target, seed ? (unsigned)strtoul(seed, NULL, 10) : 1);
    const struct buffer first = trace_of(&job, name, kernel), second = trace_of(&job, name, kernel);
    ck_assert_uint_eq(first.size, second.size);
    ck_assert(memcmp(first.data, second.data, first.size) == 0);
    arena_reset(&job.arena);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("run");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, every_form_runs_with_random_operands, 0, COUNT_OF(processor_names));
    Suite *suite = suite_create("run");
    suite_add_tcase(suite, tests);
    return suite;
}
