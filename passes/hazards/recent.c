#include "passes/hazards/recent.h"

struct clock {
    uint32_t wait_states, valus;
};

/* Rows that stay open while either count is below `until`. */
struct trace {
    row_set rows;
    struct clock until;
};

enum { ACCESS_COUNT = 4, SHORT_REACH = 2, MIDDLE_REACH = 5, FEW_VALUS = 6 };

struct recent {
    const struct survey *survey;
    const struct reach *reach;
    row_set rows, by_valus, need_no_register, forwarding;
    row_set as_first[ACCESS_COUNT][2],
        as_then[ACCESS_COUNT][2]; /* by access, and by whether it is a vector */
    struct clock now, at_join;
    row_set ended, *ended_after; /* on every path, with no first instruction since; the second by block */
    struct trace of_all, of_roles, of_registers[REG_COUNT];
};

static void sort_side(row_set rows[ACCESS_COUNT][2], const struct hazard_side *side, row_set row)
{
    const unsigned vectors = PICK_VGPR | PICK_AGPR, scalars = ~(vectors | PICK_READ | PICK_WRITTEN);
    for (unsigned access = 0; access < ACCESS_COUNT; access++) {
        rows[access][false] |= side->pick & access && side->pick & scalars ? row : 0;
        rows[access][true] |= side->pick & access && side->pick & vectors ? row : 0;
    }
}

struct recent *recent_new(const struct survey *survey, row_set rows, const struct reach *reach)
{
    struct recent *recent = ARENA_NEW(survey->function->arena, struct recent);
    recent->survey = survey;
    recent->reach = reach;
    recent->rows = rows;
    recent->ended_after = ARENA_ARRAY(survey->function->arena, row_set, survey->function->blocks.count);
    recent->ended_after[0] = rows;
    EACH_ROW (row, rows) {
        const struct hazard *hazard = survey->rows[row];
        recent->by_valus |= hazard->valus ? ROW(row) : 0;
        if (hazard->shape == HAZARD_FORWARDING) {
            recent->forwarding |= ROW(row);
            continue;
        }
        recent->need_no_register |= hazard->first.pick ? 0 : ROW(row);
        sort_side(recent->as_first, &hazard->first, ROW(row));
        sort_side(recent->as_then, &hazard->then, ROW(row));
    }
    return recent;
}

static row_set open_rows(const struct trace *trace, struct clock now)
{
    return now.wait_states < trace->until.wait_states || now.valus < trace->until.valus ? trace->rows : 0;
}

static struct clock end_of(const struct recent *recent, row_set rows)
{
    const row_set by_states = rows & ~recent->by_valus, *after_states = recent->reach->after_states;
    const unsigned states = by_states & after_states[MIDDLE_REACH]  ? MAX_WAIT_STATES
                            : by_states & after_states[SHORT_REACH] ? MIDDLE_REACH
                                                                    : SHORT_REACH;
    const row_set by_valus = rows & recent->by_valus;
    const unsigned valus = by_valus & recent->reach->after_valus[FEW_VALUS] ? MAX_VALUS : FEW_VALUS;
    return (struct clock){by_states ? recent->now.wait_states + states : 0,
                          by_valus ? recent->now.valus + valus : 0};
}

static void leave_trace(struct trace *trace, row_set rows, struct clock now, struct clock until)
{
    trace->rows = open_rows(trace, now) | rows;
    if (trace->until.wait_states < until.wait_states)
        trace->until.wait_states = until.wait_states;
    if (trace->until.valus < until.valus)
        trace->until.valus = until.valus;
}

static row_set rows_for(row_set rows[ACCESS_COUNT][2], const struct operand *operand)
{
    if (operand->kind != OPERAND_REGISTER || operand->reg.first + operand->reg.count > REG_COUNT)
        return 0;
    return rows[(operand->reads ? PICK_READ : 0) | (operand->writes ? PICK_WRITTEN : 0)]
               [operand->reg.first >= REG_V0];
}

static bool is_join(const struct function *function, uint32_t index)
{
    const struct block *block = &function->blocks.at[function->nodes[index].block];
    if (index != block->first || block->predecessors.count != 1)
        return index == block->first;
    const struct block *before = &function->blocks.at[block->predecessors.at[0]];
    return before->end != index || before->first == index;
}

/* What comes by other paths is not known. */
static row_set rows_from_join(const struct recent *recent)
{
    const uint32_t states = recent->now.wait_states - recent->at_join.wait_states,
                   valus = recent->now.valus - recent->at_join.valus;
    return recent->reach->after_states[states < MAX_WAIT_STATES ? states : MAX_WAIT_STATES] &
           recent->reach->after_valus[valus < MAX_VALUS ? valus : MAX_VALUS];
}

static row_set rows_at(struct recent *recent, const struct node *node, row_set then)
{
    row_set rows = then & (rows_from_join(recent) | open_rows(&recent->of_roles, recent->now));
    EACH_OPERAND (operand, node) {
        const row_set wanted = then & rows_for(recent->as_then, operand);
        for (unsigned i = 0; wanted && i < operand->reg.count; i++)
            rows |= wanted & open_rows(&recent->of_registers[operand->reg.first + i], recent->now);
    }
    return rows;
}

static void leave_traces(struct recent *recent, const struct node *node, row_set first)
{
    EACH_OPERAND (operand, node) {
        const row_set rows = first & rows_for(recent->as_first, operand);
        if (!rows)
            continue;
        const struct clock until = end_of(recent, rows);
        for (unsigned i = 0; i < operand->reg.count; i++)
            leave_trace(&recent->of_registers[operand->reg.first + i], rows, recent->now, until);
    }
}

row_set recent_rows(struct recent *recent, uint32_t index)
{
    const struct function *function = recent->survey->function;
    const struct node *node = &function->nodes[index];
    const struct actor *actor = &recent->survey->actors[index];
    if (node->block == NONE)
        return 0;
    if (is_join(function, index)) {
        recent->at_join = recent->now;
        recent->ended = recent->rows;
        VEC_EACH (before, &function->blocks.at[node->block].predecessors)
            recent->ended &= recent->ended_after[*before];
    }
    const row_set then = actor->parts.then & recent->rows & ~recent->ended,
                  first = actor->parts.first & recent->rows;
    const row_set rows = then ? rows_at(recent, node, then) : 0;
    recent->ended = (recent->ended | actor->parts.ends) & ~first;
    recent->now.wait_states += actor->wait_states;
    recent->now.valus += actor->valus;
    const row_set by_role = (first & recent->need_no_register) | (actor->parts.between & recent->forwarding);
    if (by_role)
        leave_trace(&recent->of_roles, by_role, recent->now, end_of(recent, by_role));
    if (first) {
        leave_trace(&recent->of_all, first, recent->now, end_of(recent, first));
        leave_traces(recent, node, first);
    }
    if (index + 1 == function->blocks.at[node->block].end)
        recent->ended_after[node->block] = recent->ended |=
            ~(open_rows(&recent->of_all, recent->now) | rows_from_join(recent));
    return rows;
}
