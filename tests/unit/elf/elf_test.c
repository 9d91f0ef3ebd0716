/* Objects survive being read and written again, and damaged ones are refused or linked without harm. */
#include "elf/object.h"
#include "lib/pipeline.h"
#include "tests/suite.h"

static const char source[] = ".globl entry, shown\n"
                             ".protected entry\n"
                             "entry: s_add_u32 s0, s0, shown@gotpcrel32@lo+4\n"
                             "s_add_u32 s0, s0, .Ltext@rel32@lo+4\n"
                             "s_branch inline\n"
                             ".section .text.inline,\"axG\",@progbits,signature,comdat\n"
                             ".weak inline\n"
                             ".hidden inline\n"
                             "inline: s_endpgm\n"
                             ".section .rodata.str1.1,\"aMS\",@progbits,1\n"
                             ".Ltext: .asciz \"text\", \"text\"\n"
                             ".data\n"
                             "shown: .quad entry, block+8, .\n"
                             ".comm block, 16\n"
                             ".amdgpu_metadata\n"
                             "amdhsa.version: [1, 2]\n"
                             "amdhsa.kernels: []\n"
                             ".end_amdgpu_metadata\n";

static struct job job;
static struct buffer object;

static void assemble_object(void)
{
    job_init(&job);
    struct request request = {.output = OUTPUT_RELOCATABLE, .target.processor = "gfx900"};
    *VEC_PUSH(&job.arena, &request.inputs) =
        (struct file_contents){.path = "a.s", .data = source, .size = sizeof source - 1};
    struct result result;
    ck_assert_int_eq(pipeline_run(&job, &request, &result), OUTCOME_SUCCESS);
    object = result.output;
}

static void end_job(void)
{
    arena_reset(&job.arena);
}

/* Whether the bytes link. If not, there must be an error to say why. */
static bool links(const char *bytes, size_t size)
{
    struct job trial;
    job_init(&trial);
    struct buffer out = {.arena = &trial.arena};
    struct program *program = elf_read(&trial, "a.o", bytes, size);
    bool linked = program && elf_link(&trial, &program, 1, &(struct elf_options){0}, &out);
    ck_assert(linked == (trial.diags.errors == 0));
    arena_reset(&trial.arena);
    return linked;
}

START_TEST(an_object_read_and_written_is_the_same)
{
    struct program *program = elf_read(&job, "a.o", object.data, object.size);
    ck_assert_ptr_nonnull(program);
    ck_assert_ptr_nonnull(program->metadata);
    struct buffer again = {.arena = &job.arena};
    ck_assert(elf_write_relocatable(program, &(struct elf_options){0}, &again));
    ck_assert_uint_eq(again.size, object.size);
    ck_assert_mem_eq(again.data, object.data, object.size);
}
END_TEST

START_TEST(an_object_may_lie_at_any_address)
{
    char *odd = (char *)arena_alloc(&job.arena, object.size + 1) + 1;
    ck_assert(links(memcpy(odd, object.data, object.size), object.size));
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    for (size_t size = 0; size < object.size; size++)
        ck_assert(!links(arena_copy(&job.arena, object.data, size), size));
}
END_TEST

START_TEST(any_damaged_byte_is_survived)
{
    static const uint8_t changes[] = {0x01, 0x02, 0x08, 0xff};
    unsigned refused = 0;
    for (size_t at = 0; at < object.size; at++) {
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            uint8_t *byte = (uint8_t *)object.data + at;
            *byte ^= changes[i];
            refused += !links(object.data, object.size);
            *byte ^= changes[i];
        }
    }
    ck_assert_uint_gt(refused, 0);
    ck_assert(links(object.data, object.size));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("elf");
    tcase_add_checked_fixture(tests, assemble_object, end_job);
    tcase_set_timeout(tests, 0);
    tcase_add_test(tests, an_object_read_and_written_is_the_same);
    tcase_add_test(tests, an_object_may_lie_at_any_address);
    tcase_add_test(tests, every_truncation_is_refused);
    tcase_add_test(tests, any_damaged_byte_is_survived);
    Suite *suite = suite_create("elf");
    suite_add_tcase(suite, tests);
    return suite;
}
