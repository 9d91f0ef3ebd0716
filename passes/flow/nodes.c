/* Reads an extent of code into nodes, and works out where its branches and calls lead. */
#include <stdlib.h>

#include "base/bisect.h"
#include "base/number_map.h"
#include "isa/effects/counters.h"
#include "passes/flow/data.h"
#include "program/evaluate.h"
#include "program/kernel/kernel.h"
#include "program/layout.h"

enum { LOOK_BACK = 256, RECENT_NODES = 512 };

struct node_reader {
    struct function *function;
    VEC(struct node) nodes;
    VEC(struct symbol *) callees;
    bool takes_address;            /* in an instruction of the source */
    uint32_t recent[RECENT_NODES]; /* by the hash of an instruction: 1 + the last node with it, or 0 */
};

static bool have_same_operands(const struct instruction *a, const struct instruction *b)
{
    return memcmp(a->words, b->words, sizeof a->words) == 0 && a->form == b->form &&
           a->partner == b->partner && a->wave_size == b->wave_size &&
           a->address_dwords == b->address_dwords && a->pending == b->pending;
}

/* Decoding is most of the work of reading nodes, so one that repeats a recent node shares its operands. */
static void find_operands(struct node_reader *reader, struct node *node)
{
    const struct instruction *code = node->code;
    uint32_t *recent =
        &reader->recent[hash_number((uint64_t)code->words[1] << 32 | code->words[0]) % RECENT_NODES];
    const struct node *earlier = *recent ? &reader->nodes.at[*recent - 1] : NULL;
    *recent = reader->nodes.count;
    if (earlier && have_same_operands(earlier->code, code)) {
        node->operands = earlier->operands;
        node->operand_count = earlier->operand_count;
        node->writes_exec = earlier->writes_exec;
        return;
    }
    struct operand operands[MAX_OPERANDS];
    node->operand_count = (uint8_t)isa_operands(&reader->function->target, code, operands);
    node->operands = arena_copy(reader->function->arena, operands, node->operand_count * sizeof *operands);
    node->writes_exec = node_writes(node, REG_EXEC_LO) || node_writes(node, REG_EXEC_HI);
}

/* Its target is an offset until all nodes are read. */
static void aim_directly(struct node_reader *reader, struct node *node, int64_t distance)
{
    const struct function *function = reader->function;
    struct value value = {0};
    int64_t offset = node->offset + node->code->size + distance;
    if (node->item->kind == ITEM_INSTRUCTION && node->item->expr)
        value = expr_evaluate(function->program, node->item->expr);
    if (value.plus && !value.fault && !value.minus) {
        const bool is_here = value.plus->kind == SYMBOL_LABEL && value.plus->section == function->section;
        *VEC_LAST(&reader->callees) = value.constant ? NULL : value.plus;
        offset = is_here ? value.plus->value + value.constant : NONE;
    }
    node->target = offset >= 0 && offset < NONE ? (uint32_t)offset : NONE;
}

static void add_node(struct node_reader *reader, const struct item *item, const struct instruction *code,
                     uint32_t offset)
{
    static const struct operand no_operands[1];
    struct function *function = reader->function;
    struct node *node = VEC_PUSH(function->arena, &reader->nodes);
    *node = (struct node){.code = code,
                          .item = item,
                          .operands = no_operands,
                          .offset = offset,
                          .block = NONE,
                          .target = NONE,
                          .is_inserted = item->reason};
    *VEC_PUSH(function->arena, &reader->callees) = NULL;
    if (!code)
        return;
    node->traits = isa_traits(code);
    node->action = (uint8_t)isa_action(code);
    node->starts_access = isa_counter_kinds(code);
    node->fills_quads = isa_writes_whole_quads(code);
    find_operands(reader, node);
    function->traits |= node->traits;
    function->actions[node->action / 64] |= UINT64_C(1) << node->action % 64;
    reader->takes_address |= makes_address(code) && !node->is_inserted;
    int64_t distance;
    if (node->traits & (TRAIT_BRANCH | TRAIT_CALL) && isa_branch_distance(code, &distance))
        aim_directly(reader, node, distance);
}

