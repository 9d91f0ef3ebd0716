/* Does a `func` that saves registers store every stack argument that its callees read?
 *
 * The saves go where s32 stood at the call, so an incoming argument that the source meant to pass on in place
 * is no longer there.
 *
 * Needs:   the call graph of code that is already lowered.
 * Tracks:  the first 63 dwords from s32 at entry. One is an argument if it is loaded, and was not stored.
 * Joins:   a pointer leads to what any function reads whose address is taken, unless its caller has moved
 *          s32.
 * Limits:  code in another file, behind a pointer, or with an address on the stack that escapes, may read
 *          whatever the `func` was given (incoming.c). */
#include "passes/flow/code_map.h"
#include "passes/managed/frame/frame.h"

enum { DWORDS = 63 };
#define BELOW (UINT64_C(1) << DWORDS) /* any access to the caller's own frame */

struct survey {
    const struct call_graph *graph;
    struct arena *arena;
    uint64_t *arguments; /* by routine, a bit for each dword */
    bool *is_open;       /* by routine: it may read others too */
    const int64_t *incoming;
};

static uint64_t dwords_between(int64_t start, int64_t end)
{
    uint64_t dwords = 0;
    for (int64_t at = start; at >= 0 && at < end && at / SLOT_BYTES < DWORDS; at += SLOT_BYTES)
        dwords |= UINT64_C(1) << at / SLOT_BYTES;
    return dwords;
}

/* The dwords that the function may store, counted from `base`. */
static uint64_t stored_from(const struct frame *frame, int64_t base)
{
    uint64_t stored = 0;
    VEC_EACH (use, &frame->uses) {
        if (use->kind == STACK_STORE)
            stored |= dwords_between(use->start - base, use->end - base);
    }
    return stored;
}

/* Only in the first block is the order of loads and stores plain. */
static uint64_t loaded_arguments(const struct frame *frame, bool is_complete)
{
    uint64_t loaded = 0, first = 0, stored = 0;
    VEC_EACH (use, &frame->uses) {
        if (use->kind == STACK_ESCAPE)
            return first;
        if (use->start < 0)
            first |= BELOW;
        if (use->kind == STACK_STORE)
            stored |= dwords_between(use->start, use->end);
        if (use->kind == STACK_LOAD)
            loaded |= dwords_between(use->start, use->start + 1);
        if (use->node->block == frame->function->nodes[0].block)
            first |= loaded & ~stored;
    }
    return is_complete ? first | (loaded & ~stored) : first;
}

/* Where s32 stands at a call. A jump leaves it as at entry. */
static int64_t level_at(const struct frame *frame, const struct call *call)
{
    VEC_EACH (use, &frame->uses) {
        if (use->kind == STACK_CALL && use->node->item == call->item)
            return use->start;
    }
    return call->returns ? -1 : 0;
}

static uint64_t seen_from_entry(uint64_t dwords, int64_t level)
{
    if (!level)
        return dwords;
    return level / SLOT_BYTES < DWORDS ? dwords << level / SLOT_BYTES & ~BELOW : 0;
}

#define CURE "move s32 past the incoming arguments"

/* Where s32 stood in the source, or lower. */
static int64_t source_level(const struct survey *survey, uint32_t index, int64_t level)
{
    return level - added_stack(survey->graph, &survey->graph->routines.at[index]);
}

static void follow_call(const struct survey *survey, const struct frame *frame, uint32_t index,
                        const struct call *call)
{
    const struct routine *routines = survey->graph->routines.at, *callee = &routines[call->callee];
    const bool is_pointer = call->callee == survey->graph->anywhere;
    const int64_t level = survey->arguments[call->callee] ? level_at(frame, call) : -1;
    const uint64_t missing = level < 0 ? 0 : survey->arguments[call->callee] & ~stored_from(frame, level);
    const char *name = is_pointer       ? "a function that this pointer may lead to"
                       : callee->symbol ? arena_format(survey->arena, "'%s'", callee->symbol->name->text)
                                        : "the callee";
    struct diags *diags = &frame->function->program->job->diags;
    if (!missing || (is_pointer && !(missing & BELOW) && source_level(survey, index, level) > 0))
        return;
    if (!call->returns || !added_stack(survey->graph, &routines[index]))
        survey->arguments[index] |= seen_from_entry(missing, level);
    else if (missing & BELOW)
        diag_error(
            diags, call->item->where,
            "%s reaches below s32, where the caller's saved registers now lie; pass it an address instead",
            name);
    else
        diag_error(
            diags, call->item->where,
            "%s reads a stack argument at offset %d, which the caller's saved registers displace; " CURE
            "%s, load it from a copy of the old s32, and store it at the new one",
            name, __builtin_ctzll(missing) * SLOT_BYTES, is_pointer ? " (by 16 if there are none)" : "");
}

