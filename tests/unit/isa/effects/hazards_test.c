/* The hazard table against the limits of its search, and each MFMA against the table. */
#include "isa/effects/hazards.h"
#include "tests/suite.h"

static struct target target_for(int processor)
{
    struct target target = {0};
    target_select(&target, &processors[processor]);
    target.wave_size = 64;
    return target;
}

START_TEST(rows_fit_a_set)
{
    const struct target target = target_for(_i);
    unsigned for_lint = 0, for_insertion = 0;
    for (const struct hazard *hazard = isa_hazards; hazard < isa_hazards + isa_hazard_count; hazard++) {
        if (!hazard_applies(hazard, &target))
            continue;
        for_lint += hazard->scope == FOR_ALL || hazard->scope == FOR_LINT;
        for_insertion += hazard->scope != FOR_LINT;
    }
    ck_assert_uint_lt(for_lint, MAX_TARGET_HAZARDS);
    ck_assert_uint_lt(for_insertion, MAX_TARGET_HAZARDS);
}
END_TEST

START_TEST(row_is_whole)
{
    const struct hazard *hazard = &isa_hazards[_i];
    const unsigned wait_states = hazard_wait_states(hazard, NULL);
    ck_assert_ptr_nonnull(hazard->danger);
    ck_assert_uint_le(wait_states, MAX_WAIT_STATES);
    ck_assert_uint_le(hazard->valus, MAX_VALUS);
    ck_assert_int_eq(hazard->cure == CURE_NONE, hazard->advice != NULL);
    if (hazard->shape == HAZARD_REPLAYED || !hazard->first.roles[0])
        return;
    ck_assert_int_eq(!hazard->first.pick, !hazard->then.pick);
    ck_assert_int_eq(hazard->cure == CURE_NOPS, wait_states > 0);
    ck_assert(wait_states || hazard->valus || hazard->ended_by[0]);
    if (hazard->scope == FOR_ALL || hazard->scope == FOR_LINT)
        ck_assert(hazard->first.pick || hazard->first_does);
}
END_TEST

START_TEST(each_product_has_its_passes)
{
    const struct target target = target_for(_i);
    for (unsigned form = 1; form < FORM_COUNT && target_has(&target, FEATURE_AGPRS); form++) {
        const struct instruction instruction = {.form = (uint16_t)form};
        if (!target_in(&target, isa_forms[form].instruction_sets) ||
            !(isa_traits(&instruction) & TRAIT_MATRIX) || !encoding_slot(form_encoding(form), WORD_VDST))
            continue;
        const struct roles roles = isa_roles(&target, (struct allocation){0}, &instruction, NULL, 0);
        ck_assert_msg(has_role(&roles, ROLE_MFMA) && __builtin_popcount(isa_passes(&instruction)) == 1, "%s",
                      isa_name(&instruction));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hazards");
    TCase *cases = tcase_create("hazards");
    tcase_add_loop_test(cases, rows_fit_a_set, 0, PROCESSOR_COUNT);
    tcase_add_loop_test(cases, row_is_whole, 0, (int)isa_hazard_count);
    tcase_add_loop_test(cases, each_product_has_its_passes, 0, PROCESSOR_COUNT);
    suite_add_tcase(suite, cases);
    return suite;
}
