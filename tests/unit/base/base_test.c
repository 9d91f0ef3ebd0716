#include "base/names.h"
#include "base/suggestion.h"
#include "lib/pipeline.h"
#include "tests/suite.h"

static struct job job;

static void start_job(void)
{
    job_init(&job);
}

static void end_job(void)
{
    arena_reset(&job.arena);
}

START_TEST(allocations_are_aligned_and_apart)
{
    enum { COUNT = 200, GROWTH = 97 };
    unsigned char *blocks[COUNT];
    struct arena *child = arena_child(&job.arena);
    for (size_t index = 0; index < COUNT; index++)
        blocks[index] = memset(arena_alloc(child, index * GROWTH + 1), (int)index, index * GROWTH + 1);
    for (size_t index = 0; index < COUNT; index++) {
        ck_assert_uint_eq((uintptr_t)blocks[index] % 8, 0);
        ck_assert_uint_eq(blocks[index][0], index);
        ck_assert_uint_eq(blocks[index][index * GROWTH], index);
    }
}
END_TEST

START_TEST(discarding_keeps_the_rest_of_a_block)
{
    enum { SIZE = 5 * HUGE_PAGE, STEP = HUGE_PAGE / 2 - 1 };
    char *block = memset(arena_resize(&job.arena, NULL, SIZE), 1, SIZE);
    for (size_t done = 0; done < SIZE; done += STEP) {
        arena_discard(block, done);
        ck_assert_ptr_null(memchr(block + done, 0, SIZE - done));
    }
    arena_release(&job.arena, block);
    ck_assert_ptr_null(job.arena.blocks);
}
END_TEST

static enum outcome allocate_too_much(void *context)
{
    arena_zeroed(context, SIZE_MAX / 2, 4);
    return OUTCOME_SUCCESS;
}

static enum outcome fail_inside_and_then_outside(void *context)
{
    ck_assert_int_eq(run_guarded(&job, allocate_too_much, context), OUTCOME_OUT_OF_MEMORY);
    return allocate_too_much(context);
}

START_TEST(exhaustion_lands_at_the_innermost_guard)
{
    ck_assert_int_eq(run_guarded(&job, fail_inside_and_then_outside, &job.arena), OUTCOME_OUT_OF_MEMORY);
    ck_assert_ptr_null(job.arena.on_exhaustion);
}
END_TEST

START_TEST(a_vector_keeps_its_elements_as_it_grows)
{
    VEC(int) numbers = {0};
    for (int number = 1; number <= 1000; number++)
        *VEC_PUSH(&job.arena, &numbers) = number;
    int sum = 0;
    VEC_EACH (number, &numbers)
        sum += *number;
    ck_assert_int_eq(sum, 500500);
}
END_TEST

START_TEST(a_buffer_writes_extreme_numbers)
{
    struct buffer text = {.arena = &job.arena};
    ck_assert_str_eq(buffer_string(&text), "");
    buffer_add_decimal(&text, INT64_MIN);
    buffer_printf(&text, " %s ", "and");
    buffer_add_hex(&text, UINT64_MAX);
    ck_assert_str_eq(buffer_string(&text), "-9223372036854775808 and 0xffffffffffffffff");
}
END_TEST

START_TEST(equal_names_share_a_record)
{
    enum { COUNT = 3000 };
    struct names names = {.arena = &job.arena};
    struct name *first = names_intern(&names, "name0 and more", 5);
    for (int round = 0; round < 2 * COUNT; round++)
        names_intern_string(&names, arena_format(&job.arena, "name%d", round % COUNT));
    ck_assert_uint_eq(names.count, COUNT);
    ck_assert_ptr_eq(names_intern_string(&names, "name0"), first);
    ck_assert_str_eq(first->text, "name0");
}
END_TEST

static location add_text(struct source source)
{
    source.size = (uint32_t)strlen(source.text);
    return sources_add(&job.sources, source);
}

START_TEST(any_line_ending_counts_once)
{
    location start = add_text((struct source){.name = "k.s", .text = "a\nb\r\nc\r  last\r\n"});
    struct place place = sources_place(&job.sources, start + 9);
    ck_assert_uint_eq(place.line, 4);
    ck_assert_uint_eq(place.column, 3);
    ck_assert_uint_eq(place.line_length, 6);
}
END_TEST

START_TEST(an_expansion_is_placed_in_its_body)
{
    location file = add_text((struct source){.name = "k.s", .text = ".macro m x\na\nb \\x\n.endm\nm 7\n"});
    location expansion = add_text((struct source){
        .name = "m", .text = "a\nb 7\n", .kind = SOURCE_EXPANSION, .body = file + 11, .parent = file + 24});
    struct place place = sources_place(&job.sources, expansion + 4);
    ck_assert_str_eq(place.file, "k.s");
    ck_assert_uint_eq(place.line, 3);
    ck_assert_mem_eq(place.line_text, "b 7", 3);
}
END_TEST

START_TEST(a_dropped_diagnostic_takes_its_notes_along)
{
    struct diags *diags = &job.diags;
    diags->error_limit = 1;
    *VEC_PUSH(&job.arena, &diags->silenced_rules) = "quiet";
    diag_warning(diags, "quiet", NO_LOCATION, "silenced");
    diag_note(diags, NO_LOCATION, "dropped");
    diag_error(diags, NO_LOCATION, "first");
    diag_note(diags, NO_LOCATION, "kept");
    diag_error(diags, NO_LOCATION, "past the limit");
    diag_note(diags, NO_LOCATION, "dropped");
    ck_assert_uint_eq(diags->all.count, 2);
    ck_assert_str_eq(diags->all.at[1].message, "kept");
}
END_TEST

START_TEST(only_a_nearer_suggestion_is_taken)
{
    struct suggestion suggestion = suggestion_start("OFFSTE", 6);
    ck_assert(!suggestion_consider(&suggestion, "format", 6));
    ck_assert(suggestion_consider(&suggestion, "offset0", 7));
    ck_assert(suggestion_consider(&suggestion, "offset", 6));
    ck_assert(!suggestion_consider(&suggestion, "offset1", 7));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("base");
    tcase_add_checked_fixture(tests, start_job, end_job);
    tcase_add_test(tests, allocations_are_aligned_and_apart);
    tcase_add_test(tests, discarding_keeps_the_rest_of_a_block);
    tcase_add_test(tests, exhaustion_lands_at_the_innermost_guard);
    tcase_add_test(tests, a_vector_keeps_its_elements_as_it_grows);
    tcase_add_test(tests, a_buffer_writes_extreme_numbers);
    tcase_add_test(tests, equal_names_share_a_record);
    tcase_add_test(tests, any_line_ending_counts_once);
    tcase_add_test(tests, an_expansion_is_placed_in_its_body);
    tcase_add_test(tests, a_dropped_diagnostic_takes_its_notes_along);
    tcase_add_test(tests, only_a_nearer_suggestion_is_taken);
    Suite *suite = suite_create("base");
    suite_add_tcase(suite, tests);
    return suite;
}
