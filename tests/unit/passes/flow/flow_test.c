/* Which registers are live at a function's entry, and at its later blocks. */
#include "lib/pipeline.h"
#include "passes/flow/liveness.h"
#include "tests/suite.h"

static const struct liveness_example {
    const char *source;
    unsigned live, dead; /* at entry */
} liveness_examples[] = {
    {"s_mov_b32 s4, 0\n s_cmp_eq_u64 s[4:5], 0\n s_endpgm", 5, 4},
    {"v_mov_b32 v0, 0\n v_mov_b32 v1, v0\n s_endpgm", REG_V0, REG_V0 + 1},
    {"s_cselect_b64 vcc, -1, 0\n s_cbranch_vccz 0\n s_endpgm", REG_SCC, REG_VCC_LO},
    {"s_branch 1f\n 0: s_mov_b32 s1, s2\n 1: s_mov_b32 s3, 0\n s_cbranch_scc0 0b\n s_mov_b32 s1, s3\n "
     "s_endpgm",
     2, 3},
    {"0: s_mov_b32 s1, s2\n s_cbranch_vccz 1f\n s_nop 0\n 1: s_cbranch_scc0 0b\n s_endpgm", 2, 1},
    {"s_swappc_b64 s[30:31], s[4:5]\n s_add_u32 s0, s40, s48\n s_endpgm", 40, 41},
    {"s_swappc_b64 s[30:31], s[4:5]\n s_endpgm", REG_V0 + 30, 30},
    {"s_setpc_b64 s[30:31]", 34, 4},
    {"s_setpc_b64 s[4:5]", 16, 40},
    {"s_mov_b32 s4, 0", 40, 4},
};

static void visit_source(const char *processor, const char *source, const char *ending,
                         void (*visit)(struct function *function, void *context), void *context)
{
    struct job job;
    job_init(&job);
    const char *text = arena_format(&job.arena, "%s\n%s\n", source, ending);
    struct request request = {.output = OUTPUT_RELOCATABLE,
                              .target = {.processor = processor, .features = "+wavefrontsize64"}};
    *VEC_PUSH(&job.arena, &request.inputs) = (struct file_contents){"example.s", text, .size = strlen(text)};
    struct result result = {0};
    ck_assert_int_eq(pipeline_run(&job, &request, &result), OUTCOME_SUCCESS);
    visit_functions(result.programs[0], visit, context);
    arena_reset(&job.arena);
}

struct visit {
    int example, count;
};

static void check_liveness(struct function *function, void *context)
{
    struct visit *visit = context;
    const struct register_set *at_entry = liveness_analyse(function).in;
    ck_assert(registers_have(at_entry, liveness_examples[visit->example].live));
    ck_assert(!registers_have(at_entry, liveness_examples[visit->example].dead));
    visit->count++;
}

START_TEST(registers_live_at_entry)
{
    struct visit visit = {_i, 0};
    visit_source("gfx1030", liveness_examples[_i].source, "", check_liveness, &visit);
    ck_assert_int_eq(visit.count, 1);
}
END_TEST

static void check_later_blocks(struct function *function, void *context)
{
    ++*(int *)context;
    const struct liveness whole = liveness_analyse(function);
    for (uint32_t first = 1; first < function->blocks.count; first++)
        ck_assert_mem_eq(liveness_from(function, first).in + first, whole.in + first,
                         (function->blocks.count - first) * sizeof *whole.in);
}

START_TEST(leaving_out_earlier_blocks_changes_nothing)
{
    int count = 0;
    visit_source("gfx1030", liveness_examples[_i].source, "", check_later_blocks, &count);
    ck_assert_int_eq(count, 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("flow");
    TCase *cases = tcase_create("flow");
    tcase_add_loop_test(cases, registers_live_at_entry, 0, COUNT_OF(liveness_examples));
    tcase_add_loop_test(cases, leaving_out_earlier_blocks_changes_nothing, 0, COUNT_OF(liveness_examples));
    suite_add_tcase(suite, cases);
    return suite;
}
