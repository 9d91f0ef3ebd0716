/* Chooses the rows, finds each node's parts in them, and keeps the cures so far. */
#include "base/round.h"
#include "passes/hazards/survey.h"
#include "program/kernel/kernel.h"

/* For each role, the rows that it gives a part in, and those that it rules out. */
struct casting {
    struct parts parts[ROLE_COUNT];
    row_set not_first[ROLE_COUNT], not_then[ROLE_COUNT];
    struct roles listed; /* by any row */
};

static bool is_heeded(const struct hazard *hazard, enum hazard_goal goal)
{
    return hazard->scope == FOR_ALL || (hazard->scope == FOR_LINT) == (goal == REPORT_HAZARDS);
}

static void cast_row(struct casting *casting, const struct hazard *hazard, row_set row, enum hazard_goal goal)
{
    for (unsigned i = 0; i < MAX_LISTED_ROLES; i++) {
        casting->parts[hazard->first.roles[i]].first |= row;
        casting->parts[hazard->between.roles[i]].between |= row;
        casting->parts[hazard->then.roles[i]].then |= row;
        casting->parts[hazard->ended_by[i]].ends |= row;
        casting->parts[hazard->excused_by[i]].ends |= goal == REPORT_HAZARDS ? row : 0;
        casting->parts[hazard->forgotten_after[i]].forgets |= row;
    }
    for (unsigned i = 0; i < MAX_EXCEPTED_ROLES; i++) {
        casting->not_first[hazard->first.unless[i]] |= row;
        casting->not_then[hazard->then.unless[i]] |= row;
    }
}

static void choose_rows(struct survey *survey, struct casting *casting)
{
    for (const struct hazard *hazard = isa_hazards; hazard < isa_hazards + isa_hazard_count; hazard++) {
        if (!is_heeded(hazard, survey->goal) || !hazard_applies(hazard, &survey->function->target))
            continue;
        if (survey->goal == CURE_OUR_HAZARDS || hazard->scope == FOR_OUR_CODE)
            survey->only_ours |= ROW(survey->row_count);
        survey->rewritten |= hazard->shape == HAZARD_REWRITTEN ? ROW(survey->row_count) : 0;
        cast_row(casting, hazard, ROW(survey->row_count), survey->goal);
        survey->rows[survey->row_count++] = hazard;
    }
    for (unsigned role = 0; role < ROLE_COUNT; role++) {
        const struct parts *parts = &casting->parts[role];
        const bool is_listed = parts->first | parts->between | parts->then | parts->ends | parts->forgets |
                               casting->not_first[role] | casting->not_then[role];
        casting->listed.words[role / 64] |= (uint64_t)is_listed << role % 64;
    }
}

static void add_parts(struct parts *parts, const struct parts *more)
{
    parts->first |= more->first;
    parts->between |= more->between;
    parts->then |= more->then;
    parts->ends |= more->ends;
    parts->forgets |= more->forgets;
}

static struct parts parts_of(const struct casting *casting, const struct roles *roles)
{
    struct parts parts = {0};
    row_set not_first = 0, not_then = 0;
    for (unsigned word = 0; word < COUNT_OF(roles->words); word++) {
        for (uint64_t rest = roles->words[word] & casting->listed.words[word]; rest; rest &= rest - 1) {
            const unsigned role = word * 64 + (unsigned)__builtin_ctzll(rest);
            add_parts(&parts, &casting->parts[role]);
            not_first |= casting->not_first[role];
            not_then |= casting->not_then[role];
        }
    }
    parts.first &= ~not_first;
    parts.then &= ~not_then;
    return parts;
}

