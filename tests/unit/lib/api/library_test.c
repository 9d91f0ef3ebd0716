/* What gfxas.h promises. */
#include <elf.h>
#include <fenv.h>
#include <locale.h>
#include <string.h>

#include "base/vec.h"
#include "config.h"
#include "include/gfxas.h"
#include "tests/suite.h"

static const char scc_fault[] = "f:\n s_cmp_eq_u32 s2, 0\n s_or_b32 exec_lo, exec_lo, s4\n"
                                " s_cselect_b32 s3, 1, 2\n s_endpgm\n";

static gfxas *handle;

static void set_up(void)
{
    handle = gfxas_new();
    ck_assert_int_eq(gfxas_set_processor(handle, "gfx1100"), GFXAS_OK);
}

static void tear_down(void)
{
    gfxas_free(handle);
}

static void add(const char *name, const char *source)
{
    ck_assert_int_eq(gfxas_add_input(handle, name, source, strlen(source)), GFXAS_OK);
}

static gfxas_status assemble(const char *source)
{
    add("a.s", source);
    return gfxas_assemble(handle);
}

static void add_output(void)
{
    ck_assert_int_eq(gfxas_add_input(handle, "a.o", gfxas_output(handle), gfxas_output_size(handle)),
                     GFXAS_OK);
}

static const char *disassembly(void)
{
    add_output();
    ck_assert_int_eq(gfxas_disassemble(handle), GFXAS_OK);
    ck_assert_uint_eq(strlen(gfxas_output(handle)), gfxas_output_size(handle));
    return gfxas_output(handle);
}

static const Elf64_Ehdr *header(void)
{
    ck_assert_ptr_nonnull(gfxas_output(handle));
    return gfxas_output(handle);
}

static const gfxas_diagnostic *first(void)
{
    ck_assert_ptr_nonnull(gfxas_diagnostic_at(handle, 0));
    return gfxas_diagnostic_at(handle, 0);
}

static void expect_within(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, text);
}

START_TEST(objects_and_sources_link)
{
    ck_assert_str_eq(gfxas_version(), PACKAGE_VERSION);
    ck_assert_int_eq(assemble(".globl helper\n.hidden helper\nhelper: s_setpc_b64 s[30:31]\n"), GFXAS_OK);
    ck_assert_int_eq(header()->e_type, ET_REL);
    add_output();
    add("main.s", "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, helper@rel32@lo+4\ns_endpgm\n");
    ck_assert_int_eq(gfxas_link(handle), GFXAS_OK);
    ck_assert_int_eq(header()->e_type, ET_DYN);
    const char *text = disassembly();
    expect_within(text, "s_setpc_b64 s[30:31]");
    expect_within(text, "s_getpc_b64 s[0:1]");
}
END_TEST

START_TEST(arguments_are_copied_and_need_no_terminator)
{
    char name[] = "a.s", source[] = "s_nop 12345", processor[] = "gfx900";
    gfxas_set_processor(handle, processor);
    gfxas_add_input(handle, name, source, strlen("s_nop 12"));
    name[0] = source[0] = processor[0] = '?';
    ck_assert_int_eq(gfxas_assemble(handle), GFXAS_OK);
    const char *text = disassembly();
    expect_within(text, "s_nop 12\n");
    expect_within(text, "gfx900");

    gfxas_add_input(handle, "empty.s", NULL, 0);
    ck_assert_int_eq(gfxas_assemble(handle), GFXAS_OK);
}
END_TEST

START_TEST(a_job_uses_up_its_inputs_and_replaces_the_results)
{
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_OK);
    ck_assert_int_eq(gfxas_assemble(handle), GFXAS_BAD_USAGE);
    expect_within(first()->message, "no input");
    ck_assert_ptr_null(gfxas_output(handle));
    ck_assert_uint_eq(gfxas_output_size(handle), 0);
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_OK);
    ck_assert_uint_eq(gfxas_diagnostic_count(handle), 0);
}
END_TEST

START_TEST(a_diagnostic_has_its_place_and_chain)
{
    ck_assert_int_eq(assemble(".macro m\n  .warning \"odd\"\n.endm\nm\n"), GFXAS_OK);
    add("next.s", "s_endpgm"); /* the results outlast this */
    const gfxas_diagnostic *warning = first();
    ck_assert_int_eq(warning->severity, GFXAS_WARNING);
    ck_assert_str_eq(warning->file, "a.s");
    ck_assert_uint_eq(warning->line, 2);
    ck_assert_uint_eq(warning->column, 3);
    ck_assert_str_eq(warning->rule, "user-warning");
    ck_assert_str_eq(warning->message, "odd");
    expect_within(warning->text, "a.s:2:3: warning: odd [user-warning]\n  .warning \"odd\"\n  ^\n");
    expect_within(warning->text, "a.s:4:1: note: in macro 'm'");
    ck_assert_ptr_null(gfxas_diagnostic_at(handle, 1));
}
END_TEST

