/* Which VGPRs do the `.wwm_vgpr` names stand for?
 *
 * Avoids:  every VGPR that the function or a callee names, and those that may carry something without being
 *          named.
 * Picks:   the lowest that are left, such that every statement encodes. The encoder is the judge of alignment
 *          and banks. Both repeat every four registers, so a name has at most four places worth a try.
 * Limits:  the search backs up only so often. After that each name takes the place that breaks the fewest
 *          statements, and those are reported. */
#include "passes/managed/wwm_vgprs.h"

#include "passes/flow/callees.h"
#include "passes/managed/plan.h"
#include "program/kernel/kernel.h"
#include "program/layout.h"

enum { BANKS = 4, MAX_RETREATS = 256 };

struct choice {
    VEC(const struct deferred *) completed; /* the statements in which it is the last name to get a place */
    unsigned first;
};

struct allocator {
    struct program *program;
    struct managed *managed;
    struct arena *arena, *trial_arena;
    struct choice *choices; /* one for each name */
    struct register_set taken;
    unsigned named_end; /* after the highest VGPR that the source numbers */
    unsigned indexed;   /* the lowest VGPR that indexing can reach, or REG_A0 */
    location call;      /* the first whose callee takes VGPRs, if any */
    bool hands_on;      /* to code that is not a callee and not its caller */
    unsigned retreats;
};

static void note_numbered(struct allocator *allocator, struct reg reg, bool is_indexed)
{
    if (register_file(reg.first) != FILE_VGPR)
        return;
    registers_put_range(&allocator->taken, reg, true);
    if (reg.first + reg.count > allocator->named_end)
        allocator->named_end = reg.first + reg.count;
    if (is_indexed && reg.first < allocator->indexed)
        allocator->indexed = reg.first;
}

static void note_callee(struct allocator *allocator, const struct function *function, const struct node *node)
{
    struct register_set used = callee_use(function, node)->named;
    if (node->traits & TRAIT_CALL)
        add_spoiled_by_call(function, node, &used);
    registers_join(&allocator->taken, &used);
    for (unsigned reg = REG_V0; reg < REG_A0 && !allocator->call; reg++)
        allocator->call = registers_have(&used, reg) ? node_where(node) : NO_LOCATION;
}

static void note_instruction(struct allocator *allocator, const struct function *function,
                             const struct node *node)
{
    uint64_t traits = node->traits;
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER)
            note_numbered(allocator, operand->reg, traits & TRAIT_INDEXES_REGISTERS);
    }
    /* An indexing mode applies to whichever instructions follow. */
    if (traits & TRAIT_INDEXES_REGISTERS && node_writes(node, REG_M0))
        allocator->indexed = REG_V0;
    if (traits & TRAIT_BRANCH && node->target == NONE)
        allocator->hands_on |= traits & TRAIT_INDIRECT ? allocator->managed->stage != STAGE_FUNC
                                                       : node_callee(function, node) != NULL;
}

/* Whether the last instruction leads on, or a branch leads past it to `.exec_end`. */
static bool may_fall_off(const struct function *function)
{
    const uint32_t end = function->node_count - 1;
    for (uint32_t at = 0; at < end; at++) {
        if (function->nodes[at].target == end)
            return true;
    }
    return !end || !function->nodes[end - 1].code || node_goes_on(&function->nodes[end - 1]);
}

/* Returns 1 + the index of the last name among the arguments, or 0. */
static uint32_t note_arguments(struct allocator *allocator, const struct argument *arguments, unsigned count,
                               bool is_indexed)
{
    uint32_t last = 0;
    for (unsigned i = 0; i < count; i++) {
        const struct argument *argument = &arguments[i];
        uint32_t name = argument->kind == ARG_REGISTER ? argument->count : 0;
        if (argument->kind == ARG_LIST)
            name = note_arguments(allocator, argument->items, argument->count, is_indexed);
        else if (argument->kind == ARG_REGISTER && !name)
            note_numbered(allocator, argument->reg, is_indexed);
        last = name > last ? name : last;
    }
    return last;
}

static void take(struct allocator *allocator, unsigned first, unsigned end)
{
    for (unsigned reg = first; reg < end && reg < REG_A0; reg++)
        registers_put(&allocator->taken, reg, true);
}

