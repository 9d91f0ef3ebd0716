/* Descriptors read backwards: every bit that a directive can set is accepted, no other is, and nothing is
 * reported. */
#include "program/kernel/kernel.h"
#include "tests/suite.h"

static bool reads_back(const struct processor *processor, const uint8_t *bytes)
{
    struct job job;
    job_init(&job);
    struct target target = {.os = OS_AMDHSA};
    target_select(&target, processor);
    struct program *program = program_new(&job, "test", &target);
    struct kernel *kernel = kernel_new(program, names_intern_string(&program->names, "k"), NO_LOCATION);
    bool expressible = kernel_from_bytes(program, kernel, bytes);
    ck_assert_uint_eq(job.diags.all.count, 0);
    arena_reset(&job.arena);
    return expressible;
}

static bool is_in_field(const struct processor *processor, enum descriptor_field field, unsigned bit)
{
    const struct descriptor_row *row = &descriptor_rows[field];
    return descriptor_has_field(processor, field) && row->form != FORM_NOT_STORED && bit >= row->first_bit &&
           bit < (unsigned)row->first_bit + row->width;
}

static void set_bit(uint8_t *bytes, unsigned bit)
{
    bytes[bit / 8] |= (uint8_t)(1 << bit % 8);
}

/* The field that holds the bit, or KD_FIELD_COUNT. */
static enum descriptor_field field_of(const struct processor *processor, unsigned bit)
{
    unsigned field = 0;
    while (field < KD_FIELD_COUNT && !is_in_field(processor, field, bit))
        field++;
    return field;
}

START_TEST(only_bits_with_a_directive_are_accepted)
{
    const struct processor *processor = &processors[_i];
    bool counts_sgprs = !target_has(&(struct target){.processor = processor}, FEATURE_WAVE32);
    for (unsigned bit = 0; bit < 8 * DESCRIPTOR_SIZE; bit++) {
        enum descriptor_field field = field_of(processor, bit);
        if (field == KD_PRELOAD_LENGTH)
            continue; /* most of its bits are beyond the limit */
        /* Enough VGPRs for any accumulator offset or shared count, and user SGPRs for any field. */
        uint8_t bytes[DESCRIPTOR_SIZE] = {0};
        set_bit(bytes, descriptor_rows[KD_NEXT_FREE_VGPR].first_bit + 4);
        set_bit(bytes, descriptor_rows[KD_USER_SGPR_COUNT].first_bit + 3);
        if (processor->has[FEATURE_FIXED_SGPR_COUNT]) { /* 96, so the field holds 11 and nothing else */
            const unsigned first = descriptor_rows[KD_NEXT_FREE_SGPR].first_bit;
            set_bit(bytes, first), set_bit(bytes, first + 1), set_bit(bytes, first + 3);
            counts_sgprs = bit != first + 2;
        }
        set_bit(bytes, bit);
        bool is_entry = bit / 64 == DESCRIPTOR_ENTRY_OFFSET / 8;
        bool expected = field == KD_NEXT_FREE_SGPR ? counts_sgprs : is_entry || field != KD_FIELD_COUNT;
        ck_assert_msg(reads_back(processor, bytes) == expected, "%s, bit %u", processor->name, bit);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("descriptor");
    TCase *tests = tcase_create("reading");
    tcase_add_loop_test(tests, only_bits_with_a_directive_are_accepted, 0, PROCESSOR_COUNT);
    suite_add_tcase(suite, tests);
    return suite;
}
