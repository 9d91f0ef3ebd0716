/* The hazards that a number of wait states or of vector instructions ends. One walk back from each
 * instruction serves all rows, and stops when none of them reaches further. */
#include "passes/hazards/recent.h"

enum { MOST_TRANSCENDENTALS = 2 };

struct windows {
    struct survey *survey;
    struct reach reach;
    row_set after_transcendentals[MOST_TRANSCENDENTALS + 1]; /* likewise */
    row_set need_between, need_no_register, forwarding;

    /* The walk at hand. */
    const struct node *then;
    struct violation worst;
    unsigned worst_row;
};

static void sort_row(struct windows *windows, unsigned row)
{
    const struct hazard *hazard = windows->survey->rows[row];
    const unsigned wait_states = hazard_wait_states(hazard, NULL);
    for (unsigned count = 0; count < (wait_states ? wait_states : MAX_WAIT_STATES + 1); count++)
        windows->reach.after_states[count] |= ROW(row);
    for (unsigned count = 0; count < (hazard->valus ? hazard->valus : MAX_VALUS + 1U); count++)
        windows->reach.after_valus[count] |= ROW(row);
    for (unsigned count = 0; count <= MOST_TRANSCENDENTALS; count++)
        windows->after_transcendentals[count] |= count != hazard->transcendentals || !count ? ROW(row) : 0;
    windows->need_between |= hazard->between.roles[0] ? ROW(row) : 0;
    windows->need_no_register |= hazard->first.pick ? 0 : ROW(row);
    windows->forwarding |= hazard->shape == HAZARD_FORWARDING ? ROW(row) : 0;
}

static uint8_t at_most(unsigned count, unsigned most)
{
    return (uint8_t)(count < most ? count : most);
}

static bool pass_padding(const struct windows *windows, uint32_t node, struct gap *gap)
{
    if (windows->survey->padding) {
        const struct padding *padding = &windows->survey->padding[node];
        gap->alive &= ~padding->ends;
        gap->wait_states = at_most(gap->wait_states + padding->wait_states, MAX_WAIT_STATES);
        gap->valus = at_most(gap->valus + padding->valus, MAX_VALUS);
    }
    gap->alive &= windows->reach.after_states[gap->wait_states] & windows->reach.after_valus[gap->valus] &
                  windows->after_transcendentals[gap->transcendentals];
    return gap->alive;
}

/* Any instruction is a wait state, so other cures come first. Then come the rows about exec, which lint must
 * not leave out, and then the longest. */
static unsigned urgency(const struct violation *violation)
{
    const struct hazard *hazard = violation->hazard;
    return hazard ? (hazard->cure != CURE_NOPS) << 7 | hazard->is_about_exec << 6 | (violation->missing + 1)
                  : 0;
}

static void record(struct windows *windows, unsigned row, struct violation violation)
{
    violation.hazard = windows->survey->rows[row];
    violation.then = windows->then;
    if (urgency(&violation) <= urgency(&windows->worst))
        return;
    windows->worst = violation;
    windows->worst_row = row;
}

/* A transcendental runs beside the other VALUs, so after one their count says nothing. */
static unsigned excess_count(const struct windows *windows, const struct hazard *hazard, uint32_t first,
                             const struct gap *gap)
{
    const struct instruction *then = windows->then->code;
    const unsigned allowed = isa_field(then, hazard_cure_field(hazard, then));
    const unsigned safe =
        gap->transcendentals || windows->survey->actors[first].is_transcendental ? 0 : gap->valus;
    return allowed > safe ? allowed - safe : 0;
}

static void try_row(struct windows *windows, unsigned row, uint32_t index, struct gap *gap)
{
    const struct function *function = windows->survey->function;
    const struct hazard *hazard = windows->survey->rows[row];
    const struct node *first = &function->nodes[index];
    struct violation violation = {.first = first};
    if ((hazard->first.pick && !share_register(hazard, first, windows->then, &violation.reg)) ||
        !hazard_relates(hazard, &function->target, first->code, windows->then->code))
        return;
    if (hazard->shape == HAZARD_COUNTED) {
        violation.missing = excess_count(windows, hazard, index, gap);
        gap->alive &= ~ROW(row);
        if (!violation.missing)
            return;
    } else if (hazard->cure == CURE_NOPS) {
        const unsigned needed = hazard_wait_states(hazard, first->code);
        if (needed <= gap->wait_states)
            return;
        violation.missing = needed - gap->wait_states;
    }
    record(windows, row, violation);
}

/* One pass over the operands, before each row takes its own. */
static bool touch_one_register(const struct node *first, const struct node *then)
{
    EACH_OPERAND (earlier, first) {
        EACH_OPERAND (later, then) {
            if ((earlier->writes || later->writes) && operands_overlap(earlier, later))
                return true;
        }
    }
    return false;
}

static bool step_pair(void *context, uint32_t index, struct gap *gap)
{
    struct windows *windows = context;
    const struct survey *survey = windows->survey;
    const struct actor *actor = &survey->actors[index];
    row_set rows = gap->alive & actor->parts.first & (gap->parted | ~windows->need_between);
    if (rows && !gap->has_ours && !is_ours(survey, index))
        rows &= ~survey->only_ours;
    if (rows & ~windows->need_no_register &&
        !touch_one_register(&survey->function->nodes[index], windows->then))
        rows &= windows->need_no_register;
    EACH_ROW (row, rows)
        try_row(windows, (unsigned)row, index, gap);
    gap->alive &= ~actor->parts.ends;
    gap->parted |= actor->parts.between & gap->alive;
    gap->wait_states = at_most(gap->wait_states + actor->wait_states, MAX_WAIT_STATES);
    gap->valus = at_most(gap->valus + actor->valus, MAX_VALUS);
    gap->transcendentals = at_most(gap->transcendentals + actor->is_transcendental, MOST_TRANSCENDENTALS);
    return pass_padding(windows, index, gap);
}

