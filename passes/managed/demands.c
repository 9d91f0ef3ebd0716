/* What does each function need, for the managed code in it and in all that it calls?
 *
 * Needs:   the functions of the program, with their callees.
 * Joins:   register counts by their maximum; stack along the deepest chain of calls. No chain counts more
 *          than all the added frames together, so recursion settles.
 * Limits:  a call to an unknown place may lead to any managed `func`. Other files are out of sight. */
#include "passes/managed/demands.h"

#include <stdlib.h>

#include "base/bisect.h"
#include "passes/managed/managed.h"

typedef uint64_t address; /* from code_address */

#define UNKNOWN_ADDRESS UINT64_MAX

struct routine {
    address start;
    struct demand demand;
    uint32_t own_stack_bytes;
    VEC(struct routine *) callers;
    bool is_waiting;
};

struct call {
    address from, to;
};

struct demands {
    struct arena *arena;
    VEC(struct routine) routines; /* by address; the last stands for the unknown place */
    VEC(struct call) calls;
    uint32_t all_stack_bytes;
};

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static int compare_routines(const void *left, const void *right)
{
    const struct routine *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* The last that starts at or before the address, in its section; else NULL. */
static struct routine *routine_at(const struct demands *demands, address place)
{
    uint32_t low = 0;
    BISECT(low, demands->routines.count, i, demands->routines.at[i].start <= place);
    struct routine *routine = low ? &demands->routines.at[low - 1] : NULL;
    return routine && routine->start >> 32 == place >> 32 ? routine : NULL;
}

static void note_call(struct demands *demands, const struct function *function, const struct node *call)
{
    address to = UNKNOWN_ADDRESS;
    if (call->target != NONE)
        to = code_address(function->section, function->nodes[call->target].offset);
    else if (call->callee && call->callee->kind == SYMBOL_LABEL)
        to = code_address(call->callee->section, call->callee->value);
    else if (call->callee && call->callee->kind == SYMBOL_UNDEFINED)
        return;
    *VEC_PUSH(demands->arena, &demands->calls) =
        (struct call){code_address(function->section, function->nodes[function->entry].offset), to};
}

static void note_function(struct function *function, void *context)
{
    struct demands *demands = context;
    *VEC_PUSH(demands->arena, &demands->routines) =
        (struct routine){.start = code_address(function->section, function->nodes[function->entry].offset)};
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            bool is_last = node_index(function, node) == block->end - 1;
            if (node->traits & TRAIT_CALL || (is_last && block->exit == EXIT_TAIL_CALL))
                note_call(demands, function, node);
        }
    }
}

static void count_registers(struct demand *demand, const struct node *node)
{
    EACH_OPERAND (operand, node) {
        if (operand->kind != OPERAND_REGISTER)
            continue;
        unsigned end = operand->reg.first + operand->reg.count;
        if (register_file(operand->reg.first) == FILE_VGPR)
            demand->vgprs = larger(demand->vgprs, end - REG_V0);
        else if (register_file(operand->reg.first) == FILE_SGPR)
            demand->sgprs = larger(demand->sgprs, end - REG_S0);
        demand->vcc |= covers(operand, REG_VCC_LO) || covers(operand, REG_VCC_HI);
    }
}

static void note_managed(struct function *function, struct managed *managed, void *context)
{
    struct demands *demands = context;
    address start = code_address(managed->section, managed->begin->value);
    struct routine *routine = routine_at(demands, start);
    if (!routine)
        return;
    for (uint32_t index = 0; index < function->node_count; index++)
        count_registers(&routine->demand, &function->nodes[index]);
    /* Indexing may reach the parts of a name that no instruction spells out. */
    VEC_EACH (named, &managed->wwm_vgprs)
        routine->demand.vgprs = larger(routine->demand.vgprs, named->first + named->count - REG_V0);
    routine->demand.is_managed = true;
    routine->demand.stack_bytes = routine->own_stack_bytes += managed->added_stack_bytes;
    demands->all_stack_bytes += managed->added_stack_bytes;
    if (managed->stage == STAGE_FUNC)
        *VEC_PUSH(demands->arena, &demands->calls) = (struct call){UNKNOWN_ADDRESS, start};
}

/* Returns whether the caller's demand grew. */
static bool pass_up(const struct demands *demands, const struct demand *callee, struct routine *caller)
{
    struct demand old = caller->demand, *now = &caller->demand;
    uint32_t stack = caller->own_stack_bytes + callee->stack_bytes;
    now->stack_bytes =
        larger(old.stack_bytes, stack < demands->all_stack_bytes ? stack : demands->all_stack_bytes);
    now->vgprs = larger(old.vgprs, callee->vgprs);
    now->sgprs = larger(old.sgprs, callee->sgprs);
    now->vcc |= callee->vcc;
    now->is_managed |= callee->is_managed;
    return now->stack_bytes != old.stack_bytes || now->vgprs != old.vgprs || now->sgprs != old.sgprs ||
           now->vcc != old.vcc || now->is_managed != old.is_managed;
}

static void propagate(struct demands *demands)
{
    VEC_EACH (call, &demands->calls) {
        struct routine *callee = routine_at(demands, call->to);
        if (callee)
            *VEC_PUSH(demands->arena, &callee->callers) = routine_at(demands, call->from);
    }
    VEC(struct routine *) waiting = {0};
    VEC_EACH (routine, &demands->routines) {
        routine->is_waiting = true;
        *VEC_PUSH(demands->arena, &waiting) = routine;
    }
    while (waiting.count) {
        struct routine *callee = waiting.at[--waiting.count];
        callee->is_waiting = false;
        VEC_EACH (caller, &callee->callers) {
            if (pass_up(demands, &callee->demand, *caller) && !(*caller)->is_waiting) {
                (*caller)->is_waiting = true;
                *VEC_PUSH(demands->arena, &waiting) = *caller;
            }
        }
    }
}

struct demands *find_demands(struct program *program, struct arena *arena)
{
    struct demands *demands = ARENA_NEW(arena, struct demands);
    demands->arena = arena;
    visit_functions(program, note_function, demands);
    *VEC_PUSH(arena, &demands->routines) = (struct routine){.start = UNKNOWN_ADDRESS};
    qsort(demands->routines.at, demands->routines.count, sizeof *demands->routines.at, compare_routines);
    visit_managed(program, note_managed, demands);
    propagate(demands);
    return demands;
}

struct demand demand_of(const struct demands *demands, const struct symbol *entry)
{
    const struct routine *routine = entry && entry->kind == SYMBOL_LABEL
                                        ? routine_at(demands, code_address(entry->section, entry->value))
                                        : NULL;
    return routine ? routine->demand : (struct demand){0};
}
