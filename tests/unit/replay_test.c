/* The inputs that once made a fuzzer fail, each through every request of its target. */
#include <glob.h>
#include <stdlib.h>

#include "cli/input.h"
#include "tests/fuzz/targets.h"
#include "tests/suite.h"

static const char *const target_names[] = {"assembler", "reader", "passes"};

static void replay(struct arena *arena, const struct fuzz_target *target, const char *path)
{
    struct file_contents file;
    ck_assert_int_eq(read_file(arena, path, &file), 0);
    for (size_t i = 0; i < target->request_count; i++)
        ck_assert_msg(fuzz_one(&target->requests[i], (const uint8_t *)file.data, file.size), "%s", path);
}

START_TEST(old_failures_stay_fixed)
{
    struct arena arena = {0};
    const struct fuzz_target *target = fuzz_target_named(target_names[_i]);
    glob_t paths;
    ck_assert_int_eq(glob(arena_format(&arena, "%s/tests/fuzz/failed/%s/*", getenv("SRCDIR"), target->name),
                          0, NULL, &paths),
                     0);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        replay(&arena, target, paths.gl_pathv[i]);
    globfree(&paths);
    arena_reset(&arena);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("replay");
    tcase_add_loop_test(tests, old_failures_stay_fixed, 0, COUNT_OF(target_names));
    Suite *suite = suite_create("replay");
    suite_add_tcase(suite, tests);
    return suite;
}
