/* What gfxas.h promises of running a kernel. */
#include <string.h>

#include "include/gfxas.h"
#include "tests/suite.h"

static const char source[] = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n"
                             ".kernel add\n.arg step, u32\n.arg data, buffer\n"
                             "s_load_dwordx4 s[16:19], s[add.arguments:add.arguments+1], 0\n"
                             "v_lshl_add_u32 v0, s[add.group_x], 1, v0\n"
                             "v_lshlrev_b32 v0, 2, v0\n"
                             "s_waitcnt lgkmcnt(0)\n"
                             "v_mov_b32 v1, s16\n"
                             "ready: global_atomic_add v0, v1, s[18:19]\n"
                             "s_endpgm\n.end_kernel\n";

static gfxas *handle;

static void set_up(void)
{
    handle = gfxas_new();
    gfxas_set_grid(handle, 2, 1, 1);
    gfxas_set_block(handle, 2, 1, 1);
}

static void tear_down(void)
{
    gfxas_free(handle);
}

static gfxas_status add_five(const uint32_t *data, size_t count)
{
    gfxas_add_input(handle, "add.s", source, strlen(source));
    gfxas_add_value(handle, &(uint32_t){5}, sizeof(uint32_t));
    gfxas_add_buffer(handle, data, count * sizeof *data);
    return gfxas_run(handle);
}

START_TEST(a_kernel_works_on_copies_that_can_be_passed_again)
{
    const uint32_t data[] = {1, 2, 3, 4, 5}, twice[] = {11, 12, 13, 14, 5};
    ck_assert_int_eq(add_five(data, 5), GFXAS_OK);
    ck_assert_int_eq(add_five(gfxas_buffer(handle, 1), 5), GFXAS_OK);
    ck_assert_uint_eq(gfxas_buffer_size(handle, 1), sizeof twice);
    ck_assert_mem_eq(gfxas_buffer(handle, 1), twice, sizeof twice);
    ck_assert_ptr_null(gfxas_buffer(handle, 0));
    ck_assert_ptr_null(gfxas_buffer(handle, 2));
}
END_TEST

START_TEST(a_fault_leaves_the_prints_and_no_buffer)
{
    gfxas_add_print(handle, "ready:s16/u32");
    gfxas_set_option(handle, GFXAS_OPTION_PERMISSIVE, 1);
    ck_assert_int_eq(add_five(NULL, 3), GFXAS_FINDINGS);
    const gfxas_diagnostic *fault = gfxas_diagnostic_at(handle, 0);
    ck_assert_int_eq(fault->severity, GFXAS_ERROR);
    ck_assert_str_eq(fault->rule, "run-bounds");
    ck_assert_uint_eq(fault->line, 10);
    ck_assert_ptr_nonnull(strstr(gfxas_output(handle), "1,0,0, wave 0, exec 0x0000000000000003\n  s16: 5\n"));
    ck_assert_ptr_null(gfxas_buffer(handle, 1));

    gfxas_set_warning(handle, "run-bounds", 0);
    ck_assert_int_eq(add_five(NULL, 3), GFXAS_OK);
    ck_assert_uint_eq(gfxas_output_size(handle), 0);
    gfxas_set_warning(handle, "run-bounds", 1);
    gfxas_set_option(handle, GFXAS_OPTION_NO_SANITIZE, 1);
    ck_assert_int_eq(add_five(NULL, 3), GFXAS_OK);
}
END_TEST

START_TEST(a_bad_launch_is_refused)
{
    ck_assert_int_eq(gfxas_set_grid(handle, 1, 0, 1), GFXAS_BAD_USAGE);
    ck_assert_int_eq(add_five(NULL, 4), GFXAS_BAD_USAGE);
    gfxas_set_kernel(handle, "other");
    ck_assert_int_eq(add_five(NULL, 4), GFXAS_BAD_INPUT);
    gfxas_set_kernel(handle, NULL);
    ck_assert_int_eq(add_five(NULL, 4), GFXAS_OK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("launch");
    TCase *tests = tcase_create("launch");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_kernel_works_on_copies_that_can_be_passed_again);
    tcase_add_test(tests, a_fault_leaves_the_prints_and_no_buffer);
    tcase_add_test(tests, a_bad_launch_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
