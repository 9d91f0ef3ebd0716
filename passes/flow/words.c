#include "passes/flow/words.h"

#include "passes/flow/data.h"
#include "program/layout.h"

enum word_state { UNREAD, STARTS_INSTRUCTION, IN_INSTRUCTION };

struct word_entry {
    uint32_t routine, offset;
};

static uint8_t *state_at(const struct routine *routine, uint32_t offset)
{
    return &routine->words->states[(offset - routine->start) / NOP_SIZE];
}

void enter_words(struct call_graph *graph, uint32_t routine, uint32_t offset)
{
    if (routine != NONE && graph->routines.at[routine].words)
        *VEC_PUSH(graph->arena, &graph->word_entries) = (struct word_entry){routine, offset};
}

static void start_routine(struct call_graph *graph, uint32_t index)
{
    struct routine *routine = &graph->routines.at[index];
    const struct item *items = routine->section->items.at, *end = items + routine->end_item;
    routine->words = ARENA_NEW(graph->arena, struct words);
    routine->words->states =
        ARENA_ARRAY(graph->arena, uint8_t, (item_end(end - 1) - routine->start) / NOP_SIZE + 1);
    routine->words->wave_size = routine->program->target.wave_size;
    bool is_code = routine->starts_function;
    for (const struct item *item = items + routine->first_item; item < end; item++) {
        if (item->kind == ITEM_INSTRUCTION) {
            routine->words->wave_size = item->instruction.wave_size;
            is_code = item_runs_on(item);
        } else if (item->kind == ITEM_LABEL) {
            is_code |= routine->managed && item->label->used;
        } else if (is_code && item_has_words(item)) {
            enter_words(graph, index, item->offset);
            is_code = false;
        }
    }
}

void start_words(struct call_graph *graph)
{
    for (uint32_t index = 0; index < graph->anywhere; index++) {
        if (graph->routines.at[index].has_data)
            start_routine(graph, index);
    }
}

static void follow(struct call_graph *graph, struct word_entry entry, word_visitor *visit)
{
    struct routine *routine = &graph->routines.at[entry.routine];
    const struct item *item = first_item_from(routine->section, entry.offset + 1) - 1,
                      *end = routine->section->items.at + routine->end_item;
    struct target target = routine->program->target;
    target.wave_size = routine->words->wave_size;
    uint32_t at = entry.offset;
    while (item < end && item->kind != ITEM_INSTRUCTION) {
        if (at >= item_end(item) || !item_has_words(item)) {
            at = at > item_end(item) ? at : item_end(item);
            item++;
            continue;
        }
        struct item decoded = {.offset = at, .kind = ITEM_INSTRUCTION};
        if (*state_at(routine, at) == STARTS_INSTRUCTION)
            return;
        if (!skim_data(routine->map, routine->section, &target, item, at, &decoded.instruction)) {
            routine->words->usage.undecoded = item;
            return;
        }
        *state_at(routine, at) = STARTS_INSTRUCTION;
        while ((at += NOP_SIZE) < item_end(&decoded) && at < item_end(end - 1)) {
            if (*state_at(routine, at) == UNREAD)
                *state_at(routine, at) = IN_INSTRUCTION;
        }
        at = item_end(&decoded);
        usage_add_decoded(&routine->words->usage, &target, &decoded.instruction, item);
        visit(graph, entry.routine, item, &decoded);
        if (!item_runs_on(&decoded))
            return;
    }
    /* The last instruction may end inside the next routine. */
    if (item >= end) {
        routine->reaches_end = true;
        enter_words(graph, routine[1].section == routine->section ? entry.routine + 1 : NONE, at);
    }
}

void follow_words(struct call_graph *graph, word_visitor *visit)
{
    while (graph->word_entries.count)
        follow(graph, graph->word_entries.at[--graph->word_entries.count], visit);
}

bool decode_entered(const struct routine *routine, const struct item *data, uint32_t at, struct item *decoded)
{
    struct target target = routine->program->target;
    target.wave_size = routine->words->wave_size;
    *decoded = (struct item){.kind = ITEM_INSTRUCTION, .where = data->where, .offset = at};
    return *state_at(routine, at) == STARTS_INSTRUCTION &&
           skim_data(routine->map, routine->section, &target, data, at, &decoded->instruction);
}

const struct item *first_unentered_data(const struct call_graph *graph)
{
    VEC_EACH (routine, &graph->routines) {
        for (uint32_t index = routine->first_item; routine->words && index < routine->end_item; index++) {
            const struct item *item = &routine->section->items.at[index];
            for (uint32_t at = item->offset; item_is_data(item) && at < item_end(item); at += NOP_SIZE) {
                if (*state_at(routine, at) == UNREAD)
                    return item;
            }
        }
    }
    return NULL;
}