static struct actor actor_of(const struct survey *survey, const struct node *node)
{
    const struct roles roles = isa_roles(&survey->function->target, survey->allocation, node->code,
                                         node->operands, node->operand_count);
    struct actor actor = {.parts = parts_of(survey->casting, &roles),
                          .wait_states =
                              has_role(&roles, ROLE_NOP) ? (uint8_t)isa_wait_states(node->code) : 1,
                          .valus = has_role(&roles, ROLE_VALU),
                          .is_transcendental = has_role(&roles, ROLE_TRANSCENDENTAL),
                          .may_write_sgprs = has_role(&roles, ROLE_VALU_WRITES_SCALAR) ||
                                             node->traits & (TRAIT_SALU | TRAIT_SMEM),
                          .leaves = has_role(&roles, ROLE_LEAVES),
                          .writes_memory = has_role(&roles, ROLE_WRITES_MEMORY)};
    if (has_role(&roles, ROLE_LEAVES) && survey->goal != REPORT_HAZARDS)
        actor.parts.then |= survey->rewritten;
    if (node->traits & TRAIT_CALL && survey->goal == REPORT_HAZARDS)
        actor.parts.ends = actor.parts.forgets = ~(row_set)0;
    return actor;
}

/* The hardware hands out SGPRs in twice the descriptor's granule. */
static struct allocation allocation_of(const struct function *function, enum hazard_goal goal)
{
    const struct kernel *kernel = function->kernel;
    /* A block's sizes are worked out after insertion. */
    if (!kernel || (kernel->block && goal != REPORT_HAZARDS))
        return (struct allocation){0};
    const uint64_t sgprs = (uint64_t)kernel_allotted_sgprs(function->program, kernel);
    return (struct allocation){kernel_allocates_sgprs(kernel) ? (uint16_t)round_up(sgprs, 2 * SGPR_GRANULE)
                                                              : 0,
                               (uint16_t)kernel_allotted_vgprs(function->program, kernel)};
}

void cast_function(struct survey *survey)
{
    const struct function *function = survey->function;
    survey->allocation = allocation_of(function, survey->goal);
    survey->actors = ARENA_BLOCK(function->arena, struct actor, function->node_count);
    for (uint32_t index = 0; index < function->node_count; index++) {
        if (!function->nodes[index].code || function->nodes[index].block == NONE)
            continue;
        survey->actors[index] = actor_of(survey, &function->nodes[index]);
        add_parts(&survey->present, &survey->actors[index].parts);
    }
    if (survey->callees && function->has_known_callee)
        splice_callees(survey);
    for (uint32_t index = function->node_count; index < survey->function->node_count; index++)
        add_parts(&survey->present, &survey->actors[index].parts);
}

/* The rows that have someone for each of their parts. */
static row_set rows_in_play(const struct survey *survey)
{
    struct parts present = survey->present;
    for (unsigned row = 0; row < survey->row_count; row++) {
        if (!survey->rows[row]->between.roles[0])
            present.between |= ROW(row);
        /* Any caller may have read the registers. */
        if (survey->rows[row]->watches_pairs || !survey->rows[row]->first.roles[0])
            present.first |= ROW(row);
        if (survey->rows[row]->cure == CURE_NONE && survey->goal == CURE_OUR_HAZARDS)
            present.then &= ~ROW(row);
    }
    return present.first & present.between & present.then;
}

bool share_register(const struct hazard *hazard, const struct node *first, const struct node *then,
                    struct reg *reg)
{
    EACH_OPERAND (earlier, first) {
        EACH_OPERAND (later, then) {
            if (operands_overlap(earlier, later) && hazard_links(hazard, earlier, later)) {
                *reg = later->reg.count < earlier->reg.count ? later->reg : earlier->reg;
                return true;
            }
        }
    }
    return false;
}

enum word violation_field(const struct violation *violation, unsigned *value)
{
    const enum word field =
        violation->is_in_callee ? WORD_NONE : hazard_cure_field(violation->hazard, violation->then->code);
    if (field != WORD_NONE)
        *value = violation->missing ? isa_field(violation->then->code, field) - violation->missing : 0;
    return field;
}

static struct actor actor_of_cure(const struct survey *survey, const struct instruction *cure)
{
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(&survey->function->target, cure, operands);
    return actor_of(survey,
                    &(struct node){.code = cure, .operands = operands, .operand_count = (uint8_t)count});
}

