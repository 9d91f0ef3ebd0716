/* Which parts of the stack does a `func` use?
 *
 * Needs:   the control-flow graph.
 * Tracks:  the SGPRs that hold s32's value at entry plus a constant, through copies and additions.
 * Joins:   paths that disagree yield "somewhere on the stack", which is final, so loops settle.
 * Limits:  s32 itself must always be known. An address that reaches anything else has escaped. */
#include <string.h>

#include "passes/managed/frame.h"
#include "passes/worklist.h"
#include "program/evaluate.h"

enum pointer_kind { POINTER_NONE, POINTER_KNOWN, POINTER_VAGUE };
enum { WIDEST_ACCESS = 16, UNTRACKED = UINT8_MAX };

/* As in `struct stack_use`, but in the units of s32. */
struct pointer {
    enum pointer_kind kind;
    int32_t offset, level;
};

static const struct pointer vague = {POINTER_VAGUE, 0, INT32_MAX};

/* Few SGPRs ever hold an address, and only those have a place in a state. s32 has the first. */
struct tracker {
    struct frame *frame;
    uint8_t place[REG_VCC_HI + 1];
    unsigned count;
};

static unsigned place_of(const struct tracker *tracker, unsigned reg)
{
    return reg < COUNT_OF(tracker->place) ? tracker->place[reg] : UNTRACKED;
}

static bool read_constant(const struct function *function, const struct node *node,
                          const struct operand *operand, uint32_t *constant)
{
    struct value value = {.constant = operand->constant};
    if (operand->kind == OPERAND_PENDING)
        value = expr_evaluate(function->program, node->item->expr);
    *constant = (uint32_t)value.constant;
    return operand->kind != OPERAND_REGISTER && value_is_constant(&value);
}

/* For a scalar `operands[0] = source + amount`, the source; else NULL. */
static const struct operand *offset_source(const struct function *function, const struct node *node,
                                           uint32_t *amount)
{
    bool subtracts = node->action == DOES_SUBTRACT;
    if (!(node->traits & TRAIT_SALU) || (node->action != DOES_MOVE && node->action != DOES_ADD && !subtracts))
        return NULL;
    const struct operand *source = NULL;
    *amount = 0;
    EACH_OPERAND (operand, node) {
        if (operand->kind != OPERAND_REGISTER) {
            if ((subtracts && !source) || !read_constant(function, node, operand, amount))
                return NULL;
        } else if (operand->reads) {
            if (source || operand->reg.count != 1)
                return NULL;
            source = operand;
        }
    }
    *amount = subtracts ? -*amount : *amount;
    return node->operands[0].reg.first <= REG_VCC_HI ? source : NULL;
}

static void choose_tracked(struct tracker *tracker)
{
    const struct function *function = tracker->frame->function;
    memset(tracker->place, UNTRACKED, sizeof tracker->place);
    tracker->place[REG_STACK_POINTER] = (uint8_t)tracker->count++;
    for (unsigned before = 0; before < tracker->count;) {
        before = tracker->count;
        for (const struct node *node = function->nodes; node < function->nodes + function->node_count;
             node++) {
            uint32_t amount;
            const struct operand *source = offset_source(function, node, &amount);
            if (source && place_of(tracker, source->reg.first) != UNTRACKED &&
                place_of(tracker, node->operands[0].reg.first) == UNTRACKED)
                tracker->place[node->operands[0].reg.first] = (uint8_t)tracker->count++;
        }
    }
}

static struct pointer pointer_in(const struct tracker *tracker, const struct pointer *state, unsigned reg)
{
    unsigned place = place_of(tracker, reg);
    return place == UNTRACKED ? (struct pointer){POINTER_NONE, 0, 0} : state[place];
}

static void step(const struct tracker *tracker, const struct node *node, struct pointer *state)
{
    uint32_t amount;
    const struct operand *source = offset_source(tracker->frame->function, node, &amount);
    struct pointer result = pointer_in(tracker, state, source ? source->reg.first : REG_NULL);
    if (result.kind == POINTER_KNOWN)
        result.offset = (int32_t)((uint32_t)result.offset + amount);
    EACH_OPERAND (operand, node) {
        if (!operand->writes || operand->kind != OPERAND_REGISTER)
            continue;
        for (unsigned reg = operand->reg.first; reg < operand->reg.first + operand->reg.count; reg++) {
            if (place_of(tracker, reg) != UNTRACKED)
                state[place_of(tracker, reg)] = result;
        }
    }
    state[0].level = state[0].kind == POINTER_KNOWN ? state[0].offset : state[0].level;
}

static bool join(struct pointer *into, const struct pointer *from, unsigned count)
{
    bool changed = false;
    for (unsigned i = 0; i < count; i++) {
        if (into[i].kind == POINTER_VAGUE ||
            (into[i].kind == from[i].kind && into[i].offset == from[i].offset &&
             into[i].level == from[i].level))
            continue;
        into[i] = vague;
        changed = true;
    }
    return changed;
}

