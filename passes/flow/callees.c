#include "passes/flow/callees.h"

#include "passes/flow/call_graph.h"
#include "passes/flow/data.h"
#include "passes/flow/liveness.h"

/* Straight-line code up to a call or branch. A call has two successors: the callee, and the code after it. */
struct run {
    struct callee_use use; /* of all that it leads to, itself included */
    const struct function *code;
    uint32_t index, first, end;
    bool starts_managed;
};

struct code_section {
    struct function code;  /* the nodes of the whole section */
    struct run **starting; /* by node; NULL where no run starts */
};

struct run_graph {
    struct arena *arena;
    struct code_section *sections; /* by index */
    VEC(struct run *) runs;
    struct call_graph edges; /* with a routine for each run: a callee may be entered at any label */
    struct run *caller, *other_file, *unknown; /* the places that have no code here */
    struct register_set links;                 /* where any call leaves its return address */
    struct register_set unsaved[2];            /* by convention; the second is for a pixel shader */
};

static struct run *new_run(struct run_graph *callees)
{
    struct run *run = ARENA_NEW(callees->arena, struct run);
    run->index = callees->runs.count;
    *VEC_PUSH(callees->arena, &callees->runs) = run;
    *VEC_PUSH(callees->arena, &callees->edges.routines) = (struct routine){0};
    return run;
}

static void lead_to(struct run_graph *callees, struct run *from, struct run *to)
{
    add_call(&callees->edges, (struct call){.caller = from->index, .callee = to->index});
}

static struct run *run_from(struct run_graph *callees, const struct code_section *section, uint32_t node)
{
    if (!section->starting[node]) {
        struct run *run = section->starting[node] = new_run(callees);
        run->code = &section->code;
        run->first = node;
    }
    return section->starting[node];
}

/* NULL unless an instruction starts there. */
static struct run *run_at_label(struct run_graph *callees, const struct symbol *label)
{
    if (label->kind != SYMBOL_LABEL)
        return NULL;
    const struct code_section *section = &callees->sections[label->section->index];
    const uint32_t node = section->code.node_count ? node_at(&section->code, label->value) : NONE;
    return node == NONE ? NULL : run_from(callees, section, node);
}

/* Another file's definition takes the place of a weak one. */
static bool is_replaceable(const struct symbol *symbol)
{
    return symbol && symbol->binding == STB_WEAK;
}

bool is_computed(const struct function *function, const struct node *node, unsigned reg)
{
    while (node > function->nodes && node_goes_on(node - 1) && !hands_over(node - 1)) {
        if (node_writes(--node, reg))
            return node->action != DOES_MOVE && node->action != DOES_READ_LANE &&
                   node->action != DOES_READ_FIRST_LANE;
    }
    return false;
}

bool is_return(const struct function *function, const struct node *node, const struct register_set *links)
{
    const struct operand *address = node_operand(node, WORD_SSRC0);
    return node->traits & TRAIT_BRANCH && !node->is_lost && address && address->kind == OPERAND_REGISTER &&
           registers_have(links, address->reg.first) && !is_computed(function, node, address->reg.first);
}

static struct run *destination(struct run_graph *callees, const struct function *code,
                               const struct node *node)
{
    struct symbol *callee = node_callee(code, node);
    if (is_replaceable(callee) && callee->kind == SYMBOL_LABEL)
        return callees->unknown;
    if (node->target != NONE)
        return run_from(callees, &callees->sections[code->section->index], node->target);
    if (callee && callee->kind == SYMBOL_UNDEFINED)
        return callees->other_file;
    struct run *run = callee ? run_at_label(callees, callee) : NULL;
    if (run)
        return run;
    return is_return(code, node, &callees->links) ? callees->caller : callees->unknown;
}

static void take_address(void *context, const struct item *item, struct symbol *symbol)
{
    struct run_graph *callees = context;
    const bool is_branch = item->kind == ITEM_INSTRUCTION && item->instruction.pending == PENDING_BRANCH;
    struct run *run = !is_branch || is_replaceable(symbol) ? run_at_label(callees, symbol) : NULL;
    if (run)
        lead_to(callees, callees->unknown, run);
}

