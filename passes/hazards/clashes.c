#include "passes/hazards/clashes.h"

static bool is_return(const struct function *function, const struct node *node)
{
    const struct block *block = &function->blocks.at[node->block];
    return block->exit == EXIT_RETURN && node_index(function, node) == block->end - 1 &&
           function->stage == STAGE_FUNC;
}

static bool is_lds_read(const struct node *node)
{
    return node->traits & TRAIT_LDS && isa_reads_lds(node->code);
}

/* Loads fill no constants and no SCC. */
static bool is_storage(const struct operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->reg.first != REG_NULL &&
           (operand->reg.first < REG_ELSEWHERE || operand->reg.first >= REG_V0);
}

/* A load that keeps half of its register merges the halves when it lands, and so does not read it now. */
static bool reads_at_once(const struct node *node, const struct operand *operand)
{
    return operand->reads &&
           !(operand->writes && node->traits & TRAIT_LOAD && !(node->traits & TRAIT_ATOMIC));
}

static bool overwrites_in_order(const struct function *function, const struct node *node,
                                const struct flight *flight, bool is_wary)
{
    struct access later[MAX_ACCESSES];
    return node_accesses(function, node, later) &&
           isa_overwrites_in_order(&function->target, flight->access, later[0], is_wary);
}

static struct clash operand_clash(const struct function *function, const struct node *node,
                                  const struct operand *operand, const struct flight *flight, bool is_wary)
{
    const unsigned operand_end = operand->reg.first + operand->reg.count;
    const unsigned first = operand->reg.first > flight->first ? operand->reg.first : flight->first;
    const unsigned end = operand_end < flight->end ? operand_end : flight->end;
    if (first >= end)
        return (struct clash){.kind = CLASH_NONE};
    const struct reg reg = {(uint16_t)first, (uint8_t)(end - first), HALF_NONE};
    if (access_holds_sources(flight->access)) {
        const bool counts = is_wary || (flight->access.kind == ACCESS_EXPORT && first >= REG_V0);
        return (struct clash){counts && operand->writes ? CLASH_OVERWRITE : CLASH_NONE, reg};
    }
    if (reads_at_once(node, operand))
        return (struct clash){CLASH_READ, reg};
    const bool overwrites = operand->writes && !overwrites_in_order(function, node, flight, is_wary);
    return (struct clash){overwrites ? CLASH_OVERWRITE : CLASH_NONE, reg};
}

/* m0 may lead it to any register above one that it names. With no VGPR of its own it turns indexing on. */
static bool may_index(const struct node *node, const struct flight *flight)
{
    bool names_any = false;
    EACH_OPERAND (operand, node) {
        if (operand->field == WORD_NONE || !is_storage(operand) || node_writes(node, REG_M0))
            continue;
        if (operand->reg.first < flight->end && is_vector_register(operand) == (flight->first >= REG_V0))
            return true;
        names_any = true;
    }
    return !names_any && flight->end > REG_V0;
}

static enum clash_kind lds_clash(const struct node *node, enum access_kind kind)
{
    if (is_barrier(node) && (kind == ACCESS_LDS_WRITE || kind == ACCESS_LOAD_TO_LDS))
        return CLASH_BARRIER;
    return kind == ACCESS_LOAD_TO_LDS && is_lds_read(node) ? CLASH_LDS_READ : CLASH_NONE;
}

struct clash find_clash(const struct function *function, const struct node *node, const struct flight *flight,
                        bool is_wary)
{
    struct clash found = {.kind = lds_clash(node, flight->access.kind)};
    EACH_OPERAND (operand, node) {
        if (!is_storage(operand))
            continue;
        const struct clash clash = operand_clash(function, node, operand, flight, is_wary);
        if (clash.kind && (!found.kind || clash.kind < found.kind))
            found = clash;
    }
    if (found.kind)
        return found;
    if (is_wary && node->traits & TRAIT_INDEXES_REGISTERS && flight_is_load(flight) &&
        may_index(node, flight))
        return (struct clash){CLASH_READ, {flight->first, (uint8_t)(flight->end - flight->first), HALF_NONE}};
    if (is_return(function, node) &&
        (is_wary ? flight->access.counter != COUNTER_STORE : flight_is_load(flight)))
        return (struct clash){.kind = CLASH_RETURN};
    return found;
}

bool may_clash(const struct scoreboard *board, const struct node *node)
{
    if (!node->code || !board->flights.count)
        return false;
    if (clashes_widely(node) || is_lds_read(node))
        return true;
    if (!board->holds_any)
        return false;
    EACH_OPERAND (operand, node) {
        if (is_storage(operand) && registers_have_any(&board->held, operand->reg))
            return true;
    }
    return false;
}