/* Only a descriptor tells how far indexing may go. */
static unsigned end_of_reach(const struct allocator *allocator)
{
    const struct managed *managed = allocator->managed;
    VEC_EACH (kernel, &allocator->program->kernels) {
        const struct symbol *entry = (*kernel)->entry;
        int64_t count = 0;
        if (entry->section == managed->section && entry->value == managed->begin->value &&
            kernel_value(allocator->program, *kernel, KD_NEXT_FREE_VGPR, &count) && count < REG_A0 - REG_V0)
            return REG_V0 + (unsigned)count;
    }
    return REG_A0;
}

static void find_taken(struct allocator *allocator, const struct function *function)
{
    const struct managed *managed = allocator->managed;
    EACH_NODE_OF (node, function) {
        note_instruction(allocator, function, node);
        if (hands_over(node))
            note_callee(allocator, function, node);
    }
    VEC_EACH (deferred, &managed->deferred) {
        uint32_t last = note_arguments(allocator, deferred->statement.arguments, deferred->statement.count,
                                       deferred->indexes_registers);
        *VEC_PUSH(allocator->arena, &allocator->choices[last - 1].completed) = deferred;
    }
    allocator->hands_on |= may_fall_off(function);
    if (managed->stage == STAGE_FUNC || allocator->hands_on)
        take(allocator, REG_V0, REG_AFTER_ARGUMENTS);
    if (allocator->hands_on)
        take(allocator, REG_V0, allocator->named_end);
    if (allocator->indexed < REG_A0)
        take(allocator, allocator->indexed, end_of_reach(allocator));
}

static const struct argument *with_places(const struct allocator *allocator, const struct argument *arguments,
                                          unsigned count)
{
    struct argument *placed = arena_copy(allocator->trial_arena, arguments, count * sizeof *placed);
    for (struct argument *argument = placed; argument < placed + count; argument++) {
        if (argument->kind == ARG_LIST && argument->count) {
            argument->items = with_places(allocator, argument->items, argument->count);
        } else if (argument->kind == ARG_REGISTER && argument->count) {
            argument->reg.first += allocator->choices[argument->count - 1].first - REG_V0;
            argument->count = 0;
        }
    }
    return placed;
}

static bool encode(const struct allocator *allocator, const struct deferred *deferred,
                   struct instruction *out, struct diags *diags)
{
    struct target target = allocator->program->target;
    target.wave_size = deferred->wave_size;
    struct statement statement = deferred->statement;
    statement.arguments = with_places(allocator, statement.arguments, statement.count);
    const struct argument *awaited;
    return isa_assemble(&target, &statement, out, &awaited, diags);
}

static uint32_t count_broken(const struct allocator *allocator, const struct choice *choice)
{
    struct diags unheard = {.arena = allocator->trial_arena, .silence_warnings = true};
    uint32_t broken = 0;
    VEC_EACH (deferred, &choice->completed)
        broken += !encode(allocator, *deferred, &(struct instruction){0}, &unheard);
    arena_reset(allocator->trial_arena);
    return broken;
}

/* The lowest free place in each bank, in rising order. Returns how many there are. */
static unsigned find_places(const struct allocator *allocator, uint32_t name, struct reg places[BANKS])
{
    struct reg place = {REG_V0, allocator->managed->wwm_names.at[name].count, HALF_NONE};
    unsigned count = 0, seen = 0;
    for (; place.first + place.count <= REG_A0 && count < BANKS; place.first++) {
        unsigned bank = 1U << place.first % BANKS;
        if (!(seen & bank) && !registers_have_any(&allocator->taken, place)) {
            seen |= bank;
            places[count++] = place;
        }
    }
    return count;
}

/* Places this name and all after it, or none of them. */
static bool search(struct allocator *allocator, uint32_t name)
{
    if (name == allocator->managed->wwm_names.count)
        return true;
    struct reg places[BANKS];
    unsigned count = find_places(allocator, name, places);
    for (unsigned i = 0; i < count && allocator->retreats < MAX_RETREATS; i++) {
        allocator->choices[name].first = places[i].first;
        if (count_broken(allocator, &allocator->choices[name]))
            continue;
        registers_put_range(&allocator->taken, places[i], true);
        if (search(allocator, name + 1))
            return true;
        registers_put_range(&allocator->taken, places[i], false);
        allocator->retreats++;
    }
    return false;
}

