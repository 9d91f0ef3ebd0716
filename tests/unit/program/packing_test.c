/* Unpacking gives each line the item that it would have had. */
#include "parser/parse.h"
#include "program/layout.h"
#include "program/packing.h"
#include "tests/instructions.h"
#include "tests/suite.h"

static const char *const lines[] = {
    "v_add_f32 v200, s7, v3",
    "v_fma_f32 v1, 0x12345, v2, vcc_lo",
    "v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v3, v2, v4",
    "image_sample v[0:3], [v4, v9], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D",
    "s_mov_b32 s0, later",
    "s_branch 0",
    "1:",
    ".long 0xbf800000",
    ".quad 1, 2",
    ".short 1\n.short 2",
    ".p2align 4",
    ".section .text.other",
    ".rodata\n.long 7\n.text",
    ".subsection 1\ns_nop 1\n.subsection 0",
};

/* Each line after each, and then enough to fill several pools. */
static struct program *parse_lines(struct job *job, bool packs)
{
    struct buffer text = {.arena = &job->arena};
    for (size_t pair = 0; pair < COUNT_OF(lines) * COUNT_OF(lines); pair++)
        buffer_printf(&text, "%s\n%s\n", lines[pair / COUNT_OF(lines)], lines[pair % COUNT_OF(lines)]);
    buffer_printf(&text, ".text\n.rept 1000\n%s\n%s\n.long 5\n.endr\n", lines[0], lines[1]);
    struct target target = {.os = OS_AMDHSA};
    target_select(&target, processor_named("gfx1100", strlen("gfx1100")));
    struct program *program = program_new(job, "k.s", &target);
    program->packs_code = packs;
    parse_source(program, &(struct file_contents){.path = "k.s", .data = text.data, .size = text.size},
                 &(struct parse_options){0});
    ck_assert_uint_eq(job->diags.errors, 0);
    return program;
}

static bool is_same(const struct item *a, const struct item *b)
{
    if (a->kind != b->kind || a->where != b->where || a->offset != b->offset || item_end(a) != item_end(b))
        return false;
    if (a->kind == ITEM_BYTES)
        return !b->bytes.is_packed && memcmp(a->bytes.data, b->bytes.data, a->bytes.size) == 0;
    return a->kind != ITEM_INSTRUCTION || are_alike(&a->instruction, &b->instruction);
}

START_TEST(unpacking_restores_every_item)
{
    struct job plain_job, packed_job;
    job_init(&plain_job);
    job_init(&packed_job);
    const struct program *plain = parse_lines(&plain_job, false);
    struct program *packed = parse_lines(&packed_job, true);
    ck_assert_uint_lt(packed->sections.at[0]->items.count, plain->sections.at[0]->items.count / 5);
    ck_assert_uint_eq(packed->item_count, plain->item_count);
    program_unpack(packed);
    VEC_EACH (each, &plain->sections) {
        const struct section *expected = *each, *actual = packed->sections.at[expected->index];
        ck_assert_uint_eq(actual->items.count, expected->items.count);
        for (uint32_t i = 0; i < expected->items.count; i++)
            ck_assert_msg(is_same(&expected->items.at[i], &actual->items.at[i]), "item %u differs", i);
    }
    arena_reset(&plain_job.arena);
    arena_reset(&packed_job.arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("packing");
    TCase *test = tcase_create("packing");
    tcase_add_test(test, unpacking_restores_every_item);
    suite_add_tcase(suite, test);
    return suite;
}
