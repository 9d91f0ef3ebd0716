/* Checks the instruction tables themselves. */
#include "isa/codecs/codec.h"
#include "isa/decode.h"
#include "isa/effects/counters.h"
#include "isa/effects/operands.h"
#include "tests/instructions.h"
#include "tests/suite.h"

START_TEST(no_piece_of_a_field_crosses_a_word)
{
    for (unsigned form = 1; form < FORM_COUNT; form++) {
        const struct encoding *encoding = form_encoding(form);
        for (unsigned i = 0; i < encoding->slot_count; i++) {
            const struct bits *bits = &isa_slots[encoding->first_slot + i].bits;
            for (unsigned piece = 0; piece < COUNT_OF(bits->pieces); piece++) {
                unsigned low = bits->pieces[piece].low, width = bits->pieces[piece].width;
                if (low % 32 + width > 32 || low + width > encoding->size * 8U)
                    ck_abort_msg("%s", dictionary_text(&isa_mnemonics, isa_forms[form].mnemonic));
            }
        }
    }
}
END_TEST

START_TEST(every_access_is_counted)
{
    for (unsigned form = 1; form < FORM_COUNT; form++) {
        const struct instruction access = {.form = (uint16_t)form};
        const uint64_t traits = isa_traits(&access);
        const int counted = __builtin_popcount(isa_counter_kinds(&access));
        if (traits & (TRAIT_LOAD | TRAIT_STORE | TRAIT_ATOMIC | TRAIT_EXPORT))
            ck_assert_msg(counted == 1 || (counted == 2 && traits & TRAIT_FLAT), "%s", isa_name(&access));
        if (traits & TRAIT_VMEM && traits & TRAIT_ATOMIC)
            ck_assert_msg(!(traits & TRAIT_RETURNS) == !(isa_counter_kinds(&access) & 1U << COUNTER_LOAD),
                          "%s", isa_name(&access));
    }
}
END_TEST

static bool comes_back(const struct decode_index *index, struct target target, unsigned form)
{
    uint64_t traits = form_encoding(form)->traits, state = form;
    target.real_true16 = traits & TRAIT_TRUE16;
    target.wave_size = traits & TRAIT_WAVE64_ONLY ? 64 : target.wave_size;
    for (unsigned attempt = 0; attempt < 20000; attempt++) {
        uint32_t words[MAX_INSTRUCTION_WORDS];
        fill_form(form, &state, words);
        struct instruction found;
        if (isa_decode(index, &target, (const uint8_t *)words, sizeof words, &found) == DECODED_EXACTLY &&
            (found.form == form || found.partner == form))
            return true;
    }
    return false;
}

/* No form is hidden by another, and each has operands that survive decoding and encoding. */
START_TEST(every_form_survives_a_round_trip)
{
    struct arena arena = {0};
    struct buffer lost = {.arena = &arena};
    bool *seen = ARENA_ARRAY(&arena, bool, FORM_COUNT);
    for (const struct processor *processor = processors; processor < processors + PROCESSOR_COUNT;
         processor++) {
        struct target target = {0};
        target_select(&target, processor);
        const struct decode_index *index = decode_index_new(&arena, processor);
        for (unsigned form = 1; form < FORM_COUNT; form++) {
            if (seen[form] || form_encoding(form)->traits & TRAIT_PSEUDO ||
                !target_in(&target, isa_forms[form].instruction_sets))
                continue;
            seen[form] = true;
            if (!comes_back(index, target, form) && lost.size < 1500)
                buffer_printf(&lost, " %s:%s%s", processor->name,
                              dictionary_text(&isa_mnemonics, isa_forms[form].mnemonic),
                              suffix_text(form_encoding(form)->suffix));
        }
    }
    ck_assert_str_eq(buffer_string(&lost), "");
    arena_reset(&arena);
}
END_TEST

START_TEST(random_words_decode_within_bounds)
{
    struct arena arena = {0};
    struct buffer text = {.arena = &arena};
    struct target target = {0};
    target_select(&target, &processors[_i]);
    const struct decode_index *index = decode_index_new(&arena, target.processor);
    uint64_t state = (uint64_t)_i;
    unsigned decoded = 0, oversized = 0;
    for (unsigned i = 0; i < 10000; i++) {
        uint32_t words[MAX_INSTRUCTION_WORDS];
        for (unsigned word = 0; word < COUNT_OF(words); word++)
            words[word] = next_random(&state);
        size_t size = 4 * (1 + i % COUNT_OF(words));
        struct instruction found;
        struct operand operands[MAX_OPERANDS];
        if (!isa_decode(index, &target, (const uint8_t *)words, size, &found))
            continue;
        decoded++;
        oversized += found.size > size || isa_operands(&target, &found, operands) > MAX_OPERANDS;
        text.size = 0;
        isa_print(&target, &found, NULL, &text);
    }
    ck_assert_uint_gt(decoded, 2000);
    ck_assert_uint_eq(oversized, 0);
    arena_reset(&arena);
}
END_TEST

START_TEST(the_quick_readings_agree_with_decoding)
{
    struct arena arena = {0};
    struct target target = {0};
    target_select(&target, &processors[_i]);
    const struct decode_index *index = decode_index_new(&arena, target.processor);
    uint64_t state = (uint64_t)_i;
    unsigned decoded = 0, different = 0;
    for (unsigned form = 1; form < FORM_COUNT; form++) {
        uint32_t words[MAX_INSTRUCTION_WORDS];
        fill_form(form, &state, words);
        struct instruction found = {0}, skimmed = {0};
        const bool is_found = isa_decode(index, &target, (const uint8_t *)words, sizeof words, &found);
        const bool is_skimmed = isa_skim(index, &target, (const uint8_t *)words, sizeof words, &skimmed);
        decoded += is_found;
        different += is_found != is_skimmed || !are_alike(&found, &skimmed) ||
                     (is_found && isa_traits(&found) & ~isa_possible_traits(index, words[0]));
    }
    ck_assert_uint_gt(decoded, 500);
    ck_assert_uint_eq(different, 0);
    arena_reset(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tables");
    TCase *cases = tcase_create("tables");
    tcase_set_timeout(cases, 0);
    tcase_add_test(cases, no_piece_of_a_field_crosses_a_word);
    tcase_add_test(cases, every_access_is_counted);
    tcase_add_test(cases, every_form_survives_a_round_trip);
    tcase_add_loop_test(cases, random_words_decode_within_bounds, 0, PROCESSOR_COUNT);
    tcase_add_loop_test(cases, the_quick_readings_agree_with_decoding, 0, PROCESSOR_COUNT);
    suite_add_tcase(suite, cases);
    return suite;
}
