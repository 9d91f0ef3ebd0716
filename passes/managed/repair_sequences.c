/* Instructions that must stay together. */
#include "passes/managed/repair.h"

/* How far after `s_getpc_b64` the additions are looked for. */
enum { MAX_ADDRESS_STEPS = 64 };

static bool continues_block(const struct function *function, uint32_t at)
{
    return at < function->node_count && function->nodes[at].code &&
           function->nodes[at].block == function->nodes[at - 1].block;
}

static uint32_t clause_end(const struct function *function, uint32_t head)
{
    uint32_t at = head;
    for (unsigned left = isa_clause_length(function->nodes[head].code);
         left && continues_block(function, at + 1);)
        left -= !is_inserted(&function->nodes[++at]);
    return at;
}

/* The last instruction that takes a half of the result as `s_getpc_b64` left it, and adds a number to it. */
static uint32_t address_end(const struct function *function, uint32_t head)
{
    unsigned low = function->nodes[head].operands[0].reg.first;
    bool is_intact[2] = {true, true};
    uint32_t end = head;
    for (uint32_t at = head + 1; at - head <= MAX_ADDRESS_STEPS && continues_block(function, at); at++) {
        const struct node *node = &function->nodes[at];
        for (unsigned half = 0; half < 2; half++) {
            if (is_intact[half] && node_reads(node, low + half) && node_writes(node, REG_SCC))
                end = at;
            is_intact[half] &= !node_writes(node, low + half);
        }
    }
    return end;
}

uint32_t sequence_end(const struct function *function, uint32_t head)
{
    switch (function->nodes[head].action) {
    case DOES_CLAUSE:
        return clause_end(function, head);
    case DOES_GET_PC:
        return address_end(function, head);
    default:
        return head;
    }
}