static void read_section(struct run_graph *callees, struct code_map *map, struct section *section)
{
    struct code_section *read = &callees->sections[section->index];
    read->code = (struct function){.program = map->program,
                                   .arena = map->arena,
                                   .section = section,
                                   .target = map->program->target,
                                   .map = map};
    read_nodes(&read->code,
               &(struct extent){.section = section, .end = section->size, .end_item = section->items.count});
    read->starting = ARENA_ARRAY(map->arena, struct run *, read->code.node_count);
    for (uint32_t at = 0; at < read->code.node_count; at++) {
        const struct node *node = &read->code.nodes[at];
        if (node->traits & TRAIT_CALL && node->operands[0].kind == OPERAND_REGISTER)
            registers_put(&callees->links, node->operands[0].reg.first, true);
    }
}

static void start_runs(struct run_graph *callees, const struct code_section *section)
{
    for (uint32_t at = 0; at < section->code.node_count; at++) {
        const struct node *node = &section->code.nodes[at];
        if (!(node->traits & (TRAIT_BRANCH | TRAIT_CALL)))
            continue;
        destination(callees, &section->code, node);
        VEC_EACH (target, node_targets(&section->code, node))
            run_from(callees, section, *target);
        if (node_goes_on(node) && at + 1 < section->code.node_count)
            run_from(callees, section, at + 1);
    }
}

static void add_named(struct callee_use *use, const struct node *node)
{
    const bool indexes = node->traits & TRAIT_INDEXES_REGISTERS;
    /* An indexing mode, which is set through m0, applies to whichever vector instructions follow. */
    unsigned lowest_vgpr = !node->code || (indexes && node_writes(node, REG_M0)) ? REG_V0 : REG_A0;
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER)
            registers_put_range(&use->named, operand->reg, true);
        /* What is read has been waited for. */
        if (operand->kind == OPERAND_REGISTER &&
            (node->traits & TRAIT_SMEM ? operand->writes : operand->reads))
            registers_put_range(&use->loading, operand->reg, node->traits & TRAIT_SMEM);
        if (operand->writes && is_vector_register(operand))
            registers_put_range(&use->results, operand->reg, true);
        if (indexes && is_vector_register(operand) && operand->reg.first < lowest_vgpr)
            lowest_vgpr = operand->reg.first;
    }
    for (unsigned reg = lowest_vgpr; reg < REG_A0; reg++)
        registers_put(&use->named, reg, true);
    if (!node->code || (indexes && lowest_vgpr == REG_A0 && node_reads(node, REG_M0)))
        use->unclear = node_where(node);
    use->habits |= (node->traits & TRAIT_DERIVATIVE ? CALLEE_DERIVES : 0) |
                   (node->writes_exec || node->action == DOES_P_STRICT_WQM ? CALLEE_SETS_EXEC : 0) |
                   (node->traits & TRAIT_MATRIX ? CALLEE_HAS_MATRIX : 0) |
                   (uses_barrier(node) ? CALLEE_HAS_BARRIER : 0);
}

static void finish_run(struct run_graph *callees, struct run *run)
{
    const struct code_section *section = &callees->sections[run->code->section->index];
    const struct node *last;
    run->end = run->first;
    do {
        last = &run->code->nodes[run->end++];
        add_named(&run->use, last);
    } while (node_goes_on(last) && run->end < run->code->node_count && !section->starting[run->end]);
    VEC_EACH (target, node_targets(run->code, last))
        lead_to(callees, run, section->starting[*target]);
    if (last->traits & (TRAIT_BRANCH | TRAIT_CALL) && !last->has_targets)
        lead_to(callees, run, destination(callees, run->code, last));
    if (node_goes_on(last) && run->end < run->code->node_count)
        lead_to(callees, run, section->starting[run->end]);
}

/* Returns whether the run's use grew. */
static bool pass_back(struct run *run, const struct callee_use *after)
{
    struct callee_use *use = &run->use;
    struct register_set inputs = after->inputs;
    for (uint32_t at = run->end; run->code && at > run->first; at--)
        liveness_step_over_operands(run->code, &run->code->nodes[at - 1], &inputs);
    bool grew = (after->follows_convention && !use->follows_convention) || (after->unclear && !use->unclear);
    grew |= registers_join(&use->inputs, &inputs);
    grew |= registers_join(&use->named, &after->named);
    grew |= registers_join(&use->loading, &after->loading);
    /* A managed function answers for the lanes that its products write. */
    const uint8_t habits = (use->habits | after->habits) & ~(run->starts_managed ? CALLEE_HAS_MATRIX : 0);
    grew |= registers_join(&use->results, &after->results) || habits != use->habits;
    use->habits = habits;
    use->follows_convention |= after->follows_convention;
    use->unclear = use->unclear ? use->unclear : after->unclear;
    return grew;
}