START_TEST(lint_reads_sources_and_binaries)
{
    add("a.s", scc_fault);
    ck_assert_int_eq(gfxas_lint(handle), GFXAS_FINDINGS);
    ck_assert_str_eq(first()->rule, "scc-clobbered");
    ck_assert_uint_eq(first()->line, 3);
    ck_assert_int_eq(gfxas_diagnostic_at(handle, 1)->severity, GFXAS_NOTE);

    ck_assert_int_eq(assemble(scc_fault), GFXAS_OK);
    add_output();
    ck_assert_int_eq(gfxas_lint(handle), GFXAS_FINDINGS);
    ck_assert_str_eq(first()->file, "a.o:f");
    ck_assert_uint_eq(first()->line + first()->column, 0);
    ck_assert_uint_eq(first()->offset, 4);

    gfxas_set_warning(handle, "scc-clobbered", 0);
    add("a.s", scc_fault);
    ck_assert_int_eq(gfxas_lint(handle), GFXAS_OK);
    ck_assert_ptr_null(gfxas_output(handle));
}
END_TEST

START_TEST(settings_reach_the_output)
{
    gfxas_set_symbol(handle, "A", 1);
    gfxas_set_symbol(handle, "B", 20);
    gfxas_set_symbol(handle, "A", 3);
    gfxas_set_features(handle, "+wavefrontsize64");
    gfxas_set_option(handle, GFXAS_OPTION_CODE_OBJECT_VERSION, 4);
    ck_assert_int_eq(assemble("s_nop A + B\nv_cmp_eq_u32 vcc, v0, v1"), GFXAS_OK);
    ck_assert_int_eq(header()->e_ident[EI_ABIVERSION], 2);
    expect_within(disassembly(), "s_nop 23");

    gfxas_set_features(handle, NULL);
    ck_assert_int_eq(assemble("v_cmp_eq_u32 vcc, v0, v1"), GFXAS_BAD_INPUT);
    gfxas_set_triple(handle, "amdgcn-amd-amdpal");
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_OK);
    ck_assert_int_eq(header()->e_ident[EI_OSABI], 65);

    const size_t plain_size = gfxas_output_size(handle);
    gfxas_set_option(handle, GFXAS_OPTION_LINE_TABLE, 1);
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_OK);
    ck_assert_uint_gt(gfxas_output_size(handle), plain_size);

    static const char bare_name[] = ".altmacro\n.macro m A\ns_nop A\n.endm\nm 7\n";
    gfxas_set_option(handle, GFXAS_OPTION_COMPAT_LLVM14, 1);
    ck_assert_int_eq(assemble(bare_name), GFXAS_OK);
    expect_within(disassembly(), "s_nop 3");

    gfxas_set_option(handle, GFXAS_OPTION_INSERT_WAITS, 1);
    ck_assert_int_eq(assemble("s_load_dword s2, s[0:1], 0\ns_mov_b32 s3, s2\ns_endpgm"), GFXAS_OK);
    expect_within(disassembly(), "s_waitcnt lgkmcnt(0)");
}
END_TEST

START_TEST(levels_can_be_chosen)
{
    static const char harmful[] = "s_addk_i32 s0, 40000", untidy[] = "s_add_i32 s0, s0, 1.0";
    ck_assert_int_eq(assemble(harmful), GFXAS_BAD_INPUT);
    ck_assert_str_eq(first()->rule, "sign-changed");
    gfxas_set_option(handle, GFXAS_OPTION_PERMISSIVE, 1);
    ck_assert_int_eq(assemble(harmful), GFXAS_OK);
    ck_assert_int_eq(first()->severity, GFXAS_WARNING);
    gfxas_set_option(handle, GFXAS_OPTION_PERMISSIVE, 0);
    gfxas_set_warning(handle, "sign-changed", 0);
    ck_assert_int_eq(assemble(harmful), GFXAS_OK);

    ck_assert_int_eq(assemble(untidy), GFXAS_OK);
    ck_assert_uint_eq(gfxas_diagnostic_count(handle), 0);
    gfxas_set_option(handle, GFXAS_OPTION_EXTRA_WARNINGS, 1);
    ck_assert_int_eq(assemble(untidy), GFXAS_OK);
    ck_assert_str_eq(first()->rule, "float-as-integer");
}
END_TEST

