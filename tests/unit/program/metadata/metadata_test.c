/* Metadata notes read back as they were written, join, and are safe to read when corrupt. */
#include "program/metadata/metadata.h"
#include "tests/suite.h"

enum { NOTE_HEADER_SIZE = 20 };

static struct job job;

static void start_job(void)
{
    job_init(&job);
}

static void end_job(void)
{
    arena_reset(&job.arena);
}

static struct metadata_node *from_yaml(const char *text)
{
    struct metadata_node *root = metadata_read_yaml(&job, text, strlen(text), 1);
    ck_assert_ptr_nonnull(root);
    return root;
}

static struct buffer note_of(const struct metadata_node *root)
{
    struct buffer note = {.arena = &job.arena};
    metadata_write_note(root, &note);
    return note;
}

static void assert_same_note(const struct metadata_node *actual, const struct metadata_node *expected)
{
    ck_assert_ptr_nonnull(actual);
    struct buffer first = note_of(actual), second = note_of(expected);
    ck_assert_uint_eq(first.size, second.size);
    ck_assert_mem_eq(first.data, second.data, first.size);
}

static struct metadata_node *read_back(const struct buffer *note, const char **problem)
{
    return metadata_read_note(&job.arena, note->data + NOTE_HEADER_SIZE, note->size - NOTE_HEADER_SIZE,
                              problem);
}

static const char sample[] = "{b: [1, -200, 70000, 0.5, true, !nil '', text], a: {3: [], c: {}}}";

START_TEST(a_note_reads_back)
{
    struct buffer note = note_of(from_yaml(sample));
    const char *problem = NULL;
    assert_same_note(read_back(&note, &problem), from_yaml(sample));
}
END_TEST

START_TEST(any_changed_byte_gives_a_tree_or_a_reason)
{
    struct buffer note = note_of(from_yaml(sample));
    for (size_t at = NOTE_HEADER_SIZE; at < note.size; at++) {
        char original = note.data[at];
        for (unsigned byte = 0; byte < 256; byte++) {
            note.data[at] = (char)byte;
            const char *problem = NULL;
            ck_assert(read_back(&note, &problem) || problem);
        }
        note.data[at] = original;
    }
}
END_TEST

START_TEST(a_huge_list_is_not_allocated)
{
    const char *problem = NULL;
    ck_assert_ptr_null(metadata_read_note(&job.arena, "\xdd\xff\xff\xff\xff", 5, &problem));
    ck_assert_str_eq(problem, "it claims more items than it has room for");
}
END_TEST

START_TEST(merging_joins_the_kernels)
{
    struct metadata_node *first = from_yaml("{amdhsa.kernels: [a], version: 1}");
    struct metadata_node *second = from_yaml("{amdhsa.kernels: [b], amdhsa.printf: [c], version: 2}");
    assert_same_note(metadata_merge(&job.arena, first, second),
                     from_yaml("{amdhsa.kernels: [a, b], amdhsa.printf: [c], version: 1}"));
    assert_same_note(first, from_yaml("{amdhsa.kernels: [a], version: 1}"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *notes = tcase_create("notes");
    tcase_add_checked_fixture(notes, start_job, end_job);
    tcase_add_test(notes, a_note_reads_back);
    tcase_add_test(notes, any_changed_byte_gives_a_tree_or_a_reason);
    tcase_add_test(notes, a_huge_list_is_not_allocated);
    tcase_add_test(notes, merging_joins_the_kernels);
    Suite *suite = suite_create("metadata");
    suite_add_tcase(suite, notes);
    return suite;
}
