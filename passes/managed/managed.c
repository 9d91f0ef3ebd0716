/* The passes, in order. Those in the table plan one function at a time; the rest work on the
 * edited program. */
#include "passes/managed/managed.h"

#include "passes/edit/anchors.h"
#include "passes/edit/computed_jumps.h"
#include "passes/edit/editable.h"
#include "passes/edit/preload.h"
#include "passes/edit/repair.h"
#include "passes/edit/sizes.h"
#include "passes/edit/words.h"
#include "passes/managed/frame/frame.h"
#include "passes/managed/plan.h"
#include "passes/managed/wwm_vgprs.h"
#include "program/layout.h"

static const struct {
    const char *name;
    void (*run)(struct plan *plan);
} planning_passes[] = {
    {"structure", find_structure}, {"occupancy", find_busy_sgprs},  {"marking", mark_needs},
    {"control", lower_control},    {"modes", switch_modes},         {"discards", lower_discards},
    {"copies", lower_copies},      {"registers", assign_registers},
};

static bool repair_managed(struct program *program)
{
    return repair_priority(program) && repair_code(program) && check_jump_targets(program);
}

static const struct {
    const char *name;
    bool (*run)(struct program *program);
} editing_passes[] = {{"frame", save_callers_state}, {"repair", repair_managed}};

const char *managed_pass_name(unsigned index)
{
    if (index < COUNT_OF(planning_passes))
        return planning_passes[index].name;
    index -= COUNT_OF(planning_passes);
    return index < COUNT_OF(editing_passes) ? editing_passes[index].name : NULL;
}

struct lowering {
    struct edits edits;
    const char *dump_after;
    struct buffer *dump;
};

static bool dumps_after(const struct lowering *lowering, const char *pass)
{
    return lowering->dump_after && strcmp(lowering->dump_after, pass) == 0;
}

static struct plan new_plan(struct function *function, struct managed *managed)
{
    return (struct plan){.function = function,
                         .managed = managed,
                         .sites = ARENA_ARRAY(function->arena, struct site, function->node_count),
                         .rewrites = ARENA_ARRAY(function->arena, struct rewrite, function->node_count)};
}

static void plan_function(struct function *function, struct editable *editable, void *context)
{
    struct lowering *lowering = context;
    const struct diags *diags = &function->program->job->diags;
    const uint32_t earlier_errors = diags->errors;
    struct plan plan = new_plan(function, editable->managed);
    for (unsigned i = 0; i < COUNT_OF(planning_passes); i++) {
        planning_passes[i].run(&plan);
        if (diags->errors != earlier_errors)
            return;
        if (dumps_after(lowering, planning_passes[i].name))
            print_plan(&plan, lowering->dump);
    }
    emit_plan(&plan, &lowering->edits);
}

static void dump_function(struct function *function, struct editable *editable, void *out)
{
    struct plan plan = new_plan(function, editable->managed);
    print_plan(&plan, out);
}

bool lower_managed(struct program *program, const char *dump_after, struct buffer *dump)
{
    const struct diags *diags = &program->job->diags;
    const uint32_t earlier_errors = diags->errors;
    struct lowering lowering = {{.program = program}, dump_after, dump};
    const uint32_t source_symbol_count = program->symbols.count;
    list_managed(program);
    if (!assign_wwm_vgprs(program) || !program_layout(program))
        return false;
    begin_below_labels(program);
    if (!list_insertion(program) || !decode_words(program) || !mark_second_entries(program) ||
        !anchor_distances(program))
        return false;
    read_editable(program, is_managed_function, plan_function, &lowering);
    if (diags->errors != earlier_errors || !edits_apply(&lowering.edits))
        return false;
    for (unsigned i = 0; i < COUNT_OF(editing_passes); i++) {
        if (!editing_passes[i].run(program))
            return false;
        if (dumps_after(&lowering, editing_passes[i].name))
            read_editable(program, is_managed_function, dump_function, dump);
    }
    forget_reading(program);
    if (program->inserts_waits)
        restore_addends(program, source_symbol_count);
    check_second_entries(program);
    raise_sizes(program);
    return diags->errors == earlier_errors;
}