static bool pass_up(void *context, const struct call *edge)
{
    struct run **runs = context;
    return pass_back(runs[edge->caller], &runs[edge->callee]->use);
}

static void state_convention(struct run_graph *callees, struct program *program)
{
    callees->other_file->use.follows_convention = true;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        registers_put(&callees->other_file->use.inputs, reg, may_be_argument(reg));
        registers_put(&callees->unsaved[false], reg, !is_surely_callee_saved(&program->target, false, reg));
        registers_put(&callees->unsaved[true], reg, !is_surely_callee_saved(&program->target, true, reg));
    }
    lead_to(callees, callees->unknown, callees->other_file);
    VEC_EACH (managed, &program->managed) {
        struct run *run = run_at_label(callees, (*managed)->begin);
        if (run) {
            run->starts_managed = true;
            lead_to(callees, run, callees->other_file);
        }
    }
}

static struct run_graph *find_callees(struct code_map *map)
{
    struct program *program = map->program;
    struct run_graph *callees = ARENA_NEW(map->arena, struct run_graph);
    callees->arena = callees->edges.arena = map->arena;
    callees->sections = ARENA_ARRAY(map->arena, struct code_section, program->sections.count);
    callees->caller = new_run(callees);
    callees->other_file = new_run(callees);
    callees->unknown = new_run(callees);
    registers_put(&callees->links, REG_RETURN_ADDRESS, true);
    VEC_EACH (section, &program->sections) {
        if ((*section)->flags & SHF_EXECINSTR)
            read_section(callees, map, *section);
    }
    state_convention(callees, program);
    VEC_EACH (section, &program->sections)
        start_runs(callees, &callees->sections[(*section)->index]);
    each_taken_address(program, take_address, callees);
    for (uint32_t i = 0; i < callees->runs.count; i++) {
        if (callees->runs.at[i]->code)
            finish_run(callees, callees->runs.at[i]);
        pass_back(callees->runs.at[i], &callees->caller->use);
    }
    find_cycles(&callees->edges);
    call_graph_settle(&callees->edges, pass_up, callees->runs.at);
    return callees;
}

static bool may_aim_returns(const struct program *program)
{
    VEC_EACH (section, &program->sections) {
        for (uint32_t i = 0; (*section)->flags & SHF_EXECINSTR && i < (*section)->items.count; i++) {
            const struct item *item = &(*section)->items.at[i];
            if (item->kind == ITEM_INSTRUCTION ? makes_address(&item->instruction)
                                               : item->kind != ITEM_LABEL && item->kind != ITEM_ALIGN)
                return true;
        }
    }
    return false;
}

const struct callee_use *callee_use(const struct function *function, const struct node *node)
{
    static const struct callee_use by_caller;
    struct code_map *map = function->map;
    /* Where no code makes an address, a return needs no graph of the whole program. */
    if (!map->callees && !(node->traits & TRAIT_CALL) && node->traits & TRAIT_INDIRECT &&
        covers(&node->operands[0], REG_RETURN_ADDRESS)) {
        map->has_plain_returns = map->has_plain_returns || !may_aim_returns(map->program);
        if (map->has_plain_returns)
            return &by_caller;
    }
    if (!map->callees)
        map->callees = find_callees(map);
    const struct function *code = &map->callees->sections[function->section->index].code;
    uint32_t same = code->node_count ? node_at(code, node->offset) : NONE;
    return same == NONE ? &map->callees->unknown->use
                        : &destination(map->callees, code, &code->nodes[same])->use;
}

unsigned callee_habits(const struct function *function, const struct node *node)
{
    const bool is_known = node->traits & TRAIT_CALL && (node_callee(function, node) || node->target != NONE);
    return is_known ? callee_use(function, node)->habits : 0;
}

void add_spoiled_by_call(const struct function *function, const struct node *call, struct register_set *set)
{
    const struct callee_use *use = callee_use(function, call);
    registers_join(set, &use->named);
    if (use->follows_convention)
        registers_join(set, &function->map->callees->unsaved[function->stage == STAGE_PS]);
}
