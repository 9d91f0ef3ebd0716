/* The small pieces from which the passes put their lines together. */
#include "passes/managed/plan.h"

void add_line(struct plan *plan, lines *list, struct line line)
{
    struct line *added = arena_copy(plan->function->arena, &line, sizeof line);
    added->next = list->last ? list->last->next : added;
    if (list->last)
        list->last->next = added;
    list->last = added;
}

static uint8_t mask_dwords(const struct plan *plan)
{
    return plan->function->target.wave_size / 32;
}

struct term exec_term(const struct plan *plan)
{
    return register_term((struct reg){REG_EXEC_LO, mask_dwords(plan), HALF_NONE});
}

static struct term new_temporary(struct plan *plan, struct temporary temporary)
{
    *VEC_PUSH(plan->function->arena, &plan->temporaries) = temporary;
    return (struct term){
        .kind = TERM_TEMPORARY, .reg = temporary.reg, .temporary = plan->temporaries.count - 1};
}

struct term new_mask(struct plan *plan, const char *purpose, uint32_t first, uint32_t last)
{
    return new_temporary(plan, (struct temporary){purpose, first, last, {.count = mask_dwords(plan)}});
}

struct term new_dword(struct plan *plan, const char *purpose, uint32_t at)
{
    return new_temporary(plan, (struct temporary){purpose, at, at, {.count = 1}});
}

void extend(struct plan *plan, struct term temporary, uint32_t last)
{
    uint32_t *end = &plan->temporaries.at[temporary.temporary].last;
    *end = last > *end ? last : *end;
}

uint32_t next_top(const struct plan *plan, uint32_t at)
{
    while (at + 1 < plan->function->node_count && !plan->sites[at].is_top)
        at++;
    return at;
}

struct term live_mask(struct plan *plan, uint32_t at)
{
    if (!plan->live.kind) {
        plan->live = new_mask(plan, "the live mask", 0, 0);
        ADD_LINE(plan, &plan->entry, "save the live mask", MASK_OP(plan, MOV), plan->live, exec_term(plan));
    }
    /* Any loop round this use comes back to it. */
    if (at >= plan->temporaries.at[plan->live.temporary].last && at + 1 < plan->function->node_count)
        at = next_top(plan, at + 1) - 1;
    extend(plan, plan->live, at);
    return plan->live;
}

bool tests_scc(const struct plan *plan, uint32_t at)
{
    return node_reads(&plan->function->nodes[at], REG_SCC);
}

bool is_inverted(const struct plan *plan, uint32_t at)
{
    return !plan->function->nodes[at].operands[0].is_plain;
}

struct term mask_argument(struct plan *plan, lines *list, uint32_t at)
{
    enum { SMALLEST_INLINE = -16 };
    const struct operand *mask = &plan->function->nodes[at].operands[0];
    if (tests_scc(plan, at)) {
        struct term all_or_none = new_mask(plan, "scc as a mask", at, at);
        ADD_LINE(plan, list, "every lane if scc is set", MASK_OP(plan, CSELECT), all_or_none,
                 constant_term(-1), constant_term(0));
        return all_or_none;
    }
    if (mask->kind == OPERAND_REGISTER)
        return register_term(mask->reg);
    if (mask_dwords(plan) == 1 || (mask->constant >= SMALLEST_INLINE && mask->constant <= INT32_MAX))
        return constant_term(mask->constant);
    struct term whole = new_mask(plan, "a constant mask", at, at);
    for (uint16_t dword = 0; dword < 2; dword++) {
        struct term half = whole;
        half.reg = (struct reg){dword, 1, HALF_NONE};
        ADD_LINE(plan, list, "half of the constant mask", OP_S_MOV_B32, half,
                 constant_term((int32_t)(mask->constant >> 32 * dword)));
    }
    return whole;
}

enum opcode keeping_chosen(const struct plan *plan, uint32_t at)
{
    return is_inverted(plan, at) ? MASK_OP(plan, ANDN2) : MASK_OP(plan, AND);
}

struct term label_at(struct plan *plan, uint32_t at)
{
    struct function *function = plan->function;
    return label_term(new_label(function->program, function->section, node_where(&function->nodes[at])));
}

struct term site_label(struct plan *plan, uint32_t at)
{
    if (!plan->rewrites[at].label)
        plan->rewrites[at].label = label_at(plan, at).label;
    return label_term(plan->rewrites[at].label);
}

bool only_narrows(const struct node *node)
{
    if (node->traits & TRAIT_VALU)
        return node->traits & TRAIT_COMPARE && node_operand(node, WORD_NONE) &&
               node_operand(node, WORD_NONE)->writes;
    return (node->action == DOES_AND && node_reads(node, REG_EXEC_LO)) ||
           (node->action == DOES_AND_NOT1 && covers(&node->operands[1], REG_EXEC_LO));
}

bool build_line(const struct plan *plan, const struct line *line, struct instruction *out)
{
    if (line->ready) {
        *out = *line->ready;
        return true;
    }
    struct argument arguments[MAX_TERMS];
    unsigned count = 0;
    for (const struct term *term = line->terms; count < MAX_TERMS && term->kind; term++) {
        struct argument *argument = &arguments[count++];
        *argument = (struct argument){.kind = ARG_REGISTER, .reg = term->reg};
        if (term->kind == TERM_TEMPORARY)
            argument->reg.first += plan->temporaries.at[term->temporary].reg.first;
        else if (term->kind != TERM_REGISTER)
            *argument = (struct argument){.kind = term->kind == TERM_LABEL ? ARG_EXPRESSION : ARG_INTEGER,
                                          .integer = term->constant};
    }
    return isa_build(&plan->function->target, line->opcode, arguments, count, out);
}

bool can_build(const struct plan *plan, struct line line)
{
    enum { UNLIKE_ANY_SOURCE = REG_TTMP0 };
    struct instruction unused;
    for (struct term *term = line.terms; term < line.terms + MAX_TERMS; term++) {
        if (term->kind == TERM_TEMPORARY)
            *term = register_term((struct reg){UNLIKE_ANY_SOURCE, term->reg.count, HALF_NONE});
    }
    return build_line(plan, &line, &unused);
}
