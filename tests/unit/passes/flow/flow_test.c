/* Liveness, and the hazards that only inserted code has to heed. */
#include "lib/pipeline.h"
#include "passes/flow/liveness.h"
#include "passes/hazards/search.h"
#include "tests/suite.h"

enum { EVERY_NODE = -1 };

/* `cures` is all that the last instruction before `s_endpgm` needs. The wave size is 64. */
static const struct hazard_example {
    const char *processor, *source, *cures;
    int chosen;
} hazard_examples[] = {
    {"gfx900", "v_cmpx_eq_u32 vcc, v0, v1\n global_load_dword v2, v[0:1], off", "s_nop 4;", EVERY_NODE},
    {"gfx900", "v_readlane_b32 s4, v0, 0\n s_nop 1\n global_load_dword v2, v0, s[4:5]", "s_nop 2;",
     EVERY_NODE},
    {"gfx900", "v_readlane_b32 s6, v0, 0\n global_load_dword v2, v0, s[4:5]", "", EVERY_NODE},
    {"gfx900", "v_readlane_b32 s4, v0, 0\n v_writelane_b32 v1, 0, s4", "s_nop 3;", EVERY_NODE},
    {"gfx900", "v_readlane_b32 s4, v0, 0\n v_writelane_b32 v1, s4, 0", "", EVERY_NODE},
    {"gfx900", "v_readlane_b32 vcc_lo, v0, 0\n v_div_fmas_f32 v0, v1, v2, v3", "s_nop 3;", EVERY_NODE},
    {"gfx900", "v_mov_b32 v1, 0\n v_mov_b32_dpp v1, v2 row_shr:1", "s_nop 1;", EVERY_NODE},
    {"gfx900", "v_mov_b32 v1, 0\n v_mov_b32 v2, 0\n v_mov_b32_dpp v1, v2 row_shr:1", "s_nop 0;", 0},
    {"gfx900", "v_mov_b32 v3, 0\n v_mov_b32 v2, 0\n v_mov_b32_dpp v1, v2 row_shr:1", "", 0},
    {"gfx900", "global_store_dwordx3 v[0:1], v[2:4], off\n v_mov_b32 v4, 0", "s_nop 0;", EVERY_NODE},
    {"gfx900", "global_store_dwordx2 v[0:1], v[2:3], off\n v_mov_b32 v3, 0", "", EVERY_NODE},
    {"gfx942", "global_store_dwordx3 v[0:1], v[2:4], off\n v_mov_b32 v4, 0", "s_nop 1;", EVERY_NODE},
    {"gfx90a", "v_mfma_f32_4x4x1f32 v[4:7], v0, v1, 0\n v_mov_b32 v0, v5", "s_nop 7;s_nop 7;s_nop 3;",
     EVERY_NODE},
    {"gfx90a", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[4:7]\n s_nop 15\n v_accvgpr_write_b32 a4, 0",
     "s_nop 3;", EVERY_NODE},
    {"gfx90a", "v_mov_b32 v0, 0\n v_mfma_f32_4x4x1f32 v[4:7], v0, v1, 0", "s_nop 1;", EVERY_NODE},
    {"gfx90a", "v_dot2_f32_f16 v4, v0, v1, v2\n v_mov_b32 v0, v4", "s_nop 2;", EVERY_NODE},
    {"gfx942", "v_cmp_eq_u32 vcc, v0, v1\n v_cndmask_b32 v0, v1, v2, vcc", "s_nop 1;", EVERY_NODE},
    {"gfx942", "v_mov_b32 v0, 0\n v_readlane_b32 s0, v0, 0", "s_nop 0;", EVERY_NODE},
    {"gfx942", "v_rcp_f32 v0, v1\n v_mov_b32 v2, v0", "s_nop 0;", EVERY_NODE},
    {"gfx942", "v_add_f16 v0, v1, v1\n v_mov_b32 v2, v0", "s_nop 0;", EVERY_NODE},
    {"gfx950", "v_mov_b32 v1, 0\n v_permlane16_swap_b32 v0, v1", "s_nop 1;", EVERY_NODE},
    {"gfx950", "v_cmpx_eq_u32 vcc, v0, v1\n v_permlane32_swap_b32 v0, v1", "s_nop 3;", EVERY_NODE},
    {"gfx900", "exp pos0 v0, v0, v0, v0\n .rept 999\n s_nop 0\n .endr\n s_mov_b64 exec, 0",
     "s_waitcnt expcnt(0);", 0},
    {"gfx1010", "global_load_dword v2, v0, s[4:5]\n s_mov_b32 s5, 0", "s_waitcnt_depctr 0xffe3;", EVERY_NODE},
    {"gfx1030", "global_load_dword v2, v0, s[4:5]\n s_mov_b32 s5, 0", "", EVERY_NODE},
    {"gfx1010", "s_load_dword s0, s[4:5], 0\n v_readlane_b32 s4, v0, 0", "s_mov_b32 null, 0;", EVERY_NODE},
    {"gfx1010", "ds_write_b32 v0, v1\n s_branch 0\n global_load_dword v2, v[0:1], off",
     "s_waitcnt_vscnt null, 0x0;", 1},
    {"gfx1010", "global_load_dword v2, v[0:1], off\n s_branch 0\n ds_write_b32 v0, v1",
     "s_waitcnt_vscnt null, 0x0;", 1},
    {"gfx1010", "ds_write_b32 v0, v1\n global_load_dword v2, v[0:1], off\n s_branch 0\n s_nop 0", "",
     EVERY_NODE},
    {"gfx1100", "v_cmpx_eq_u32 v0, v1\n v_permlane64_b32 v0, v3", "v_mov_b32_e32 v3, v3;", EVERY_NODE},
    {"gfx1100", "v_cndmask_b32 v0, 0, 1, s[4:5]\n s_mov_b32 s5, 0", "after s_waitcnt_depctr 0xfffe;",
     EVERY_NODE},
    {"gfx1100", "v_cndmask_b32 v0, v1, v2, vcc\n v_cmp_eq_u32 vcc, v3, v4", "after s_waitcnt_depctr 0xf1fd;",
     EVERY_NODE},
    {"gfx1100", "v_rcp_f32 v0, v1\n .rept 5\n v_nop\n .endr\n v_mov_b32 v2, v0", "s_waitcnt_depctr 0xfff;",
     EVERY_NODE},
    {"gfx1100", "v_rcp_f32 v0, v1\n .rept 6\n v_nop\n .endr\n v_mov_b32 v2, v0", "", EVERY_NODE},
    {"gfx1150", "v_rcp_f32 v0, v1\n v_mov_b32 v2, v0", "", EVERY_NODE},
    {"gfx1100", "v_mov_b32 v2, v0\n lds_param_load v0, attr0.x wait_vdst:15", "s_waitcnt_depctr 0xfff;",
     EVERY_NODE},
    {"gfx1100", "v_mov_b32 v2, v0\n lds_param_load v0, attr0.x wait_vdst:0", "", EVERY_NODE},
    {"gfx1100", "ds_store_b32 v0, v1\n lds_param_load v0, attr0.x", "s_waitcnt_depctr 0xffe3;", EVERY_NODE},
};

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
    *VEC_PUSH(&job.arena, &request.inputs) = (struct file_contents){"example.s", text, strlen(text), 0};
    struct result result = {0};
    ck_assert_int_eq(pipeline_run(&job, &request, &result), OUTCOME_SUCCESS);
    visit_functions(result.programs[0], visit, context);
    arena_reset(&job.arena);
}