/* The second instruction's operands that the row picks, and that `writer` writes if there is one. */
static uint32_t sources_of(const struct hazard *hazard, const struct node *then, const struct node *writer)
{
    uint32_t sources = 0;
    EACH_OPERAND (source, then) {
        if (!hazard_picks(&hazard->then, source))
            continue;
        bool is_written = !writer;
        for (unsigned i = 0; !is_written && i < writer->operand_count; i++)
            is_written = writer->operands[i].writes && operands_overlap(&writer->operands[i], source);
        sources |= (uint32_t)is_written << (source - then->operands);
    }
    return sources;
}

/* Backwards, it meets the write of one source, the write of exec, and the write of another source. */
static bool step_forwarding(void *context, uint32_t index, struct gap *gap)
{
    struct windows *windows = context;
    const struct survey *survey = windows->survey;
    const struct actor *actor = &survey->actors[index];
    const struct node *nodes = survey->function->nodes;
    const unsigned row = (unsigned)__builtin_ctzll(gap->alive);
    /* The second write may be any on the paths that a summary stands for. */
    const bool may_write = actor->is_summary && survey->goal != REPORT_HAZARDS;
    if (may_write) {
        gap->has_second_write = true;
        gap->valus = 0;
    }
    if (actor->parts.between & gap->alive && gap->has_second_write) {
        gap->parted = gap->alive;
        gap->between = index;
        gap->has_ours |= is_ours(survey, index);
    } else if (actor->valus && !may_write) {
        const uint32_t written = sources_of(survey->rows[row], windows->then, &nodes[index]) & gap->unseen;
        gap->has_ours |= written && is_ours(survey, index);
        if (written && gap->parted & actor->parts.first &&
            (gap->has_ours || !(survey->only_ours & gap->alive))) {
            record(windows, row, (struct violation){.first = &nodes[index], .between = &nodes[gap->between]});
            return false;
        }
        gap->valus = written && !gap->has_second_write ? 0 : at_most(gap->valus + actor->valus, MAX_VALUS);
        gap->has_second_write |= written != 0;
        gap->unseen &= ~written;
    }
    gap->alive &= ~actor->parts.ends;
    return pass_padding(windows, index, gap) && gap->unseen &&
           gap->valus <= (gap->has_second_write ? FORWARDING_WRITE_GAP : FORWARDING_READ_GAP);
}

static void walk_rows(struct windows *windows, row_set rows, uint32_t unseen, path_step *step)
{
    struct survey *survey = windows->survey;
    const uint32_t index = node_index(survey->function, windows->then);
    struct gap gap = {.alive = rows, .between = NONE, .unseen = unseen, .has_ours = is_ours(survey, index)};
    if (!pass_padding(windows, index, &gap) || walk_paths(survey, windows->then, gap, step, windows))
        return;
    if (survey->goal == REPORT_HAZARDS) {
        give_up(survey, windows->then, "too many paths lead here to search them all for hazards");
        return;
    }
    EACH_ROW (row, gap.alive) {
        const unsigned needed = hazard_wait_states(survey->rows[row], NULL);
        record(windows, (unsigned)row, (struct violation){.missing = needed ? needed - gap.wait_states : 0});
    }
}

static bool find_worst(struct windows *windows, row_set rows)
{
    windows->worst.hazard = NULL;
    walk_rows(windows, rows & ~windows->forwarding, 0, step_pair);
    EACH_ROW (row, rows & windows->forwarding) {
        const uint32_t sources = sources_of(windows->survey->rows[row], windows->then, NULL);
        if (sources & (sources - 1))
            walk_rows(windows, ROW(row), sources, step_forwarding);
    }
    return windows->worst.hazard;
}

static void cure_node(struct windows *windows, uint32_t index, row_set rows)
{
    struct survey *survey = windows->survey;
    const struct node *nodes = survey->function->nodes;
    windows->then = &nodes[index];
    for (uint32_t head = head_of(survey, index); find_worst(windows, rows);) {
        struct violation *worst = &windows->worst;
        const bool starts_inside =
            !worst->first || (worst->first >= &nodes[head] && worst->first < windows->then);
        if (starts_inside || worst->hazard->shape == HAZARD_COUNTED)
            head = index;
        worst->place = head;
        add_violation(survey, *worst);
        /* A cure further up may leave a lesser case of the same row. */
        if (head == index)
            rows &= ~ROW(windows->worst_row);
        head = index;
    }
}

void find_window_hazards(struct survey *survey, row_set rows)
{
    struct windows windows = {.survey = survey};
    EACH_ROW (row, rows)
        sort_row(&windows, (unsigned)row);
    struct recent *recent = recent_new(survey, rows, &windows.reach);
    for (uint32_t index = 0; index < survey->function->node_count; index++) {
        const row_set suspects = recent_rows(recent, index);
        if (suspects)
            cure_node(&windows, index, suspects);
    }
}
