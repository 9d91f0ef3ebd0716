/* Which parts of the stack does a `func` use?
 *
 * Needs:   the values of the SGPRs.
 * Limits:  s32 itself must always be known. An address that reaches anything but a copy or the addition of a
 *          constant has escaped. */
#include "passes/flow/values.h"
#include "passes/managed/frame/frame.h"

enum { WIDEST_ACCESS = 16 };

struct tracker {
    struct frame *frame;
    struct values *values;
    struct register_set pointers; /* that hold an address on the stack at some point */
    struct register_set written;
};

static struct stack_use *add_use(struct frame *frame, enum stack_use_kind kind, const struct node *node,
                                 struct scalar pointer)
{
    struct stack_use *use = VEC_PUSH(frame->function->arena, &frame->uses);
    int64_t start = pointer.offset / frame->scale;
    int64_t level = pointer.kind == SCALAR_ENTRY ? pointer.level : INT32_MAX;
    *use = (struct stack_use){
        .kind = kind, .node = node, .start = start, .end = start, .level = level / frame->scale};
    return use;
}

static void add_read(struct frame *frame, const struct node *node, const struct operand *operand,
                     struct scalar pointer)
{
    bool is_base =
        node->traits & TRAIT_VMEM && (operand->field == WORD_SOFFSET || operand->field == WORD_SADDR);
    if (!is_base || pointer.kind != SCALAR_ENTRY) {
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

static void add_reads(const struct tracker *tracker, const struct node *node)
{
    EACH_OPERAND (operand, node) {
        if (!operand->reads || operand->kind != OPERAND_REGISTER)
            continue;
        for (unsigned reg = operand->reg.first; reg < operand->reg.first + operand->reg.count; reg++) {
            const struct scalar value = value_before(tracker->values, node, reg);
            if (is_on_stack(value))
                add_read(tracker->frame, node, operand, value);
        }
    }
}

static bool refuse_lost_pointer(const struct frame *frame, const struct node *node)
{
    return diag_error(frame->diags, node_where(node),
                      "cannot place the caller's saved registers, because the frame has no fixed size here; "
                      "move s32 upwards by constants only, and alike on every path");
}

/* For a scalar `operands[0] = address + constant`, the operand with the address; else NULL. */
static const struct operand *offset_source(const struct tracker *tracker, const struct node *node)
{
    const bool subtracts = node->action == DOES_SUBTRACT;
    if (!(node->traits & TRAIT_SALU) ||
        (node->action != DOES_MOVE && node->action != DOES_ADD && !subtracts) ||
        node->operands[0].reg.count != 1 || node->operands[0].reg.first > REG_VCC_HI)
        return NULL;
    const struct operand *source = NULL;
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER && !operand->reads)
            continue;
        const struct scalar value = value_of_operand(tracker->values, node, operand);
        if (is_on_stack(value) && !source)
            source = operand;
        else if (value.kind != SCALAR_CONSTANT || (subtracts && !source))
            return NULL;
    }
    return source;
}

/* The restores reach the stack through s[0:3], unless that is flat. */
static bool check_descriptor(const struct tracker *tracker, const struct node *exit)
{
    for (unsigned reg = REG_STACK_DESCRIPTOR; reg < REG_STACK_DESCRIPTOR + 4 && !tracker->frame->is_flat;
         reg++) {
        const struct scalar value = value_before(tracker->values, exit, reg);
        if (registers_have(&tracker->written, reg) &&
            (value.kind != SCALAR_ENTRY || value.reg != reg || value.offset))
            return diag_error(
                tracker->frame->diags, node_where(exit),
                "the caller's registers are restored here through the stack's descriptor in s[0:3], "
                "but this func may have changed s%u; use another SGPR",
                reg - REG_S0);
    }
    return true;
}

static bool add_uses_of_block(struct tracker *tracker, const struct block *block)
{
    struct frame *frame = tracker->frame;
    struct scalar pointer = {0};
    EACH_NODE (node, frame->function, block) {
        EACH_OPERAND (operand, node) {
            if (operand->writes)
                registers_put_range(&tracker->written, operand->reg, true);
        }
        const struct operand *source = offset_source(tracker, node);
        const struct scalar from = value_before(tracker->values, node, source ? source->reg.first : REG_NULL);
        if (source)
            registers_put_range(&tracker->pointers, node->operands[0].reg, true);
        else
            add_reads(tracker, node);
        pointer = value_after(tracker->values, node, REG_STACK_POINTER);
        const bool moves = node_writes(node, REG_STACK_POINTER);
        if (pointer.kind != SCALAR_ENTRY || !is_on_stack(pointer) || pointer.offset < 0 || (moves && !source))
            return refuse_lost_pointer(frame, node);
        if (moves) {
            struct stack_use *move = add_use(frame, STACK_MOVE, node, pointer);
            move->level = from.level / frame->scale;
            move->source = source->reg.first;
            move->amount = (int32_t)((int64_t)pointer.offset - from.offset);
        } else if (node->traits & TRAIT_CALL && !is_subroutine_call(node)) {
            add_use(frame, STACK_CALL, node, pointer);
        }
    }
    if ((block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL) && pointer.offset)
        return diag_error(
            frame->diags, node_where(&frame->function->nodes[block->end - 1]),
            "s32 is still %d above its value at entry; subtract that before leaving the function",
            pointer.offset);
    return true;
}

/* The graph does not lead into subroutines. */
static bool check_subroutines(const struct tracker *tracker)
{
    const struct function *function = tracker->frame->function;
    const struct node *user = NULL;
    bool has_subroutine = false;
    EACH_NODE_OF (node, function) {
        has_subroutine |= is_subroutine_call(node);
        if (node->block != NONE || user)
            continue;
        EACH_OPERAND (operand, node) {
            if (operand->kind == OPERAND_REGISTER && registers_have(&tracker->pointers, operand->reg.first))
                user = node;
        }
        user = node->traits & TRAIT_CALL ? node : user;
    }
    return !has_subroutine || !user ||
           diag_error(tracker->frame->diags, node_where(user),
                      "cannot place the caller's saved registers, because this subroutine uses the stack; "
                      "make it a function of its own, after .exec_end");
}

/* Code for older targets may opt for flat scratch, and then s32 counts the bytes of one lane. */
static bool has_flat_stack(const struct function *function)
{
    EACH_NODE_OF (node, function) {
        if (node->traits & TRAIT_SCRATCH && node->traits & TRAIT_VMEM)
            return true;
    }
    return target_has(&function->target, FEATURE_ARCHITECTED_SCRATCH);
}

int64_t stack_scale(const struct function *function)
{
    return has_flat_stack(function) ? 1 : function->target.wave_size;
}

bool find_stack_uses(struct frame *frame)
{
    frame->scale = stack_scale(frame->function);
    frame->is_flat = frame->scale == 1;
    struct tracker tracker = {.frame = frame, .values = values_analyse(frame->function, VALUES_PLAIN)};
    registers_put(&tracker.pointers, REG_STACK_POINTER, true);
    for (uint32_t index = 1; index < frame->function->blocks.count; index++) {
        if (!add_uses_of_block(&tracker, &frame->function->blocks.at[index]))
            return false;
    }
    VEC_EACH (exit, &frame->exits) {
        if (!check_descriptor(&tracker, *exit))
            return false;
    }
    return check_subroutines(&tracker);
}
