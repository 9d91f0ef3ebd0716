#include "passes/hazards/parity.h"

#include "isa/semantics/fold.h"
#include "passes/flow/dataflow.h"

#define IF_COPY_IS(bit) (UINT64_C(1) << (2 * MAX_CONDITIONS + (bit)))

/* A test against a number below SMALL answers for any count as it does for one of these. */
enum { SMALL = 4, EVEN_COUNTS = 0x55, ALL_COUNTS = 0xff };
static const int32_t counts[] = {0, 1, 2, 3, SMALL, SMALL + 1, INT32_MIN, INT32_MIN + 1};

struct pairs {
    uint8_t counts[2]; /* a set of those, by the copy's low bit */
};

struct parity {
    const struct function *function;
    unsigned counter, copy;
    struct pairs *at_start, (*on_edges)[FEWEST_EDGES]; /* by block */
    uint32_t block;                                    /* at hand */
};

/* Its sources, if they are one SGPR and then a number. */
static const struct operand *register_and_number(const struct node *node)
{
    const struct operand *source = node->operands + (node->operand_count && !node->operands->reads);
    return node->traits & TRAIT_SALU && source + 1 < node->operands + node->operand_count &&
                   source->kind == OPERAND_REGISTER && source->reg.count == 1 &&
                   source[1].kind == OPERAND_CONSTANT
               ? source
               : NULL;
}

static bool tests_low_bit(const struct node *node, const struct operand *source)
{
    return node->action == DOES_TEST_BIT ? !source[1].constant
                                         : node->action == DOES_AND && source[1].constant == 1;
}

/* What the block's branch goes by, if that tests an SGPR against a number and the SGPR is still the same. */
static const struct node *test_of(const struct function *function, const struct block *block)
{
    const struct node *branch = &function->nodes[block->end - (block->end > 0)];
    const struct node *test = block->first < block->end && branch->traits & TRAIT_ON_SCC
                                  ? writer_in_block(function, branch, REG_SCC)
                                  : NULL;
    const struct operand *source = test ? register_and_number(test) : NULL;
    for (const struct node *node = test; source && node < branch; node++) {
        if (node_writes(node, source->reg.first) || node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS))
            return NULL;
    }
    return source ? test : NULL;
}

static void split_by_branch(const struct parity *parity, const struct node *branch, struct pairs pairs)
{
    const struct function *function = parity->function;
    struct pairs *edges = parity->on_edges[branch->block];
    edges[EDGE_NEXT] = edges[EDGE_TAKEN] = pairs;
    const struct block *block = &function->blocks.at[branch->block];
    const struct node *test = test_of(function, block);
    if (!test || block->successors[EDGE_NEXT] == block->successors[EDGE_TAKEN])
        return;
    const struct operand *source = register_and_number(test);
    const bool is_of_counter = source->reg.first == parity->counter;
    if (tests_low_bit(test, source)
            ? !is_of_counter && source->reg.first != parity->copy
            : !is_of_counter || !(test->traits & TRAIT_COMPARE) || test->action == DOES_TEST_BIT ||
                  (uint64_t)source[1].constant >= SMALL)
        return;
    for (unsigned pair = 0; pair < 2 * COUNT_OF(counts); pair++) {
        const unsigned bit = pair % 2, count = pair / 2;
        struct folded folded;
        if (isa_fold(&function->target, test->code, is_of_counter ? counts[count] : (int32_t)bit,
                     (int32_t)source[1].constant, &folded))
            edges[folded.scc == !(branch->traits & TRAIT_ON_ZERO) ? EDGE_NEXT : EDGE_TAKEN].counts[bit] &=
                ~(1U << count);
    }
}

static bool may_write(const struct node *node, unsigned reg)
{
    return node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS) || node_writes(node, reg);
}

static bool is_register_move(const struct node *node)
{
    return is_scalar_move(node) && node->operand_count == 2 && node->operands[0].reg.count == 1 &&
           node->operands[1].kind == OPERAND_REGISTER;
}

