/* Does an entry point give a stack to the saves that gfxas put in its callees?
 *
 * Needs:   the call graph, with the stack that is added to each routine.
 * Tracks:  each part of the set-up in turn, along the paths that have not yet done it.
 * Reports: the first call on such a path that leads to a save.
 * Limits:  any value will do, and one that a callee leaves behind is not seen. */
#include "isa/effects/abi.h"
#include "passes/edit/demands.h"
#include "passes/flow/code_map.h"
#include "passes/flow/walk.h"

enum part { STACK_POINTER, DESCRIPTOR, WAVE_OFFSET, FLAT_SCRATCH, PART_COUNT };

static const char *const cures[PART_COUNT] = {
    [STACK_POINTER] = "s32 is not set on every path here; point it past the caller's own frame, with "
                      "'s_mov_b32 s32, 0' if there is none",
    [DESCRIPTOR] =
        "s[0:3] do not hold the scratch descriptor here; load it there, or enable the private segment "
        "buffer",
    [WAVE_OFFSET] =
        "the scratch descriptor lacks the wave's offset here; add it with 's_add_u32 s0, s0, OFFSET' "
        "and 's_addc_u32 s1, s1, 0'",
    [FLAT_SCRATCH] = "flat_scratch is not set on every path here; set it to the flat scratch base plus the "
                     "wave's offset",
};

struct arrival {
    uint32_t routine;
    const struct item *call; /* the first on the way from the entry point, or NULL */
};

struct search {
    struct demands *demands;
    struct arena *arena;
    enum part part;
    VEC(struct arrival) waiting;
};

static bool does_part(const struct node *node, const void *part)
{
    const bool sets_pointer = node_writes(node, REG_STACK_POINTER) &&
                              (node->action == DOES_MOVE || !node_reads(node, REG_STACK_POINTER));
    const struct operand *source = node_operand(node, WORD_SSRC0), *second = node_operand(node, WORD_SSRC1);
    switch (*(const enum part *)part) {
    case STACK_POINTER:
        return sets_pointer;
    case DESCRIPTOR:
        return node_writes(node, REG_STACK_DESCRIPTOR + 3);
    case WAVE_OFFSET: /* it may also go into s32 */
        return node_writes(node, REG_STACK_DESCRIPTOR) ||
               (sets_pointer && ((source && source->kind == OPERAND_REGISTER) ||
                                 (second && second->kind == OPERAND_REGISTER)));
    default: /* from gfx10 on it is a hardware register */
        return node_writes(node, REG_FLAT_SCRATCH_LO) || node->action == DOES_SET_HARDWARE_REGISTER;
    }
}

static bool needs_part(const struct demands *demands, uint32_t routine, enum part part)
{
    if (!demands->added_stack_bytes[routine])
        return false;
    if (part == STACK_POINTER)
        return true;
    return !target_has(&demands->graph->routines.at[routine].program->target, FEATURE_ARCHITECTED_SCRATCH) &&
           (part == FLAT_SCRATCH) == (demands->usages[routine].scratch != NULL);
}

static void arrive(struct search *search, uint32_t routine, const struct item *call)
{
    struct demands *demands = search->demands;
    if (!demands->all[routine].stack_bytes || demands->unprepared[routine] >> search->part & 1)
        return;
    demands->unprepared[routine] |= 1U << search->part;
    *VEC_PUSH(demands->graph->arena, &search->waiting) = (struct arrival){routine, call};
}

static void follow_calls(struct search *search, struct arrival arrival)
{
    const struct call_graph *graph = search->demands->graph;
    const struct routine *routine = &graph->routines.at[arrival.routine];
    const struct function function =
        routine->section ? read_routines(routine, routine + 1, search->arena) : (struct function){0};
    const bool *is_passed =
        function.node_count ? find_passed(&function, NULL, does_part, &search->part) : NULL;
    VEC_EACH (call, &routine->calls) {
        const uint32_t node = call->item && is_passed ? node_at(&function, call->item->offset) : NONE;
        if (node == NONE || is_passed[node])
            arrive(search, call->callee, arrival.call || !call->returns ? arrival.call : call->item);
    }
    arena_reset(search->arena);
}

static const char *name_of(const struct routine *routine)
{
    return routine->symbol ? routine->symbol->name->text : "(unnamed)";
}

static location where_of(const struct routine *routine)
{
    return routine->managed ? routine->managed->where : routine->symbol->where;
}

static bool check_part(struct search *search, uint32_t entry)
{
    const struct routine *routines = search->demands->graph->routines.at, *start = &routines[entry];
    arrive(search, entry, NULL);
    while (search->waiting.count) {
        const struct arrival arrival = search->waiting.at[--search->waiting.count];
        if (arrival.routine == entry || !needs_part(search->demands, arrival.routine, search->part)) {
            follow_calls(search, arrival);
            continue;
        }
        const struct item *place = arrival.call ? arrival.call : &start->section->items.at[start->first_item];
        return diag_error(&start->program->job->diags, place->where,
                          "this may lead to '%s', which saves registers on the stack, but %s",
                          name_of(&routines[arrival.routine]), cures[search->part]);
    }
    return true;
}

bool check_stack_setup(struct demands *demands, uint32_t entry, bool has_descriptor)
{
    struct search search = {demands, arena_child(demands->graph->arena), STACK_POINTER, {0}};
    for (; search.part < PART_COUNT; search.part++) {
        if (!(search.part == DESCRIPTOR && has_descriptor) && !check_part(&search, entry))
            return false;
    }
    return true;
}

bool check_stack_is_bounded(const struct demand *demand, const char *entry, location where)
{
    const struct routine *routine = demand->recursive;
    if (!routine)
        return true;
    struct diags *diags = &routine->program->job->diags;
    diag_error(
        diags, where_of(routine),
        "'%s' may be called again before it returns, and saves registers on the stack each time; %sstate how "
        "many of its calls can be open at once with '.set %s" RECURSION_DEPTH_SUFFIX ", N'",
        name_of(routine), routine->symbol ? "" : "give it a label, and ",
        routine->symbol ? name_of(routine) : "NAME");
    diag_note(diags, where, "the stack of '%s' has to hold them", entry);
    return false;
}