/* People write as `.long` what their assembler did not know. Returns where the next instruction starts. */
static uint32_t add_data(struct node_reader *reader, const struct item *item, uint32_t at, uint32_t end)
{
    struct function *function = reader->function;
    const struct section *section = function->section;
    struct target target = function->target;
    /* Padding has no bytes yet while managed functions are planned. */
    if (!section->bytes && item->kind == ITEM_ALIGN)
        return end;
    if (reader->nodes.count && VEC_LAST(&reader->nodes)->code)
        target.wave_size = VEC_LAST(&reader->nodes)->code->wave_size;
    while (at < end) {
        struct instruction *code = ARENA_NEW(function->arena, struct instruction);
        bool known = decode_data(function->map, section, &target, item, at, code) == DATA_DECODED;
        add_node(reader, item, known ? code : NULL, at);
        /* Padding and tables can be long, and nothing is learnt from the rest of them. */
        if (!known || (isa_traits(code) & TRAIT_ENDS_PROGRAM && item->kind != ITEM_BYTES) ||
            (item->kind != ITEM_BYTES && at - item->offset >= LOOK_BACK))
            return known && at + code->size > end ? at + code->size : end;
        at += code->size;
    }
    return at;
}

static uint32_t node_among(const struct node *nodes, uint32_t at, uint32_t end, int64_t offset)
{
    BISECT(at, end, i, nodes[i].offset < offset);
    return at < end && nodes[at].offset == offset ? at : NONE;
}

uint32_t node_at(const struct function *function, int64_t offset)
{
    const uint32_t count = function->node_count - function->copy_count;
    return function->nodes ? node_among(function->nodes, 0, count, offset) : NONE;
}

/* Most branches lead close by, so the search widens from the branch. */
static uint32_t node_near(const struct function *function, uint32_t from, int64_t offset)
{
    const struct node *nodes = function->nodes;
    uint32_t low = from, end = from + 1;
    for (uint32_t step = 1; low && nodes[low].offset > offset; step *= 2)
        low -= step < low ? step : low;
    for (uint32_t step = 1; end < function->node_count && nodes[end - 1].offset < offset; step *= 2)
        end += step < function->node_count - end ? step : function->node_count - end;
    return node_among(nodes, low, end, offset);
}

/* Turns offsets into nodes. Far branches mostly share their target, such as a shader's early exit. */
static void resolve_targets(struct function *function)
{
    enum { CLOSE_BY = 1024 }; /* bytes */
    uint32_t far = 0;
    for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        const uint32_t offset = node->target;
        if (offset == NONE)
            continue;
        node->target = function->nodes[far].offset == offset
                           ? far
                           : node_near(function, node_index(function, node), offset);
        if (node->target != NONE && llabs((int64_t)offset - node->offset) > CLOSE_BY)
            far = node->target;
    }
}

void read_nodes(struct function *function, const struct extent *extent)
{
    struct node_reader reader = {.function = function};
    VEC_RESERVE(function->arena, &reader.nodes, extent->end_item - extent->first_item);
    VEC_RESERVE(function->arena, &reader.callees, reader.nodes.capacity);
    uint32_t next = extent->start;
    for (uint32_t i = extent->first_item; i < extent->end_item; i++) {
        const struct item *item = &extent->section->items.at[i];
        uint32_t end = item_end(item);
        if (item->offset >= extent->end)
            break;
        if (item->kind == ITEM_INSTRUCTION)
            add_node(&reader, item, &item->instruction, item->offset);
        else if (next < end)
            end = add_data(&reader, item, next > item->offset ? next : item->offset, end);
        next = end > next ? end : next;
    }
    function->nodes = reader.nodes.at;
    function->callees = reader.callees.at;
    function->node_count = reader.nodes.count;
    if (reader.nodes.count)
        VEC_LAST(&reader.nodes)->is_last = true;
    int64_t preloaded = 0;
    if (extent->kernel && kernel_value(function->program, extent->kernel, KD_PRELOAD_LENGTH, &preloaded) &&
        preloaded) {
        const uint32_t second = node_at(function, extent->start + PRELOAD_ENTRY_OFFSET);
        function->second_entry = second == NONE ? 0 : second;
    }
    resolve_targets(function);
    if (function->traits & (TRAIT_INDIRECT | TRAIT_CALL))
        find_computed_targets(function, reader.takes_address);
}

const struct operand *node_operand(const struct node *node, enum word field)
{
    EACH_OPERAND (operand, node) {
        if (operand->field == field)
            return operand;
    }
    return NULL;
}

bool node_reads(const struct node *node, unsigned reg)
{
    EACH_OPERAND (operand, node) {
        if (operand->reads && covers(operand, reg))
            return true;
    }
    return false;
}

bool node_writes(const struct node *node, unsigned reg)
{
    EACH_OPERAND (operand, node) {
        if (operand->writes && covers(operand, reg))
            return true;
    }
    return false;
}

const struct node *writer_in_block(const struct function *function, const struct node *node, unsigned reg)
{
    for (unsigned steps = 0; steps < LOOK_BACK && node > function->nodes && node[-1].block == node->block;
         steps++) {
        if (node_writes(--node, reg))
            return node;
    }
    return NULL;
}