static uint8_t counts_after(const struct parity *parity, const struct node *node, uint8_t before)
{
    const struct operand *source = register_and_number(node);
    if (!source || source->reg.first != parity->counter ||
        (node->action != DOES_ADD && node->action != DOES_SUBTRACT))
        return before ? ALL_COUNTS : 0;
    const unsigned flip = source[1].constant & 1 ? ALL_COUNTS : 0;
    return (uint8_t)((before & EVEN_COUNTS ? EVEN_COUNTS ^ flip : 0) |
                     (before & ~EVEN_COUNTS ? ~EVEN_COUNTS ^ flip : 0));
}

static void step(void *context, const struct node *node, void *state)
{
    struct parity *parity = context;
    struct pairs *pairs = state;
    for (unsigned bit = 0; bit < 2 && may_write(node, parity->counter); bit++)
        pairs->counts[bit] = counts_after(parity, node, pairs->counts[bit]);
    if (may_write(node, parity->copy)) {
        const uint8_t any = pairs->counts[0] | pairs->counts[1];
        const bool is_copied = is_register_move(node) && node_reads(node, parity->counter);
        *pairs =
            is_copied ? (struct pairs){{any & EVEN_COUNTS, any & ~EVEN_COUNTS}} : (struct pairs){{any, any}};
    }
    parity->block = node->block;
    if (node_index(parity->function, node) + 1 == parity->function->blocks.at[node->block].end)
        split_by_branch(parity, node, *pairs);
}

static struct pairs pairs_on_edge(const struct parity *parity, uint32_t from, uint32_t to)
{
    return parity->on_edges[from][parity->function->blocks.at[from].successors[EDGE_TAKEN] == to];
}

static bool join(void *context, void *into, const void *from)
{
    const struct parity *parity = context;
    struct pairs *pairs = into;
    const struct pairs old = *pairs,
                       more = pairs_on_edge(parity, parity->block, (uint32_t)(pairs - parity->at_start));
    (void)from;
    pairs->counts[0] |= more.counts[0];
    pairs->counts[1] |= more.counts[1];
    return memcmp(pairs, &old, sizeof old) != 0;
}

/* The first move to an SGPR whose low bit a branch tests. */
static const struct node *find_copy(const struct function *function)
{
    bool is_tested[REG_ELSEWHERE] = {0}, has_test = false;
    VEC_EACH (block, &function->blocks) {
        const struct node *test = test_of(function, block);
        const struct operand *source = test ? register_and_number(test) : NULL;
        if (source && source->reg.first < REG_ELSEWHERE && tests_low_bit(test, source))
            has_test = is_tested[source->reg.first] = true;
    }
    for (const struct node *node = function->nodes; has_test && node < function->nodes + function->node_count;
         node++) {
        if (is_register_move(node) && node->operands[1].reg.first < REG_M0 &&
            is_tested[node->operands[0].reg.first] && !node_reads(node, node->operands[0].reg.first))
            return node;
    }
    return NULL;
}

const struct parity *find_parity(const struct function *function)
{
    const struct node *move = find_copy(function);
    if (!move)
        return NULL;
    struct parity *parity = ARENA_NEW(function->arena, struct parity);
    *parity = (struct parity){
        function, move->operands[1].reg.first, move->operands[0].reg.first,
        .at_start = ARENA_ARRAY(function->arena, struct pairs, function->blocks.count),
        (void *)ARENA_ARRAY(function->arena, struct pairs, (size_t)FEWEST_EDGES * function->blocks.count)};
    memset(parity->on_edges, ALL_COUNTS, sizeof *parity->on_edges); /* from the empty first block */
    dataflow_solve(function, &(struct dataflow){FORWARD, sizeof(struct pairs), step, join, parity},
                   parity->at_start);
    return parity;
}

struct outcome_change parity_change_at(const struct parity *parity, const struct node *node)
{
    const outcomes changed = may_write(node, parity->copy) ? IF_COPY_IS(0) | IF_COPY_IS(1) : 0;
    return (struct outcome_change){changed, changed};
}

outcomes parity_on_edge(const struct parity *parity, uint32_t from, uint32_t to, outcomes possible)
{
    const struct pairs pairs = pairs_on_edge(parity, from, to);
    for (unsigned bit = 0; bit < 2; bit++)
        possible &= pairs.counts[bit] ? ALL_OUTCOMES : ~IF_COPY_IS(bit);
    return possible & (IF_COPY_IS(0) | IF_COPY_IS(1)) ? possible : 0;
}
