/* The instructions without semantics are exactly those that the manual lists. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "isa/decode.h"
#include "sim/step.h"
#include "tests/instructions.h"
#include "tests/suite.h"

struct pattern {
    const char *text;
    bool is_partial, is_used;
};
typedef VEC(struct pattern) pattern_list;

/* The words in backquotes, in the table under the heading. */
static pattern_list read_patterns(struct arena *arena)
{
    FILE *file = fopen(arena_format(arena, "%s/docs/run.md", getenv("SRCDIR")), "r");
    ck_assert_ptr_nonnull(file);
    pattern_list patterns = {0};
    bool is_inside = false;
    for (char line[1024]; fgets(line, sizeof line, file);) {
        if (line[0] == '#')
            is_inside = strstr(line, "Not simulated") != NULL;
        if (!is_inside || line[0] != '|')
            continue;
        const bool is_partial = strstr(line, "with some operands") != NULL;
        char *rest;
        strtok_r(line, "`", &rest);
        for (char *word; (word = strtok_r(NULL, "`", &rest)); strtok_r(NULL, "`", &rest))
            *VEC_PUSH(arena, &patterns) =
                (struct pattern){arena_format(arena, "%s", word), is_partial, false};
    }
    fclose(file);
    return patterns;
}

/* With some operands, since a few of them are not simulated either. */
static bool form_runs(const struct decode_index *index, struct target target, unsigned form)
{
    const uint64_t traits = form_encoding(form)->traits;
    uint64_t state = form;
    target.real_true16 = traits & TRAIT_TRUE16;
    target.wave_size = traits & TRAIT_WAVE64_ONLY ? 64 : target.wave_size;
    for (unsigned attempt = 0, decoded = 0; attempt < 20000 && decoded < 50; attempt++) {
        uint32_t words[MAX_INSTRUCTION_WORDS];
        struct instruction found;
        fill_form(form, &state, words);
        if (!isa_decode(index, &target, (const uint8_t *)words, sizeof words, &found) ||
            (found.form != form && found.partner != form))
            continue;
        if (sim_runs(&target, &found))
            return true;
        decoded++;
    }
    return false;
}

static bool agrees(pattern_list *patterns, const char *name, bool runs)
{
    VEC_EACH (pattern, patterns) {
        if (!fnmatch(pattern->text, name, 0)) {
            pattern->is_used = true;
            return pattern->is_partial || !runs;
        }
    }
    return runs;
}

START_TEST(the_manual_lists_what_is_not_simulated)
{
    struct arena arena = {0};
    struct buffer faults = {.arena = &arena};
    pattern_list patterns = read_patterns(&arena);
    bool *seen = ARENA_ARRAY(&arena, bool, FORM_COUNT);
    for (const struct processor *processor = processors; processor < processors + PROCESSOR_COUNT;
         processor++) {
        struct target target = {0};
        target_select(&target, processor);
        const struct decode_index *index = decode_index_new(&arena, processor);
        for (unsigned form = 1; form < FORM_COUNT; form++) {
            const struct encoding *encoding = form_encoding(form);
            if (seen[form] || encoding->traits & TRAIT_PSEUDO || encoding->format == FORMAT_GDS ||
                !target_in(&target, isa_forms[form].instruction_sets))
                continue;
            seen[form] = true;
            const char *name = arena_format(
                &arena, "%s%s", dictionary_text(&isa_mnemonics, isa_forms[form].mnemonic),
                encoding->traits & (TRAIT_DPP | TRAIT_SDWA) ? suffix_text(encoding->suffix) : "");
            const bool runs = form_runs(index, target, form);
            if (!agrees(&patterns, name, runs))
                buffer_printf(&faults, "%s %s on %s\n", name, runs ? "runs" : "does not run",
                              processor->name);
        }
    }
    VEC_EACH (pattern, &patterns) {
        if (!pattern->is_used)
            buffer_printf(&faults, "nothing is called %s\n", pattern->text);
    }
    fputs(buffer_string(&faults), stderr);
    ck_assert_uint_eq(faults.size, 0);
    arena_reset(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("coverage");
    TCase *cases = tcase_create("coverage");
    tcase_add_test(cases, the_manual_lists_what_is_not_simulated);
    suite_add_tcase(suite, cases);
    return suite;
}
