/* Is a `func` that saves registers entered only at its start? Any other way in would miss the saves, and the
 * restores would then spoil the caller's registers.
 *
 * Limits:  an address in data is taken for one of the function's own jump table. */
#include "passes/flow/data.h"
#include "passes/managed/frame/frame.h"

struct entries {
    struct diags *diags;
    const struct managed **holders; /* by symbol: the saving `func` that it is a label in */
    const struct managed *current;
};

#define SKIPS_SAVES "'%s' lies past the saves that gfxas puts at this func's start"

static void note_labels(struct entries *entries, const struct managed *managed)
{
    for (const struct item *item = item_of_label(managed->begin) + 1;
         item->kind != ITEM_LABEL || item->label != managed->end; item++) {
        const struct symbol *label = item->kind == ITEM_LABEL ? item->label : NULL;
        if (!label || !label->name || label->value == managed->end->value)
            continue;
        entries->holders[label->index] = managed;
        if (label->binding != STB_LOCAL)
            diag_error(entries->diags, item->where,
                       SKIPS_SAVES ", so other files must not call it; make it local, or a func of its own",
                       label->name->text);
    }
}

static void check_address(void *context, const struct item *item, struct symbol *symbol)
{
    const struct entries *entries = context;
    const struct managed *holder = entries->holders[symbol->index];
    if (holder && holder != entries->current)
        diag_error(entries->diags, item->where,
                   SKIPS_SAVES
                   "; enter by a label above .exec_begin, and make any other entry a func of its own",
                   symbol->name->text);
}

static void check_section(struct entries *entries, struct program *program, const struct section *section,
                          const struct managed *const *starts)
{
    VEC_EACH (item, &section->items) {
        if (item->kind == ITEM_LABEL && starts[item->label->index])
            entries->current = starts[item->label->index];
        else if (item->kind == ITEM_LABEL && entries->current && item->label == entries->current->end)
            entries->current = NULL;
        else if (item->kind == ITEM_INSTRUCTION && item->expr)
            each_address_in(program, item, check_address, entries);
    }
}

void check_entries(struct program *program, struct arena *arena)
{
    struct entries entries = {&program->job->diags,
                              ARENA_ARRAY(arena, const struct managed *, program->symbols.count), NULL};
    const struct managed **starts = ARENA_ARRAY(arena, const struct managed *, program->symbols.count);
    VEC_EACH (managed, &program->managed) {
        starts[(*managed)->begin->index] = *managed;
        if ((*managed)->added_stack_bytes)
            note_labels(&entries, *managed);
    }
    VEC_EACH (section, &program->sections)
        check_section(&entries, program, *section, starts);
}
