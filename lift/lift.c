/* The steps of lifting, in order. */
#include <stdlib.h>

#include "lift/lifter.h"

static int compare_addresses(const void *left, const void *right)
{
    const struct section *a = (*(struct draft *const *)left)->section;
    const struct section *b = (*(struct draft *const *)right)->section;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->size > b->size) - (a->size < b->size);
}

static void start_draft(struct lifter *lifter, struct section *section)
{
    struct draft *draft = draft_of(lifter, section);
    draft->section = section;
    if (section->bytes)
        draft->claimed = ARENA_ARRAY(lifter->scratch, bool, section->size);
    lift_sort_relocations(lifter, draft);
    if (section->namesake && section->namesake->group == section->group)
        section->unique = section->index + 1;
    if (!lifter->program->linked)
        return;
    /* Merging the contents a second time would move them. */
    section->flags &= ~(uint64_t)(SHF_MERGE | SHF_STRINGS);
    if (section->flags & SHF_ALLOC)
        *VEC_PUSH(lifter->arena, &lifter->loaded) = draft;
}

static void start_drafts(struct lifter *lifter)
{
    lifter->drafts = ARENA_ARRAY(lifter->arena, struct draft, lifter->program->sections.count);
    VEC_EACH (section, &lifter->program->sections)
        start_draft(lifter, *section);
    if (lifter->loaded.count)
        qsort(lifter->loaded.at, lifter->loaded.count, sizeof(struct draft *), compare_addresses);
}

static void for_each_draft(struct lifter *lifter, void (*step)(struct lifter *, struct draft *))
{
    for (uint32_t i = 0; i < lifter->program->sections.count; i++) {
        if (!lifter->drafts[i].dropped)
            step(lifter, &lifter->drafts[i]);
    }
}

/* A section that the assembler would make again has to stay if anything else refers to it. */
static void keep_if_labelled(struct lifter *lifter)
{
    for (uint32_t i = 0; i < lifter->program->sections.count; i++)
        lifter->drafts[i].dropped = lifter->drafts[i].dropped && !lifter->drafts[i].marks.count;
}

static void remove_dropped_sections(struct lifter *lifter)
{
    struct program *program = lifter->program;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < program->sections.count; i++) {
        if (!lifter->drafts[i].dropped) {
            program->sections.at[kept] = lifter->drafts[i].section;
            program->sections.at[kept]->index = kept;
            kept++;
        }
    }
    program->sections.count = kept;
}

static uint64_t code_words(const struct program *program)
{
    uint64_t words = 0;
    VEC_EACH (section, &program->sections)
        words += (*section)->flags & SHF_EXECINSTR ? (*section)->size / DWORD_SIZE : 0;
    return words;
}

bool program_lift(struct program *program, const struct lift_options *options)
{
    struct lifter lifter = {.program = program, .options = options, .arena = &program->job->arena};
    lifter.scratch = arena_child(lifter.arena);
    lifter.table_at.arena = lifter.pc_labels.arena = lifter.scratch;
    lift_start_decoding(&lifter, code_words(program));
    lifter.kernel_waves = ARENA_ARRAY(lifter.arena, uint8_t, program->symbols.count);
    lifter.file_symbol_count = program->symbols.count;
    start_drafts(&lifter);
    lift_notes(&lifter);
    lift_drop_dwarf(&lifter);
    lift_symbols(&lifter);
    for_each_draft(&lifter, lift_kernels);
    for_each_draft(&lifter, lift_code);
    lift_end_decoding(&lifter);
    lift_settle_wave_sizes(&lifter);
    for_each_draft(&lifter, lift_function_sizes);
    for_each_draft(&lifter, lift_addresses);
    lift_uses(&lifter);
    if (options->is_for_editing) {
        for_each_draft(&lifter, lift_check_origins);
        lift_check_lookalikes(&lifter);
        lift_check_escapes(&lifter);
    }
    for_each_draft(&lifter, lift_unwind_table);
    lift_second_entries(&lifter);
    lift_keep_got(&lifter);
    keep_if_labelled(&lifter);
    for_each_draft(&lifter, lift_relocations);
    keep_if_labelled(&lifter);
    if (options->is_for_editing)
        lift_lines(&lifter);
    if (options->is_for_editing && lifter.lost_at)
        for_each_draft(&lifter, lift_pin_section);
    for_each_draft(&lifter, lift_items);
    lift_section_addresses(&lifter);
    remove_dropped_sections(&lifter);
    arena_reset(lifter.scratch);
    program->laid_out = true;
    return !program->too_large;
}