START_TEST(settings_reach_the_diagnostics)
{
    gfxas_set_option(handle, GFXAS_OPTION_LINT, 1);
    gfxas_set_option(handle, GFXAS_OPTION_WARNINGS_ARE_ERRORS, 1);
    gfxas_set_warning(handle, "scc-clobbered", 0);
    ck_assert_int_eq(assemble(scc_fault), GFXAS_OK);
    gfxas_set_warning(handle, "scc-clobbered", 1);
    ck_assert_int_eq(assemble(scc_fault), GFXAS_BAD_INPUT);
    ck_assert_int_eq(first()->severity, GFXAS_ERROR);

#define FIVE_TIMES(line) line line line line line
    static const char errors[] = FIVE_TIMES(FIVE_TIMES(".err\n"));
    ck_assert_int_eq(assemble(errors), GFXAS_BAD_INPUT);
    ck_assert_uint_eq(gfxas_diagnostic_count(handle), 20);
    gfxas_set_option(handle, GFXAS_OPTION_ERROR_LIMIT, 2);
    ck_assert_int_eq(assemble(errors), GFXAS_BAD_INPUT);
    ck_assert_uint_eq(gfxas_diagnostic_count(handle), 2);
}
END_TEST

START_TEST(an_index_chooses_a_code_object)
{
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_OK);
    gfxas_set_option(handle, GFXAS_OPTION_INDEX, 1);
    add_output();
    ck_assert_int_eq(gfxas_disassemble(handle), GFXAS_BAD_INPUT);
    expect_within(first()->message, "at index 1");
    gfxas_set_option(handle, GFXAS_OPTION_INDEX, -1);
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_OK);
    expect_within(disassembly(), "s_endpgm");
}
END_TEST

static void expect_failed_job(gfxas_status call, gfxas_status expected, const char *reason)
{
    ck_assert_int_eq(call, expected);
    ck_assert_int_eq(assemble("s_endpgm"), expected);
    expect_within(first()->message, reason);
    ck_assert_str_eq(first()->file, "");
    ck_assert_str_eq(first()->rule, "");
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_OK);
}

START_TEST(a_failed_call_fails_the_next_job)
{
    expect_failed_job(gfxas_add_input(handle, NULL, "", 0), GFXAS_BAD_USAGE, "name is NULL");
    expect_failed_job(gfxas_add_input(handle, "a", NULL, 1), GFXAS_BAD_USAGE, "data is NULL");
    expect_failed_job(gfxas_add_input(handle, "a", "", SIZE_MAX), GFXAS_BAD_INPUT, "1 GiB");
    expect_failed_job(gfxas_supply_include(handle, "a", "", 0), GFXAS_BAD_USAGE, "outside");
    expect_failed_job(gfxas_set_symbol(handle, NULL, 1), GFXAS_BAD_USAGE, "no name");
    expect_failed_job(gfxas_set_warning(handle, NULL, 0), GFXAS_BAD_USAGE, "no rule");
    expect_failed_job(gfxas_set_option(handle, 1000, 1), GFXAS_BAD_USAGE, "does not have");
    expect_failed_job(gfxas_set_option(handle, GFXAS_OPTION_LINT, 2), GFXAS_BAD_USAGE, "0 or 1");
    expect_failed_job(gfxas_set_option(handle, GFXAS_OPTION_CODE_OBJECT_VERSION, 3), GFXAS_BAD_USAGE, "4, 5");
    expect_failed_job(gfxas_set_option(handle, GFXAS_OPTION_ERROR_LIMIT, -1), GFXAS_BAD_USAGE, "a count");
    expect_failed_job(gfxas_set_option(handle, GFXAS_OPTION_INDEX, -2), GFXAS_BAD_USAGE, "from 0");

    gfxas_set_processor(handle, "gfx1");
    ck_assert_int_eq(assemble("s_endpgm"), GFXAS_BAD_USAGE);
    expect_within(first()->message, "gfx1");
}
END_TEST

START_TEST(a_null_handle_is_out_of_memory)
{
    const gfxas_status statuses[] = {
        gfxas_set_processor(NULL, ""),
        gfxas_set_features(NULL, ""),
        gfxas_set_triple(NULL, ""),
        gfxas_set_symbol(NULL, "a", 1),
        gfxas_set_warning(NULL, "a", 0),
        gfxas_set_option(NULL, 1, 1),
        gfxas_set_include_callback(NULL, NULL, NULL),
        gfxas_supply_include(NULL, "a", "", 0),
        gfxas_add_input(NULL, "a", "", 0),
        gfxas_assemble(NULL),
        gfxas_link(NULL),
        gfxas_lint(NULL),
        gfxas_disassemble(NULL),
    };
    for (size_t index = 0; index < COUNT_OF(statuses); index++)
        ck_assert_int_eq(statuses[index], GFXAS_OUT_OF_MEMORY);
    ck_assert(!gfxas_output(NULL) && !gfxas_output_size(NULL));
    ck_assert(!gfxas_diagnostic_count(NULL) && !gfxas_diagnostic_at(NULL, 0));
    gfxas_free(NULL);
}
END_TEST

