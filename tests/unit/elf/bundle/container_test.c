/* Code objects are found in each kind of container, and a faulty container gets an error that says why. */
#include "elf/bundle/container.h"
#include "tests/samples.h"
#include "tests/suite.h"

static struct job job;
static struct buffer object, bundle;

static void make_samples(void)
{
    job_init(&job);
    object = sample_kernel(&job, "gfx906", OUTPUT_CODE_OBJECT);
    bundle = sample_bundle(object, "gfx906:xnack-");
}

static void end_job(void)
{
    arena_reset(&job.arena);
}

static bool search(struct buffer file, code_object_list *found)
{
    member_list members = {0};
    return (!is_archive(file.data, file.size) || archive_list(&job, "a", file.data, file.size, &members)) &&
           find_code_objects(&job, "a", file.data, file.size, &members, NULL, found);
}

static struct code_object *expect_objects(struct buffer file, unsigned count)
{
    code_object_list found = {0};
    ck_assert(is_binary_input(file.data, file.size));
    ck_assert(search(file, &found));
    ck_assert_uint_eq(found.count, count);
    VEC_EACH (each, &found) {
        ck_assert_str_eq(each->processor, "gfx906");
        ck_assert_uint_eq(each->size, object.size);
        ck_assert_mem_eq(each->data, object.data, object.size);
    }
    return found.at;
}

static void expect_error(struct buffer file, const char *text)
{
    code_object_list found = {0};
    uint32_t earlier = job.diags.errors;
    ck_assert(!search(file, &found));
    ck_assert_uint_eq(job.diags.errors, earlier + 1);
    const char *message = VEC_LAST(&job.diags.all)->message;
    ck_assert_msg(strstr(message, text), "'%s' lacks '%s'", message, text);
}

static struct buffer changed(struct buffer file, size_t offset, uint8_t byte)
{
    file.data = arena_copy(&job.arena, file.data, file.size);
    file.data[offset] = (char)byte;
    return file;
}

START_TEST(an_object_is_found_bare_or_bundled)
{
    ck_assert_ptr_null(expect_objects(object, 1)->id);
    ck_assert_str_eq(expect_objects(bundle, 1)->id, "hipv4-amdgcn-amd-amdhsa--gfx906:xnack-");
}
END_TEST

START_TEST(bundles_of_every_kind_may_follow_one_another)
{
    struct buffer all = {.arena = &job.arena};
    for (unsigned version = 1; version <= 3; version++) {
        for (enum compression method = COMPRESSION_ZLIB; method <= COMPRESSION_ZSTD; method++) {
            struct buffer compressed = sample_compressed(bundle, version, method);
            expect_objects(compressed, 1);
            buffer_add(&all, compressed.data, compressed.size);
            buffer_add(&all, bundle.data, bundle.size);
            buffer_add(&all, "\0\0", version - 1);
        }
    }
    expect_objects(sample_host(&job, all), 12);
    expect_objects(sample_archive(sample_host(&job, all)), 12);
}
END_TEST

START_TEST(an_unknown_processor_is_named_by_its_id)
{
    struct buffer file = sample_bundle(changed(object, offsetof(Elf64_Ehdr, e_flags), 0x49), "gfx1250");
    code_object_list found = {0};
    ck_assert(search(file, &found));
    ck_assert_str_eq(found.at->processor, "gfx1250");
}
END_TEST

START_TEST(source_text_is_not_binary)
{
    static const char *const sources[] = {"", "s_endpgm", "CCOB", "CCOB = 1", "CCOB\n\n"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        ck_assert(!is_binary_input(sources[i], strlen(sources[i])));
}
END_TEST

START_TEST(each_fault_is_named)
{
    enum { FIRST_ID = 56, SECOND_ARCH = 113, VERSION = 4, METHOD = 6, PLAIN_SIZE = 16, STREAM = 32 };
    struct buffer compressed = sample_compressed(bundle, 3, COMPRESSION_ZSTD);
    expect_error((struct buffer){.data = ""}, "is empty");
    expect_error(changed(bundle, 0, 'x'), "not an ELF file or a bundle");
    expect_error(changed(bundle, SECOND_ARCH, 'x'), "no entry for amdgcn");
    expect_error(changed(bundle, FIRST_ID, '\n'), "ID is not text");
    expect_error(changed(compressed, VERSION, 4), "version 4");
    expect_error(changed(compressed, METHOD, 2), "method 2");
    expect_error(changed(compressed, PLAIN_SIZE + 5, 1), "cannot hold so many");
    expect_error(changed(compressed, PLAIN_SIZE + 2, 1), "but claims");
    expect_error(changed(compressed, STREAM, 0), "zstd reports");
    expect_error(sample_host(&job, object), "where an offload bundle should begin");
    expect_error(changed(object, offsetof(Elf64_Ehdr, e_machine), EM_X86_64), "no code for an AMD GPU");
    bundle.size--;
    compressed.size--;
    expect_error(bundle, "truncated");
    expect_error(compressed, "truncated");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("container");
    tcase_add_checked_fixture(tests, make_samples, end_job);
    tcase_add_test(tests, an_object_is_found_bare_or_bundled);
    tcase_add_test(tests, bundles_of_every_kind_may_follow_one_another);
    tcase_add_test(tests, an_unknown_processor_is_named_by_its_id);
    tcase_add_test(tests, source_text_is_not_binary);
    tcase_add_test(tests, each_fault_is_named);
    Suite *suite = suite_create("container");
    suite_add_tcase(suite, tests);
    return suite;
}