/* Returns each block's state at its start. */
static struct pointer **follow_pointers(const struct tracker *tracker)
{
    const struct function *function = tracker->frame->function;
    struct pointer **starts = ARENA_ARRAY(function->arena, struct pointer *, function->blocks.count);
    struct pointer state[COUNT_OF(tracker->place)] = {{POINTER_KNOWN, 0, 0}};
    size_t size = tracker->count * sizeof *state;
    starts[0] = arena_copy(function->arena, state, size);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        memcpy(state, starts[index], size);
        EACH_NODE (node, function, block)
            step(tracker, node, state);
        for (const uint32_t *next = block->successors; next < block->successors + EDGE_COUNT; next++) {
            if (*next != NONE && !starts[*next])
                starts[*next] = arena_copy(function->arena, state, size);
            else if (*next != NONE && join(starts[*next], state, tracker->count))
                worklist_add(&list, *next);
        }
    }
    return starts;
}

static struct stack_use *add_use(struct frame *frame, enum stack_use_kind kind, const struct node *node,
                                 struct pointer pointer)
{
    struct stack_use *use = VEC_PUSH(frame->function->arena, &frame->uses);
    int64_t start = pointer.offset / frame->scale;
    *use = (struct stack_use){
        .kind = kind, .node = node, .start = start, .end = start, .level = pointer.level / frame->scale};
    return use;
}

static void add_read(struct frame *frame, const struct node *node, const struct operand *operand,
                     struct pointer pointer)
{
    bool is_base =
        node->traits & TRAIT_VMEM && (operand->field == WORD_SOFFSET || operand->field == WORD_SADDR);
    if (!is_base || pointer.kind == POINTER_VAGUE) {
        add_use(frame, STACK_ESCAPE, node, pointer);
        return;
    }
    enum stack_use_kind kind = node->traits & TRAIT_STORE ? STACK_STORE : STACK_LOAD;
    struct stack_use *use =
        add_use(frame, node_operand(node, WORD_VADDR) ? STACK_ESCAPE : kind, node, pointer);
    const struct operand *data = node_operand(node, WORD_VDATA);
    use->start += isa_memory_offset(node->code);
    use->end = use->start + (data ? data->reg.count * SLOT_BYTES : WIDEST_ACCESS);
}

static void add_reads(const struct tracker *tracker, const struct node *node, const struct pointer *state)
{
    EACH_OPERAND (operand, node) {
        if (!operand->reads || operand->kind != OPERAND_REGISTER)
            continue;
        for (unsigned reg = operand->reg.first; reg < operand->reg.first + operand->reg.count; reg++) {
            if (pointer_in(tracker, state, reg).kind != POINTER_NONE)
                add_read(tracker->frame, node, operand, pointer_in(tracker, state, reg));
        }
    }
}

static bool refuse_lost_pointer(const struct frame *frame, const struct node *node)
{
    return diag_error(FRAME_DIAGS(frame), node_where(node),
                      "cannot place the caller's saved registers, because the frame has no fixed size here; "
                      "move s32 upwards by constants only, and alike on every path");
}

static bool add_uses_of_block(const struct tracker *tracker, const struct block *block, struct pointer *state)
{
    struct frame *frame = tracker->frame;
    EACH_NODE (node, frame->function, block) {
        uint32_t amount;
        const struct operand *source = offset_source(frame->function, node, &amount);
        int32_t level = source ? pointer_in(tracker, state, source->reg.first).level : 0;
        if (!source)
            add_reads(tracker, node, state);
        step(tracker, node, state);
        if (state[0].kind != POINTER_KNOWN || state[0].offset < 0)
            return refuse_lost_pointer(frame, node);
        if (source && node_writes(node, REG_STACK_POINTER)) {
            struct stack_use *move =
                add_use(frame, STACK_MOVE, node, (struct pointer){POINTER_KNOWN, state[0].offset, level});
            move->source = source->reg.first;
            move->amount = (int32_t)amount;
        } else if (node->traits & TRAIT_CALL && !is_subroutine_call(node)) {
            add_use(frame, STACK_CALL, node, state[0]);
        }
    }
    if ((block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL) && state[0].offset)
        return diag_error(
            FRAME_DIAGS(frame), node_where(&frame->function->nodes[block->end - 1]),
            "s32 is still %d above its value at entry; subtract that before leaving the function",
            state[0].offset);
    return true;
}

/* The graph does not lead into subroutines. */
static bool check_subroutines(const struct tracker *tracker)
{
    const struct function *function = tracker->frame->function;
    const struct node *user = NULL;
    bool has_subroutine = false;
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        has_subroutine |= is_subroutine_call(node);
        if (node->block != NONE || user)
            continue;
        EACH_OPERAND (operand, node) {
            if (operand->kind == OPERAND_REGISTER && place_of(tracker, operand->reg.first) != UNTRACKED)
                user = node;
        }
        user = node->traits & TRAIT_CALL ? node : user;
    }
    return !has_subroutine || !user ||
           diag_error(FRAME_DIAGS(tracker->frame), node_where(user),
                      "cannot place the caller's saved registers, because this subroutine uses the stack; "
                      "make it a function of its own, after .exec_end");
}

bool find_stack_uses(struct frame *frame)
{
    struct tracker tracker = {.frame = frame};
    choose_tracked(&tracker);
    struct pointer **starts = follow_pointers(&tracker);
    for (uint32_t index = 0; index < frame->function->blocks.count; index++) {
        if (!add_uses_of_block(&tracker, &frame->function->blocks.at[index], starts[index]))
            return false;
    }
    return check_subroutines(&tracker);
}
