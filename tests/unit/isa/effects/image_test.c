/* Which registers of an image address have their derivatives taken. */
#include "isa/codecs/codec.h"
#include "isa/effects/image.h"
#include "tests/suite.h"

enum { FIRST_VGPR = 10 };

/* The address is `dwords` VGPRs from v10: a range, or every other one in an NSA list. */
static const struct example {
    const char *processor;
    enum opcode opcode;
    uint8_t dwords;
    bool scattered;
    enum word dim, flag;
    unsigned derived[MAX_DERIVED_DWORDS + 1]; /* ends in 0 */
} examples[] = {
    {"gfx1030", OP_IMAGE_SAMPLE, 2, false, WORD_2D, WORD_NONE, {10, 11}},
    {"gfx1030", OP_IMAGE_SAMPLE, 3, false, WORD_CUBE, WORD_NONE, {10, 11}},
    {"gfx1030", OP_IMAGE_SAMPLE_C_B_CL_O, 7, true, WORD_2D_ARRAY, WORD_NONE, {16, 18}},
    {"gfx1030", OP_IMAGE_SAMPLE_B, 3, false, WORD_3D, WORD_A16, {11, 12}},
    {"gfx1030", OP_IMAGE_SAMPLE_L, 3, false, WORD_2D, WORD_NONE, {0}},
    {"gfx1100", OP_IMAGE_SAMPLE_C_B_O, 6, true, WORD_3D, WORD_NONE, {16, 18, 19}},
    {"gfx900", OP_IMAGE_SAMPLE_C_CL, 4, false, WORD_NONE, WORD_NONE, {11, 12}},
    {"gfx900", OP_IMAGE_SAMPLE, 4, false, WORD_NONE, WORD_DA, {10, 11}},
};

static struct argument registers(unsigned first, unsigned count)
{
    return (struct argument){.kind = ARG_REGISTER, .reg = {(uint16_t)first, (uint8_t)count, HALF_NONE}};
}

static struct instruction build(const struct example *example)
{
    struct target target = {0};
    target_select(&target, processor_named(example->processor, strlen(example->processor)));
    struct argument entries[MAX_ARGUMENTS];
    struct argument arguments[MAX_ARGUMENTS] = {registers(REG_V0, 1),
                                                registers(REG_V0 + FIRST_VGPR, example->dwords),
                                                registers(REG_S0, 8), registers(REG_S0 + 8, 4)};
    unsigned count = 4;
    if (example->scattered) {
        unsigned listed = target.processor->major == 11 ? 5 : example->dwords;
        for (unsigned i = 0; i < listed; i++)
            entries[i] = registers(REG_V0 + FIRST_VGPR + 2 * i, i + 1 < listed ? 1 : example->dwords - i);
        arguments[1] = (struct argument){.kind = ARG_LIST, .items = entries, .count = listed};
    }
    if (example->dim)
        arguments[count++] = (struct argument){.kind = ARG_NAME, .key = WORD_DIM, .word = example->dim};
    if (example->flag)
        arguments[count++] = (struct argument){.kind = ARG_NAME, .word = example->flag};
    struct instruction instruction;
    ck_assert(isa_build(&target, example->opcode, arguments, count, &instruction));
    return instruction;
}

START_TEST(only_coordinates_are_derived)
{
    struct instruction instruction = build(&examples[_i]);
    uint16_t vgprs[MAX_DERIVED_DWORDS];
    unsigned count = image_derived_vgprs(&instruction, vgprs);
    for (unsigned i = 0; i < count; i++)
        ck_assert_uint_eq(vgprs[i] - REG_V0, examples[_i].derived[i]);
    ck_assert_uint_eq(examples[_i].derived[count], 0);
}
END_TEST

START_TEST(without_a_written_size_the_least_is_read)
{
    struct instruction instruction =
        build(&(struct example){.processor = "gfx900", .opcode = OP_IMAGE_SAMPLE_C_CL, .dwords = 5});
    instruction.address_dwords = 0;
    uint16_t vgprs[MAX_DERIVED_DWORDS];
    ck_assert_uint_eq(image_address_dwords(&instruction), 3);
    ck_assert_uint_eq(image_derived_vgprs(&instruction, vgprs), 1);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("image");
    tcase_add_loop_test(tests, only_coordinates_are_derived, 0, COUNT_OF(examples));
    tcase_add_test(tests, without_a_written_size_the_least_is_read);
    Suite *suite = suite_create("image");
    suite_add_tcase(suite, tests);
    return suite;
}