struct visit {
    int example, count;
};

static void print_cure(const struct target *target, const struct violation *violation, struct buffer *out)
{
    for (const struct instruction *cure = violation->cure; cure < violation->cure + violation->cure_length;
         cure++) {
        buffer_printf(out, "%s", violation->cure_goes_after ? "after " : "");
        if (isa_opcode(cure) == OP_S_WAITCNT_DEPCTR)
            buffer_printf(out, "%s %#x", isa_name(cure), isa_field(cure, WORD_DEPENDENCIES));
        else
            isa_print(target, cure, NULL, out);
        buffer_printf(out, ";");
    }
}

static void check_cures(struct function *function, void *context)
{
    struct visit *visit = context;
    const struct hazard_example *example = &hazard_examples[visit->example];
    bool *chosen = NULL;
    if (example->chosen != EVERY_NODE) {
        chosen = ARENA_ARRAY(function->arena, bool, function->node_count);
        chosen[example->chosen] = true;
    }
    struct hazard_search *search = hazard_search_new(function, ALL_HAZARDS, chosen);
    struct violation violations[MAX_HAZARDS];
    unsigned count = search ? hazards_at(search, &function->nodes[function->node_count - 2], violations) : 0;
    struct buffer cures = {.arena = function->arena};
    for (unsigned i = 0; i < count; i++)
        print_cure(&function->target, &violations[i], &cures);
    buffer_add(&cures, "", 1);
    ck_assert_str_eq(cures.data, example->cures);
    visit->count++;
}

static void check_liveness(struct function *function, void *context)
{
    struct visit *visit = context;
    const struct register_set *at_entry = liveness_analyse(function).in;
    ck_assert(registers_have(at_entry, liveness_examples[visit->example].live));
    ck_assert(!registers_have(at_entry, liveness_examples[visit->example].dead));
    visit->count++;
}

START_TEST(hazards_get_their_cures)
{
    struct visit visit = {_i, 0};
    visit_source(hazard_examples[_i].processor, hazard_examples[_i].source, "s_endpgm", check_cures, &visit);
    ck_assert_int_eq(visit.count, 1);
}
END_TEST

START_TEST(registers_live_at_entry)
{
    struct visit visit = {_i, 0};
    visit_source("gfx1030", liveness_examples[_i].source, "", check_liveness, &visit);
    ck_assert_int_eq(visit.count, 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("flow");
    TCase *cases = tcase_create("flow");
    tcase_add_loop_test(cases, hazards_get_their_cures, 0, COUNT_OF(hazard_examples));
    tcase_add_loop_test(cases, registers_live_at_entry, 0, COUNT_OF(liveness_examples));
    suite_add_tcase(suite, cases);
    return suite;
}
