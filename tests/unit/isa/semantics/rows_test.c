/* Runs every form that has semantics on random bits and modes, and holds the quick ways to the formulas. */
#include <math.h>

#include "isa/decode.h"
#include "isa/semantics/binding.h"
#include "tests/instructions.h"
#include "tests/suite.h"

static const char *const names[] = {"gfx803", "gfx900", "gfx90a", "gfx950", "gfx1012", "gfx1151", "gfx1201"};

static uint32_t telling_bits(uint64_t *state)
{
    static const uint32_t edges[] = {0,          1,          0x80000000, 0x7fffffff, 0xffffffff, 0x800000,
                                     0x7fffff,   0x3f800000, 0x3f000000, 0x7f800000, 0xff800000, 0x7f800001,
                                     0x7ff00000, 0x4f000000, 0x0c0a0908, 32};
    return next_random(state) % 2 ? next_random(state) : edges[next_random(state) % COUNT_OF(edges)];
}

/* Some loops give up unless all their lanes are ordinary: floats near 1, small numbers or byte selectors. */
static uint32_t tame_bits(uint64_t *state, uint32_t kind)
{
    const uint32_t bits = next_random(state);
    return kind == 0   ? (bits & 0x81ffffff) | 0x3e000000
           : kind == 1 ? bits % 200 - 100
                       : (bits & 0x0f0f0f0f) | (bits >> 1 & 0x04040404);
}

static void scramble(lane_row *rows, unsigned count, uint64_t *state)
{
    const uint32_t kind = next_random(state) % 8;
    for (unsigned dword = 0; dword < count; dword++) {
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            rows[dword][lane] = kind < 5 ? tame_bits(state, kind < 3 ? kind : 0) : telling_bits(state);
    }
}

/* Any NaN may stand for another. */
static bool results_agree(const struct operation *operation, const lane_row *quick, const lane_row *slow,
                          unsigned lane)
{
    const struct number number = operation->plan.result;
    const unsigned width = number.bits == 64 && operation->result.count > 1 ? 64
                           : number.bits == 16                              ? 16
                                                                            : 32;
    for (unsigned offset = 0; offset < 32U * operation->result.count; offset += width) {
        const uint64_t a = lane_bits(quick, lane, offset, width), b = lane_bits(slow, lane, offset, width);
        if ((a ^ b) & low_bits(width) && !(number.is_float && isnan(float_value(a, number.format)) &&
                                           isnan(float_value(b, number.format))))
            return false;
    }
    return true;
}

/* Which of two NaNs comes out is up to the host's compiler, and SDWA may keep only a part of it. */
static bool cuts_either_nan(const struct operation *operation, const struct instruction *instruction,
                            const struct operation_rows *rows, unsigned lane)
{
    const struct number number = operation->plan.result;
    unsigned nans = 0;
    for (unsigned i = 0;
         i < operation->source_count && number.is_float && isa_traits(instruction) & TRAIT_SDWA; i++) {
        bool is_nan = false;
        for (unsigned offset = 0; offset < 32; offset += number.bits)
            is_nan |=
                isnan(float_value(lane_bits(rows->sources[i], lane, offset, number.bits), number.format));
        nans += is_nan;
    }
    return nans > 1;
}

static void check_operation(const struct operation *operation, const struct instruction *instruction,
                            uint64_t *state)
{
    static struct operation_rows rows;
    static lane_row slow[MAX_OPERAND_DWORDS];
    prepare_rows(operation, instruction->wave_size, &rows);
    for (unsigned i = 0; i < operation->source_count; i++)
        scramble(rows.sources[i], operation->sources[i].reg.count, state);
    scramble(rows.previous, operation->result.count, state);
    rows.values.flags_in = (uint64_t)next_random(state) << 32 | next_random(state);
    rows.values.mode =
        (const uint32_t[]){USUAL_MODE, 0, MODE_DENORM_32, next_random(state)}[next_random(state) % 4];
    struct lane_values again = rows.values;
    operation->run(operation, &rows.values);
    if (isa_traits(instruction) & TRAIT_MATRIX)
        return;
    again.result = slow;
    scramble(slow, operation->result.count, state);
    run_formulas(operation, &again);
    if (operation->flags_out.count && again.flags_out != rows.values.flags_out)
        ck_abort_msg("the flags of %s in mode %#x", isa_name(instruction), again.mode);
    for (unsigned lane = 0; lane < again.lanes; lane++) {
        if (!results_agree(operation, (const lane_row *)rows.result, (const lane_row *)slow, lane) &&
            !cuts_either_nan(operation, instruction, &rows, lane))
            ck_abort_msg("%s (%08x %08x) of %#x and %#x in mode %#x gives %#x or %#x", isa_name(instruction),
                         instruction->words[0], instruction->words[1], rows.sources[0][0][lane],
                         rows.sources[1][0][lane], again.mode, rows.result[0][lane], slow[0][lane]);
    }
}

START_TEST(all_ways_to_run_an_operation_agree)
{
    struct arena arena = {0};
    struct target target = {0};
    target_select(&target, processor_named(names[_i], strlen(names[_i])));
    const struct decode_index *index = decode_index_new(&arena, target.processor);
    uint64_t state = (uint64_t)_i;
    unsigned checked = 0;
    for (unsigned form = 1; form < FORM_COUNT; form++) {
        const uint64_t traits = form_encoding(form)->traits;
        if (!isa_forms[form].action || !target_in(&target, isa_forms[form].instruction_sets) ||
            traits & TRAIT_DPP)
            continue;
        target.real_true16 = traits & TRAIT_TRUE16;
        for (unsigned attempt = 0; attempt < 24; attempt++) {
            uint32_t words[MAX_INSTRUCTION_WORDS];
            struct instruction instruction;
            struct operation operation;
            fill_form(form, &state, words);
            target.wave_size = target_has(&target, FEATURE_WAVE32) && attempt % 2 ? 32 : 64;
            if (isa_decode(index, &target, (const uint8_t *)words, sizeof words, &instruction) &&
                operation_bind(&target, &instruction, traits & TRAIT_DUAL_SECOND && instruction.partner,
                               &operation)) {
                check_operation(&operation, &instruction, &state);
                checked++;
            }
        }
    }
    ck_assert_uint_gt(checked, 1000);
    arena_reset(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rows");
    TCase *cases = tcase_create("rows");
    tcase_add_loop_test(cases, all_ways_to_run_an_operation_agree, 0, COUNT_OF(names));
    suite_add_tcase(suite, cases);
    return suite;
}
