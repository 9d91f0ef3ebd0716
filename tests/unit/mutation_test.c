/* Damaged binaries of each kind go through dis and info. Each gives text or an error, and nothing worse.
 *
 * It tells most under sanitizers. MUTATION_ROUNDS and MUTATION_SEED make a longer or a different run. */
#include <stdlib.h>

#include "tests/samples.h"
#include "tests/suite.h"

enum kind {
    OBJECT,
    LINKED,
    PAL,
    BUNDLE,
    ZLIB_BUNDLE,
    ZSTD_BUNDLE,
    FATBIN,
    ENTRY_SECTION,
    OFFLOAD_BINARY,
    OFFLOAD_SECTION,
    WINDOWS_PROGRAM,
    ARCHIVE,
    KIND_COUNT
};

enum { USUAL_ROUNDS = 1000, MAX_CHANGES = 4 };

static struct buffer sample(struct job *job, enum kind kind)
{
    if (kind == PAL)
        return sample_pal(job);
    struct buffer object = kind == OBJECT ? sample_kernel(job, "gfx1100", OUTPUT_RELOCATABLE)
                                          : sample_kernel(job, "gfx906", OUTPUT_CODE_OBJECT);
    struct buffer bundle = sample_bundle(object, "gfx906");
    switch (kind) {
    case BUNDLE:
        return bundle;
    case ZLIB_BUNDLE:
        return sample_compressed(bundle, 1, COMPRESSION_ZLIB);
    case ZSTD_BUNDLE:
        return sample_compressed(bundle, 3, COMPRESSION_ZSTD);
    case FATBIN:
        return sample_host(job, bundle);
    case ENTRY_SECTION:
        return sample_host_section(job, "__CLANG_OFFLOAD_BUNDLE__hipv4-amdgcn-amd-amdhsa--gfx906", object);
    case OFFLOAD_BINARY:
        return sample_offload_binary(object);
    case OFFLOAD_SECTION:
        return sample_host_section(job, ".llvm.offloading", sample_offload_binary(bundle));
    case WINDOWS_PROGRAM:
        return sample_windows_program(bundle);
    case ARCHIVE:
        return sample_archive(sample_host(job, sample_compressed(bundle, 2, COMPRESSION_ZSTD)));
    default:
        return object;
    }
}

static uint64_t random_below(uint64_t *state, uint64_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 32) % limit;
}

/* Sizes and offsets fail at their extremes. */
static void write_extreme(uint64_t *state, uint8_t *bytes, size_t size, size_t near)
{
    size_t width = (size_t)1 << random_below(state, 4), at = near / width * width;
    uint64_t power = (uint64_t)1 << random_below(state, 8 * width);
    const uint64_t extremes[] = {0, power, power - 1, -power, size};
    uint64_t value = extremes[random_below(state, COUNT_OF(extremes))];
    for (size_t i = 0; i < width && at + i < size; i++)
        bytes[at + i] = (uint8_t)(value >> 8 * i);
}

static void change(uint64_t *state, uint8_t *bytes, size_t size)
{
    size_t at = random_below(state, size);
    switch (random_below(state, 4)) {
    case 0:
        bytes[at] ^= 1 << random_below(state, 8);
        break;
    case 1:
        bytes[at] = (uint8_t)random_below(state, 256);
        break;
    case 2:
        bytes[at] = bytes[random_below(state, size)];
        break;
    default:
        write_extreme(state, bytes, size, at);
    }
}

static bool is_accepted(const void *bytes, size_t size, struct request request)
{
    struct job job;
    job_init(&job);
    *VEC_PUSH(&job.arena, &request.inputs) = (struct file_contents){.path = "a", .data = bytes, .size = size};
    struct result result;
    enum outcome outcome = pipeline_run(&job, &request, &result);
    ck_assert_int_eq(outcome, job.diags.errors ? OUTCOME_BAD_INPUT : OUTCOME_SUCCESS);
    ck_assert(job.diags.errors || result.output.size);
    ck_assert_uint_lt(result.output.size, 1 << 20);
    arena_reset(&job.arena);
    return outcome == OUTCOME_SUCCESS;
}

static bool is_accepted_by_all(const void *bytes, size_t size, bool other_form)
{
    struct request dis = {.output = OUTPUT_DISASSEMBLY, .addresses = other_form};
    struct request info = {.output = OUTPUT_INFO, .format = other_form ? FORMAT_JSON : FORMAT_TEXT};
    bool listed = is_accepted(bytes, size, dis), described = is_accepted(bytes, size, info);
    return listed && described;
}

/* In a block of its own, so that a sanitizer sees any read past the end. */
static bool is_mutant_accepted(uint64_t *state, struct buffer file)
{
    size_t size = random_below(state, 16) ? file.size : 1 + random_below(state, file.size);
    uint8_t *bytes = malloc(size);
    ck_assert_ptr_nonnull(bytes);
    memcpy(bytes, file.data, size);
    for (uint64_t changes = 1 + random_below(state, MAX_CHANGES); changes; changes--)
        change(state, bytes, size);
    bool accepted = is_accepted_by_all(bytes, size, random_below(state, 2));
    free(bytes);
    return accepted;
}

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 0) : usual;
}

START_TEST(damage_gives_text_or_an_error)
{
    struct job job;
    job_init(&job);
    struct buffer file = sample(&job, (enum kind)_i);
    ck_assert(is_accepted_by_all(file.data, file.size, false));
    uint64_t state = setting("MUTATION_SEED", 1), rounds = setting("MUTATION_ROUNDS", USUAL_ROUNDS);
    uint64_t accepted = 0;
    for (uint64_t round = 0; round < rounds; round++)
        accepted += is_mutant_accepted(&state, file);
    ck_assert_uint_lt(accepted, rounds);
    ck_assert(accepted || _i == ZLIB_BUNDLE || _i == ZSTD_BUNDLE); /* which have a hash */
    arena_reset(&job.arena);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("mutation");
    tcase_add_loop_test(tests, damage_gives_text_or_an_error, 0, KIND_COUNT);
    Suite *suite = suite_create("mutation");
    suite_add_tcase(suite, tests);
    return suite;
}