static const char *serve(void *context, gfxas *running, const char *name, const char *includer)
{
    ++*(int *)context;
    ck_assert_int_eq(gfxas_link(running), GFXAS_BAD_USAGE);
    ck_assert_int_eq(gfxas_set_processor(running, NULL), GFXAS_BAD_USAGE);
    char contents[32] = "";
    if (strcmp(name, "outer") == 0 && strcmp(includer, "a.s") == 0)
        strcpy(contents, ".incbin \"inner\""); /* NOLINT: it fits */
    else if (strcmp(name, "inner") == 0 && strcmp(includer, "found/it") == 0)
        strcpy(contents, "\x05\x01\x80\xbf"); /* NOLINT: it fits */
    else if (strcmp(name, "nameless") == 0)
        gfxas_supply_include(running, NULL, "", 0);
    else if (strcmp(name, "forgotten") != 0)
        return "it is secret";
    if (*contents)
        gfxas_supply_include(running, "found/it", contents, strlen(contents));
    return NULL;
}

START_TEST(the_callback_supplies_files)
{
    int calls = 0;
    ck_assert_int_eq(assemble(".include \"outer\""), GFXAS_BAD_INPUT);
    expect_within(first()->message, "no include callback");

    gfxas_set_include_callback(handle, serve, &calls);
    ck_assert_int_eq(assemble(".include \"outer\""), GFXAS_OK);
    ck_assert_int_eq(calls, 2);
    expect_within(disassembly(), "s_nop 0x105");

    ck_assert_int_eq(assemble(".include \"other\""), GFXAS_BAD_INPUT);
    expect_within(first()->message, "it is secret");
    ck_assert_int_eq(assemble(".include \"forgotten\""), GFXAS_BAD_INPUT);
    expect_within(first()->message, "supplied no file");
    ck_assert_int_eq(assemble(".include \"nameless\""), GFXAS_BAD_USAGE);
    expect_within(first()->message, "name is NULL");
}
END_TEST

static const char *expect_host_modes(void *context, gfxas *running, const char *name, const char *includer)
{
    (void)includer;
    ck_assert_int_eq(fegetround(), FE_DOWNWARD);
    ck_assert_ptr_eq(uselocale(NULL), context);
    gfxas_supply_include(running, name, NULL, 0);
    return NULL;
}

START_TEST(the_host_keeps_its_modes_to_itself)
{
    locale_t host = newlocale(LC_ALL_MASK, "C.UTF-8", NULL);
    ck_assert_ptr_nonnull(host);
    uselocale(host);
    fesetround(FE_DOWNWARD);
    gfxas_set_include_callback(handle, expect_host_modes, host);
    ck_assert_int_eq(assemble(".include \"empty\"\nv_mov_b32 v0, 0.1\n"), GFXAS_OK);
    expect_within(disassembly(), "0x3dcccccd");
    ck_assert_int_eq(fegetround(), FE_DOWNWARD);
    ck_assert_ptr_eq(uselocale(LC_GLOBAL_LOCALE), host);
    fesetround(FE_TONEAREST);
    freelocale(host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("library");
    TCase *tests = tcase_create("library");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, objects_and_sources_link);
    tcase_add_test(tests, arguments_are_copied_and_need_no_terminator);
    tcase_add_test(tests, a_job_uses_up_its_inputs_and_replaces_the_results);
    tcase_add_test(tests, a_diagnostic_has_its_place_and_chain);
    tcase_add_test(tests, lint_reads_sources_and_binaries);
    tcase_add_test(tests, settings_reach_the_output);
    tcase_add_test(tests, settings_reach_the_diagnostics);
    tcase_add_test(tests, levels_can_be_chosen);
    tcase_add_test(tests, an_index_chooses_a_code_object);
    tcase_add_test(tests, a_failed_call_fails_the_next_job);
    tcase_add_test(tests, a_null_handle_is_out_of_memory);
    tcase_add_test(tests, the_callback_supplies_files);
    tcase_add_test(tests, the_host_keeps_its_modes_to_itself);
    suite_add_tcase(suite, tests);
    return suite;
}
