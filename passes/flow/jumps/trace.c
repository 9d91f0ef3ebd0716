#include "passes/flow/jumps/trace.h"

#include "passes/flow/scalars/step.h"

enum {
    MAX_DEPTH = 8,
    STEPS_PER_NODE = 128,
    FREE_STEPS = 1 << 22,
    STEPS_PER_JOIN = 16,
    STEPS_PER_OPTION = 2,
    PLACES_PER_NODE = 2,
    FREE_PLACES = 1 << 15
};

struct context {
    uint32_t caller, call, depth; /* a context and a node */
};

/* Where a run of code starts. Runs may overlap, since a target can turn up within one. */
struct start {
    spot place;
    struct scalar_state *state;
    uint32_t root;
    bool is_waiting;
};

/* How a register's numbers divide by the SCC that they give. */
struct test {
    bool is_known, can_give[2];
    unsigned reg; /* NONE unless it still holds a choice of them */
    struct scalar giving[2];
};

struct tracer {
    const struct function *function;
    struct arena *arena;
    struct trace *trace;
    struct scalar_machine machine;
    struct scalar_state at_entry;
    enum contexts kind;
    bool is_impossible;
    bool *is_leader, *was_run; /* by node */
    VEC(struct context) contexts;
    VEC(struct start) starts;
    struct number_map start_at, context_at; /* by spot; the latter's is that of the call */
    VEC(uint32_t) queue;
    VEC(spot) ruled_out;
    uint32_t root; /* code that no entry leads to must not disturb what earlier roots found */
    int64_t steps_left;
};

static void flow_to(struct tracer *tracer, spot place)
{
    uint32_t *index = number_map_at(&tracer->start_at, place);
    tracer->steps_left -= STEPS_PER_JOIN;
    tracer->is_leader[(uint32_t)place] = true;
    if (*index == NUMBER_ABSENT) {
        *index = tracer->starts.count;
        *VEC_PUSH(tracer->arena, &tracer->starts) =
            (struct start){place, arena_copy(tracer->arena, &tracer->machine.now, sizeof tracer->machine.now),
                           .root = tracer->root};
    } else if (tracer->starts.at[*index].root != tracer->root ||
               !machine_join(&tracer->machine, tracer->starts.at[*index].state)) {
        return;
    }
    if (!tracer->starts.at[*index].is_waiting)
        *VEC_PUSH(tracer->arena, &tracer->queue) = *index;
    tracer->starts.at[*index].is_waiting = true;
}

/* Code that swaps one pair with the pc is a coroutine, which has no caller. */
static bool opens_context(const struct node *node)
{
    return node->traits & TRAIT_CALL && !node_reads(node, node->operands[0].reg.first);
}

/* A jump to the node after a call that is still open returns from it. */
static uint32_t context_after(struct tracer *tracer, uint32_t context, uint32_t from, uint32_t to)
{
    const bool opens = opens_context(&tracer->function->nodes[from]);
    if (tracer->kind != CONTEXTS_BY_CALL)
        return context;
    for (uint32_t open = context; open; open = tracer->contexts.at[open].caller) {
        const struct context *called = &tracer->contexts.at[open];
        if (opens ? called->call == from : called->call + 1 == to)
            return opens ? open : called->caller;
    }
    const uint32_t depth = tracer->contexts.at[context].depth;
    if (!opens || depth == MAX_DEPTH)
        return context;
    uint32_t *index = number_map_at(&tracer->context_at, spot_of(context, from));
    if (*index == NUMBER_ABSENT) {
        *index = tracer->contexts.count;
        *VEC_PUSH(tracer->arena, &tracer->contexts) = (struct context){context, from, depth + 1};
    }
    return *index;
}

static struct aim *widen_aim(struct tracer *tracer, spot place, const struct scalar *address)
{
    struct trace *trace = tracer->trace;
    uint32_t *index = number_map_at(&trace->aim_at, place);
    if (*index == NUMBER_ABSENT) {
        *index = trace->aims.count;
        *VEC_PUSH(tracer->arena, &trace->aims) =
            (struct aim){place, *address, .is_impossible = tracer->is_impossible};
    }
    struct aim *aim = &trace->aims.at[*index];
    aim->address = scalar_either(tracer->function, &aim->address, address, CHOOSE_MANY);
    return aim;
}

/* A jump to the function's own start is a tail call, unless it is a kernel. */
static void list_targets(struct tracer *tracer, struct aim *aim, spot place)
{
    aim->targets.count = 0;
    EACH_OPTION (option, &aim->address) {
        const uint32_t target = node_at_address(tracer->function, option);
        if (target == NONE || (target == 0 && !tracer->function->kernel)) {
            aim->targets.count = 0;
            return;
        }
        *VEC_PUSH(tracer->arena, &aim->targets) =
            spot_of(context_after(tracer, context_of(place), (uint32_t)place, target), target);
    }
}

