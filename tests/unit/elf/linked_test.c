/* A linked file reads back as the symbols and relocations that it was linked from. */
#include "elf/object.h"
#include "tests/samples.h"
#include "tests/suite.h"

static const char source[] = ".globl first, alias, shown\n"
                             ".hidden first, alias\n"
                             ".weak absent\n"
                             "s_nop 0\n"
                             "first: alias: s_add_u32 s0, s0, first@gotpcrel32@lo+4\n"
                             "s_add_u32 s0, s0, alias@gotpcrel32@lo+4\n"
                             ".data\n"
                             ".type shown,@object\n"
                             "shown: .quad shown+8, .Lend, absent // gfxas: allow(undefined-weak)\n"
                             ".Lend:\n";

static struct job job;
static struct program *program;

static void read_sample(void)
{
    job_init(&job);
    struct buffer file =
        sample_assembled(&job, source, (struct target_request){.processor = "gfx900"}, OUTPUT_CODE_OBJECT);
    program = elf_read(&job, "a.hsaco", file.data, file.size);
    ck_assert(program && program->linked);
}

static void end_job(void)
{
    arena_reset(&job.arena);
}

static struct symbol *symbol_named(const char *name)
{
    return names_intern_string(&program->names, name)->symbol;
}

START_TEST(only_the_got_remains_of_the_linkers_tables)
{
    ck_assert_uint_eq(program->sections.count, 3);
    ck_assert_uint_eq(program_find_section(program, ".got")->size, 16);
    ck_assert_uint_gt(program_find_section(program, ".text")->address, 0);
}
END_TEST

START_TEST(each_symbol_is_read_once_and_counts_from_its_section)
{
    ck_assert_uint_eq(program->symbols.count, 4);
    ck_assert_int_eq(symbol_named("first")->value, 4);
    ck_assert_int_eq(symbol_named("first")->binding, STB_GLOBAL);
    ck_assert_int_eq(symbol_named("first")->visibility, STV_HIDDEN);
    ck_assert_int_eq(symbol_named("absent")->kind, SYMBOL_UNDEFINED);
    ck_assert_int_eq(symbol_named("absent")->binding, STB_WEAK);
}
END_TEST

START_TEST(addresses_are_absolute_relocations)
{
    const struct section *data = program_find_section(program, ".data");
    const struct relocation *words = data->relocations.at;
    ck_assert_uint_eq(data->relocations.count, 3);
    for (uint32_t i = 0; i < 3; i++)
        ck_assert(words[i].type == RELOC_ABS64 && words[i].offset == 8 * i);
    ck_assert(words[0].symbol == symbol_named("shown") && words[0].addend == 8);
    ck_assert(words[1].section->address + words[1].addend == data->address + data->size);
    ck_assert(words[2].symbol == symbol_named("absent"));
}
END_TEST

START_TEST(aliases_keep_a_got_slot_each)
{
    const struct relocation *slots = program_find_section(program, ".got")->relocations.at;
    ck_assert(slots[0].symbol != slots[1].symbol);
    ck_assert(slots[0].symbol->value == 4 && slots[1].symbol->value == 4);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("linked");
    tcase_add_checked_fixture(tests, read_sample, end_job);
    tcase_add_test(tests, only_the_got_remains_of_the_linkers_tables);
    tcase_add_test(tests, each_symbol_is_read_once_and_counts_from_its_section);
    tcase_add_test(tests, addresses_are_absolute_relocations);
    tcase_add_test(tests, aliases_keep_a_got_slot_each);
    Suite *suite = suite_create("linked");
    suite_add_tcase(suite, tests);
    return suite;
}