row_set hazards_unmoved_by(const struct function *function, const struct instruction *code, uint32_t count)
{
    struct casting casting = {0};
    struct survey survey = {.function = function, .goal = CURE_ALL_HAZARDS, .casting = &casting};
    choose_rows(&survey, &casting);
    survey.allocation = allocation_of(function, survey.goal);
    struct parts parts = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct actor actor = actor_of_cure(&survey, &code[i]);
        add_parts(&parts, &actor.parts);
    }
    const struct parts *old = &casting.parts[ROLE_ANY];
    return ~((parts.first & ~old->first) | parts.between | (parts.then & ~old->then));
}

void add_violation(struct survey *survey, struct violation violation)
{
    const struct function *function = survey->function;
    const struct hazard *hazard = violation.hazard;
    struct instruction cure[MAX_CURE_LENGTH] = {*violation.then->code};
    violation.is_in_callee = violation.place >= survey->own_count;
    const struct node *other = violation.is_in_callee ? violation.then : violation.first;
    if (other && node_index(function, other) >= survey->own_count)
        violation.call = &function->nodes[survey->actors[node_index(function, other)].call];
    if (violation.is_in_callee)
        violation.place = node_index(function, violation.call);
    *VEC_PUSH(function->arena, &survey->found.all) = violation;

    unsigned value;
    const enum word field = violation_field(&violation, &value);
    if (field != WORD_NONE) {
        isa_set_field(cure, field, value);
        survey->actors[node_index(function, violation.then)].parts.ends |=
            actor_of_cure(survey, cure).parts.ends;
        return;
    }
    if (hazard->cure == CURE_NONE)
        return;
    if (!survey->padding)
        survey->padding = ARENA_ARRAY(function->arena, struct padding, function->node_count);
    struct padding *padding = &survey->padding[violation.place];
    const unsigned length =
        hazard_cure(hazard, &function->target, violation.then->code, violation.missing, cure);
    /* Cures of one kind become one, unless they are wait states. */
    const bool takes_time = hazard->cure == CURE_NOPS || !(padding->cures >> hazard->cure & 1);
    padding->cures |= 1U << hazard->cure;
    for (unsigned i = 0; i < length; i++) {
        const struct actor actor = actor_of_cure(survey, &cure[i]);
        padding->ends |= actor.parts.ends;
        padding->wait_states += takes_time ? actor.wait_states : 0;
        padding->valus += takes_time ? actor.valus : 0;
    }
}

static void find_lone_hazards(struct survey *survey, unsigned row)
{
    const struct function *function = survey->function;
    const struct hazard *hazard = survey->rows[row];
    const struct node *clause = NULL;
    for (uint32_t index = 0; index < survey->own_count; index++) {
        const struct node *node = &function->nodes[index];
        if (clause && node - clause > isa_clause_length(clause->code))
            clause = NULL;
        if (survey->actors[index].parts.then & ROW(row) && (clause || hazard->shape == HAZARD_ALONE))
            add_violation(survey, (struct violation){hazard, node, clause, .place = index});
        if (node->action == DOES_CLAUSE && hazard->shape == HAZARD_CLAUSED)
            clause = node;
    }
}

struct violations find_hazards(const struct function *function, enum hazard_goal goal, const uint32_t *heads,
                               struct callees *callees, row_set settled)
{
    struct casting casting = {0};
    struct survey survey = {.function = function,
                            .goal = goal,
                            .heads = heads,
                            .own_count = function->node_count,
                            .callees = callees,
                            .casting = &casting};
    choose_rows(&survey, &casting);
    cast_function(&survey);
    row_set windows = 0;
    /* Every cure is a wait state, so those that count wait states come last. */
    EACH_ROW (row, rows_in_play(&survey) & ~settled) {
        if (survey.rows[row]->valus || hazard_wait_states(survey.rows[row], NULL))
            windows |= ROW(row);
        else if (!survey.rows[row]->first.roles[0])
            find_lone_hazards(&survey, (unsigned)row);
        else
            find_lasting_hazards(&survey, (unsigned)row);
    }
    if (windows)
        find_window_hazards(&survey, windows);
    arena_release(function->arena, survey.actors);
    return survey.found;
}