static void transfer(struct tracer *tracer, spot place)
{
    const struct function *function = tracer->function;
    const struct node *node = &function->nodes[(uint32_t)place];
    const struct operand *source = node_operand(node, WORD_SSRC0);
    struct scalar address = {.kind = SCALAR_UNKNOWN};
    if (source)
        address = machine_read(&tracer->machine, node, source);
    else if (node->target != NONE)
        address = (struct scalar){SCALAR_ADDRESS, .offset = (int32_t)function->nodes[node->target].offset};
    struct aim *aim = widen_aim(tracer, place, &address);
    list_targets(tracer, aim, place);
    const bool is_call = node->traits & TRAIT_CALL;
    const bool returns = is_call && (!aim->targets.count || function->local_calls == CALLS_RETURN);
    machine_step(&tracer->machine, node, returns);
    for (uint32_t i = 0; i < aim->targets.count && !returns; i++)
        flow_to(tracer, aim->targets.at[i]);
    if ((is_call ? returns : node_goes_on(node)) && !node->is_last)
        flow_to(tracer, place + 1);
}

/* Of an unknown, only the small values can be listed. They are one side of the test if all others give the
 * other side, and a few large ones tell that. */
static struct test bound_index(const struct tracer *tracer, const struct node *node, int32_t bound)
{
    static const int32_t large[] = {SMALL_INDEX + 1, SMALL_INDEX + 2, INT32_MAX, INT32_MIN, -1};
    struct test test = {.reg = NONE};
    struct folded folded, other;
    if (!(node->traits & TRAIT_COMPARE) || first_source(node)->kind != OPERAND_REGISTER ||
        (uint32_t)bound > SMALL_INDEX ||
        !isa_fold(&tracer->function->target, node->code, large[0], bound, &other))
        return test;
    for (unsigned i = 1; i < COUNT_OF(large); i++) {
        if (isa_fold(&tracer->function->target, node->code, large[i], bound, &folded) &&
            folded.scc != other.scc)
            return test;
    }
    VEC(struct scalar) small = {0};
    for (int32_t index = 0; index <= SMALL_INDEX; index++) {
        if (isa_fold(&tracer->function->target, node->code, index, bound, &folded) && folded.scc != other.scc)
            *VEC_PUSH(tracer->arena, &small) =
                (struct scalar){SCALAR_CONSTANT, .may_count = true, .offset = index};
    }
    if (!small.count)
        return test;
    test = (struct test){true, {true, true}, .reg = first_source(node)->reg.first};
    test.giving[!other.scc] = scalar_choice(tracer->function, small.at, small.count);
    return test;
}

static struct test run_test(const struct tracer *tracer, const struct node *node)
{
    const struct function *function = tracer->function;
    const struct operand *first = first_source(node), *second = second_source(node);
    const struct scalar a = machine_read(&tracer->machine, node, first),
                        b = machine_read(&tracer->machine, node, second);
    struct test test = {.reg = NONE};
    if (tracer->machine.choosing == CHOOSE_MANY && b.kind == SCALAR_CONSTANT &&
        (a.kind == SCALAR_UNKNOWN || a.kind == SCALAR_ENTRY))
        return bound_index(tracer, node, b.offset);
    if (a.kind == SCALAR_UNKNOWN || b.kind == SCALAR_UNKNOWN || (a.choice_count && b.choice_count))
        return test;
    VEC(struct scalar) giving[2] = {{0}};
    const struct scalar *several = b.choice_count ? &b : &a;
    EACH_OPTION (option, several) {
        int32_t x, y;
        struct folded folded;
        if (!scalar_number(function, several == &a ? option : &a, &x) ||
            !scalar_number(function, several == &b ? option : &b, &y) ||
            !isa_fold(&tracer->function->target, node->code, x, y, &folded))
            return (struct test){.reg = NONE};
        test.can_give[folded.scc] = true;
        if (several->choice_count)
            *VEC_PUSH(tracer->arena, &giving[folded.scc]) = *option;
    }
    test.is_known = true;
    if (!giving[0].count || !giving[1].count)
        return test;
    test.reg = (several == &a ? first : second)->reg.first;
    for (unsigned scc = 0; scc < 2; scc++)
        test.giving[scc] = scalar_choice(function, giving[scc].at, giving[scc].count);
    return test;
}

static void take_edge(struct tracer *tracer, spot place, const struct test *test, bool scc)
{
    if (test->is_known && !test->can_give[scc]) {
        *VEC_PUSH(tracer->arena, &tracer->ruled_out) = place;
        return;
    }
    if (test->is_known && test->reg != NONE)
        machine_put(&tracer->machine, test->reg, test->giving[scc]);
    flow_to(tracer, place);
}

static void branch(struct tracer *tracer, const struct node *node, uint32_t context, struct test *test)
{
    const bool is_taken_at = !(node->traits & TRAIT_ON_ZERO);
    test->is_known &= (node->traits & TRAIT_ON_SCC) != 0;
    if (node_goes_on(node) && !node->is_last)
        take_edge(tracer, spot_of(context, node_index(tracer->function, node) + 1), test, !is_taken_at);
    if (node->traits & TRAIT_BRANCH && node->target != NONE)
        take_edge(tracer, spot_of(context, node->target), test, is_taken_at);
}