static bool report_no_room(const struct allocator *allocator, const struct wwm_name *name)
{
    struct diags *diags = &allocator->program->job->diags;
    diag_error(
        diags, name->where,
        "no room for %.60s, which needs %u free VGPR%s; number fewer VGPRs in this function, or use one "
        "name for several values",
        name->name->text, name->count, name->count == 1 ? "" : "s in a row");
    location where = allocator->managed->where;
    if (allocator->call)
        diag_note(diags, allocator->call,
                  "a callee takes the VGPRs that it names or indexes; across one of another file, only "
                  "v40-v47, v56-v63 and so on will do");
    if (allocator->indexed < REG_A0)
        diag_note(diags, where,
                  "the function indexes registers from v%u up, as far as a kernel descriptor allows; write a "
                  "numbered VGPR that is out of reach instead",
                  allocator->indexed - REG_V0);
    if (allocator->hands_on)
        diag_note(diags, where,
                  "the code that runs next may read v0-v31, and any up to the highest that is named");
    else if (allocator->managed->stage == STAGE_FUNC)
        diag_note(diags, where, "v0-v31 are kept for arguments and results");
    return false;
}

static bool settle_for_best(struct allocator *allocator, uint32_t name)
{
    struct choice *choice = &allocator->choices[name];
    struct reg places[BANKS];
    unsigned count = find_places(allocator, name, places), best = 0;
    if (!count)
        return report_no_room(allocator, &allocator->managed->wwm_names.at[name]);
    uint32_t fewest = UINT32_MAX;
    for (unsigned i = 0; i < count; i++) {
        choice->first = places[i].first;
        uint32_t broken = count_broken(allocator, choice);
        if (broken < fewest) {
            fewest = broken;
            best = i;
        }
    }
    choice->first = places[best].first;
    registers_put_range(&allocator->taken, places[best], true);
    return true;
}

/* One for each function whose names have places. */
struct allocators {
    struct arena *arena, *trial_arena;
    VEC(struct allocator) placed;
};

static void place_names(struct function *function, struct editable *editable, void *context)
{
    struct allocators *all = context;
    struct managed *managed = editable->managed;
    struct job *job = function->program->job;
    struct allocator *allocator =
        &(struct allocator){.program = function->program,
                            .managed = managed,
                            .arena = all->arena,
                            .trial_arena = all->trial_arena,
                            .choices = ARENA_ARRAY(all->arena, struct choice, managed->wwm_names.count),
                            .indexed = REG_A0};
    find_taken(allocator, function);
    bool is_solved = search(allocator, 0);
    for (uint32_t name = 0; name < managed->wwm_names.count; name++) {
        if (!is_solved && !settle_for_best(allocator, name))
            return;
        *VEC_PUSH(&job->arena, &managed->wwm_vgprs) = (struct reg){
            (uint16_t)allocator->choices[name].first, managed->wwm_names.at[name].count, HALF_NONE};
    }
    *VEC_PUSH(all->arena, &all->placed) = *allocator;
}

static void encode_deferred(const struct allocator *allocator)
{
    const struct managed *managed = allocator->managed;
    struct job *job = allocator->program->job;
    VEC_EACH (deferred, &managed->deferred) {
        struct item *item = &managed->section->items.at[deferred->item];
        if (encode(allocator, deferred, &item->instruction, &job->diags) && item->instruction.pending &&
            !item->expr)
            diag_error(&job->diags, item->where, "define this line's symbols above it");
        if (!item->instruction.pending)
            item->expr = NULL;
    }
}

static bool declares_names(struct program *program, const struct editable *editable)
{
    (void)program;
    return editable->managed && editable->managed->wwm_names.count;
}

bool assign_wwm_vgprs(struct program *program)
{
    uint32_t errors = program->job->diags.errors;
    struct allocators all = {arena_child(&program->job->arena), arena_child(&program->job->arena), {0}};
    bool has_names = false;
    VEC_EACH (managed, &program->managed)
        has_names |= (*managed)->wwm_names.count > 0;
    /* Statements change size when they are encoded, so all the code is read first. */
    if (has_names && program_layout(program))
        read_editable(program, declares_names, place_names, &all);
    VEC_EACH (allocator, &all.placed)
        encode_deferred(allocator);
    arena_reset(all.arena);
    arena_reset(all.trial_arena);
    return program->job->diags.errors == errors;
}