/* The callee may read any stack argument. */
static void follow_open_call(const struct survey *survey, const struct frame *frame, uint32_t index,
                             const struct call *call)
{
    const int64_t level = level_at(frame, call);
    if (!call->returns || !added_stack(survey->graph, &survey->graph->routines.at[index])) {
        survey->is_open[index] |= level == 0;
        return;
    }
    const int64_t left = level < 0 ? 0 : survey->incoming[index] - source_level(survey, index, level);
    if (left > 0 &&
        (left > (int64_t)DWORDS * SLOT_BYTES || dwords_between(0, left) & ~stored_from(frame, level)))
        diag_error(&frame->function->program->job->diags, call->item->where,
                   "this call may pass on stack arguments, which the caller's saved registers displace; " CURE
                   " (%lld bytes for each lane), and store any that the callee needs at the new s32",
                   (long long)survey->incoming[index]);
}

const struct routine *end_of_code(const struct call_graph *graph, const struct routine *first)
{
    return first->managed ? first + 1 : end_of_function(graph, first);
}

bool read_with_graph(const struct routine *first, const struct routine *end, struct arena *arena,
                     struct function *function)
{
    *function = read_routines(first, end, arena);
    if (!function->node_count || !function->nodes[0].code)
        return false;
    function->target.wave_size = function->nodes[0].code->wave_size;
    build_graph(function);
    return true;
}

const struct node *reached_node(const struct function *function, const struct call *call)
{
    const uint32_t index = call->item ? node_at(function, call->item->offset) : NONE;
    return index != NONE && function->nodes[index].block != NONE ? &function->nodes[index] : NULL;
}

static void follow_calls(const struct survey *survey, const struct frame *frame, uint32_t index,
                         const struct routine *end)
{
    const struct diags *diags = &frame->function->program->job->diags;
    for (const struct routine *routine = &survey->graph->routines.at[index]; routine < end; routine++) {
        VEC_EACH (call, &routine->calls) {
            const uint32_t errors = diags->errors;
            if (!reached_node(frame->function, call))
                continue;
            follow_call(survey, frame, index, call);
            if (survey->is_open[call->callee] && diags->errors == errors)
                follow_open_call(survey, frame, index, call);
        }
    }
    EACH_NODE_OF (node, frame->function) {
        struct symbol *callee = node_callee(frame->function, node);
        if (callee && node->block != NONE && linked_symbol(survey->graph, callee)->kind == SYMBOL_UNDEFINED)
            follow_open_call(survey, frame, index,
                             &(struct call){index, NONE, node->item, .returns = node->traits & TRAIT_CALL});
    }
}

static void survey_function(const struct survey *survey, uint32_t index)
{
    const struct routine *first = &survey->graph->routines.at[index],
                         *end = end_of_code(survey->graph, first);
    struct function function;
    if (!read_with_graph(first, end, survey->arena, &function))
        return;
    struct frame frame = {.function = &function, .diags = &(struct diags){.arena = survey->arena}};
    const bool is_complete = find_stack_uses(&frame);
    survey->arguments[index] = loaded_arguments(&frame, is_complete);
    survey->is_open[index] = !is_complete;
    VEC_EACH (use, &frame.uses)
        survey->is_open[index] |= use->kind == STACK_ESCAPE;
    if (is_complete)
        follow_calls(survey, &frame, index, end);
}

bool saves_and_calls(const struct call_graph *graph, const struct routine *routine)
{
    return (routine->calls.count || routine->calls_undefined) && added_stack(graph, routine);
}

/* The functions that save registers and call, and all that they lead to. */
static const bool *find_concerned(const struct call_graph *graph)
{
    bool *is_concerned = ARENA_ARRAY(graph->arena, bool, graph->routines.count);
    for (uint32_t i = 0; i < graph->routines.count; i++)
        is_concerned[i] = saves_and_calls(graph, &graph->routines.at[i]);
    call_graph_mark_callees(graph, PERHAPS, is_concerned);
    return is_concerned;
}

/* A call through a pointer may lead back to its function, so a second round follows if there is one. */
void check_stack_arguments(struct program *const *programs, size_t count, struct arena *arena)
{
    const struct call_graph *graph = call_graph_new(programs, count, arena);
    struct survey survey = {graph, arena_child(arena), ARENA_ARRAY(arena, uint64_t, graph->routines.count),
                            ARENA_ARRAY(arena, bool, graph->routines.count), NULL};
    survey.incoming = find_incoming_bytes(graph, survey.arena);
    survey.is_open[graph->anywhere] = true;
    const bool *is_concerned = find_concerned(graph);
    for (unsigned round = 0; round < 2; round++) {
        for (const uint32_t *next = graph->order; next < graph->order + graph->routines.count; next++) {
            const struct routine *routine = &graph->routines.at[*next];
            if (is_concerned[*next] && routine->section)
                survey_function(&survey, *next);
            arena_reset(survey.arena);
        }
        VEC_EACH (call, &graph->routines.at[graph->anywhere].calls) {
            if (graph->routines.at[call->callee].address_is_taken)
                survey.arguments[graph->anywhere] |= survey.arguments[call->callee];
        }
        if (programs[0]->job->diags.errors || !is_concerned[graph->anywhere])
            break;
    }
}