static void run(struct tracer *tracer, spot place)
{
    struct test test = {.reg = NONE};
    for (;; place++) {
        const struct node *node = &tracer->function->nodes[(uint32_t)place];
        tracer->was_run[(uint32_t)place] = true;
        tracer->steps_left--;
        if (needs_aim(node)) {
            transfer(tracer, place);
            return;
        }
        if (node->traits & (TRAIT_SALU | TRAIT_PSEUDO) &&
            (node->traits & TRAIT_PSEUDO || node_writes(node, REG_SCC)))
            test = node->traits & TRAIT_PSEUDO ? (struct test){.reg = NONE} : run_test(tracer, node);
        if (test.reg != NONE && node_writes(node, test.reg))
            test.reg = NONE;
        machine_step(&tracer->machine, node, false);
        if (node->traits & TRAIT_BRANCH || !node_goes_on(node) || node->is_last) {
            branch(tracer, node, context_of(place), &test);
            return;
        }
        if (node->action == DOES_GET_PC && tracer->kind == CONTEXTS_BY_LAST_PC) {
            flow_to(tracer, spot_of((uint32_t)place + 1, (uint32_t)place + 1));
            return;
        }
        if (tracer->is_leader[(uint32_t)place + 1]) {
            flow_to(tracer, place + 1);
            return;
        }
    }
}

static bool is_spent(const struct tracer *tracer)
{
    return tracer->steps_left < (int64_t)(STEPS_PER_OPTION * tracer->machine.options_seen) ||
           tracer->starts.count > FREE_PLACES + PLACES_PER_NODE * tracer->function->node_count;
}

/* In sweeps, each in the order in which its starts were met. */
static void settle(struct tracer *tracer)
{
    for (uint32_t next = 0; next < tracer->queue.count && !is_spent(tracer); next++) {
        struct start *start = &tracer->starts.at[tracer->queue.at[next]];
        start->is_waiting = false;
        tracer->machine.now = *start->state;
        run(tracer, start->place);
    }
    tracer->queue.count = 0;
    tracer->root++;
}

static void enter(struct tracer *tracer, spot place)
{
    tracer->machine.now = tracer->at_entry;
    flow_to(tracer, place);
}

/* The graph keeps the edges that tests rule out, so what lies behind them needs its aims too. */
static void settle_with_ruled_out(struct tracer *tracer)
{
    settle(tracer);
    tracer->is_impossible = true;
    while (tracer->ruled_out.count && !is_spent(tracer)) {
        enter(tracer, tracer->ruled_out.at[--tracer->ruled_out.count]);
        settle(tracer);
    }
    tracer->is_impossible = false;
}

static void find_leaders_and_lanes(struct tracer *tracer)
{
    const struct function *function = tracer->function;
    const struct node *end = function->nodes + function->node_count;
    struct register_set links = {0};
    for (const struct node *node = function->nodes; node < end; node++) {
        if (node->target != NONE)
            tracer->is_leader[node->target] = true;
        if (node->traits & TRAIT_CALL || node->action == DOES_GET_PC)
            registers_put(&links, node->operands[0].reg.first, true);
    }
    for (const struct node *node = function->nodes; node < end && function->local_calls != CALLS_RETURN;
         node++) {
        if (node->action == DOES_WRITE_LANE && node->operands[1].kind == OPERAND_REGISTER &&
            registers_have(&links, node->operands[1].reg.first))
            machine_track_lane(&tracer->machine, node);
    }
}

bool trace_jumps(const struct function *function, enum contexts contexts, enum choosing choosing,
                 struct trace *trace)
{
    struct arena *arena = function->arena;
    *trace = (struct trace){.aim_at.arena = arena};
    struct tracer tracer = {function,
                            arena,
                            trace,
                            machine_new(function, VALUES_UNSTRUCTURED),
                            .kind = contexts,
                            .is_leader = ARENA_ARRAY(arena, bool, function->node_count),
                            .was_run = ARENA_ARRAY(arena, bool, function->node_count),
                            .start_at.arena = arena,
                            .context_at.arena = arena,
                            .steps_left = FREE_STEPS + (int64_t)STEPS_PER_NODE * function->node_count};
    tracer.machine.choosing = choosing;
    tracer.at_entry = tracer.machine.now;
    *VEC_PUSH(arena, &tracer.contexts) = (struct context){0};
    find_leaders_and_lanes(&tracer);
    enter(&tracer, 0);
    if (function->second_entry)
        enter(&tracer, function->second_entry);
    settle_with_ruled_out(&tracer);
    /* Subroutines, and code that only other functions lead to. */
    for (uint32_t at = 0; at < function->node_count && function->local_calls == CALLS_RETURN; at++) {
        if (!tracer.was_run[at]) {
            enter(&tracer, at);
            settle_with_ruled_out(&tracer);
        }
    }
    trace->context_count = tracer.contexts.count;
    return !is_spent(&tracer);
}
