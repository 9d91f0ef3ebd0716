/* Where on the stack do the caller's registers go?
 *
 * A function that calls nothing has them above all that it uses. One that calls has them in a gap between its
 * own frame and the outgoing arguments, which opens when its steps of s32 are made longer:
 *
 *     incoming arguments, own frame | saved registers | outgoing arguments, callee's frame
 *
 * If an address reaches across that gap, they go on top after all, and s32 steps over them for each call. */
#include "base/round.h"
#include "passes/managed/frame/frame.h"

enum { LARGEST_STACK = 1 << 24 }; /* for each lane; far more than any processor has */

struct frame_size {
    int64_t reserved; /* by moving s32 */
    int64_t used;     /* that, or the end of the highest access */
    int64_t lowest_call;
};

static struct frame_size measure(const struct frame *frame)
{
    struct frame_size bounds = {0, 0, INT64_MAX};
    VEC_EACH (use, &frame->uses) {
        if (use->end > bounds.used)
            bounds.used = use->end;
        if (use->kind == STACK_MOVE && use->end > bounds.reserved)
            bounds.reserved = use->end;
        if (use->kind == STACK_CALL && use->end < bounds.lowest_call)
            bounds.lowest_call = use->end;
    }
    return bounds;
}

/* What an escaped address leads to is taken to lie in the frame that the function reserves. */
static bool check_bounded(const struct frame *frame, const struct frame_size *bounds)
{
    VEC_EACH (use, &frame->uses) {
        if (use->end > LARGEST_STACK)
            return diag_error(frame->diags, node_where(use->node),
                              "a frame of %lld bytes for each lane leaves no room for the caller's saved "
                              "registers; keep it under %d",
                              (long long)use->end, LARGEST_STACK);
        if (use->kind == STACK_ESCAPE && use->start >= bounds->reserved)
            return diag_error(
                frame->diags, node_where(use->node),
                "cannot place the caller's saved registers, because this address may lead "
                "anywhere above s32; reserve the frame with 's_add_i32 s32, s32, SIZE', address "
                "it from a copy of the old s32, and subtract SIZE before returning");
    }
    return true;
}

/* A tail call hands the incoming stack arguments on, and no instruction need show how far they go. */
static bool check_tail_calls(const struct frame *frame)
{
    VEC_EACH (use, &frame->uses) {
        if (use->kind == STACK_MOVE)
            return true;
    }
    VEC_EACH (exit, &frame->exits) {
        const struct callee_use *callee = callee_use(frame->function, *exit);
        if (callee->unclear || registers_have(&callee->inputs, REG_STACK_POINTER))
            return diag_error(frame->diags, node_where(*exit),
                              "cannot place the caller's saved registers, because this tail call may pass "
                              "stack arguments on; write 's_add_i32 s32, s32, SIZE' at entry and subtract it "
                              "again, with a SIZE that covers them, or 0 if there are none");
    }
    return true;
}

/* Addresses that are taken from s32 while it stands at `gap` or above move up with it. */
static bool allows_gap(const struct frame *frame, const struct stack_use *use,
                       const struct frame_size *bounds)
{
    int64_t gap = bounds->lowest_call;
    bool moves = use->level >= gap, stays_below = !moves && use->end <= gap;
    switch (use->kind) {
    case STACK_LOAD:
        return stays_below; /* above the gap it might be an incoming argument */
    case STACK_STORE:
        /* With no frame between them, a tail call's arguments look like a call's. */
        return stays_below || (moves && use->start >= gap && (gap || !frame->has_tail_call));
    case STACK_ESCAPE:
        return stays_below && bounds->reserved == gap;
    case STACK_MOVE:
        return moves == (use->end >= gap) || use->node->action != DOES_MOVE;
    default:
        return true;
    }
}

static bool can_open_gap(const struct frame *frame, const struct frame_size *bounds)
{
    VEC_EACH (use, &frame->uses) {
        if (!allows_gap(frame, use, bounds))
            return false;
    }
    return bounds->lowest_call % SLOT_BYTES == 0;
}

/* Replaces an addition to s32 by one that goes `bytes` further. */
static void lengthen_step(const struct frame *frame, const struct stack_use *move, int64_t bytes)
{
    struct item step = stack_step(frame, move->source, move->amount + bytes * frame->scale,
                                  node_where(move->node), "the frame, with room for the caller's registers");
    edit_add(frame->edits, frame->function->section, move->node->item, EDIT_INSTEAD, &step);
}

static void open_gap(struct frame *frame, int64_t gap, int64_t size)
{
    frame->first_slot = gap;
    frame->own_step = gap ? 0 : size;
    frame->managed->added_stack_bytes = (uint32_t)size;
    VEC_EACH (use, &frame->uses) {
        int crossing = (use->end >= gap) - (use->level >= gap);
        if (use->kind == STACK_MOVE && crossing)
            lengthen_step(frame, use, crossing * size);
    }
}

/* No convention passes SCC in or out, but a helper in this file may. */
static bool check_scc_is_dead(const struct frame *frame)
{
    const struct function *function = frame->function;
    const struct liveness liveness = liveness_analyse(function);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const struct block *block = &function->blocks.at[index];
        struct register_set live = liveness.out[index];
        for (uint32_t at = block->end; at-- > block->first;) {
            const struct node *node = &function->nodes[at];
            liveness_step_back(function, node, &live);
            if (!(node->traits & TRAIT_CALL) || is_subroutine_call(node))
                continue;
            const struct callee_use *callee = callee_use(function, node);
            if (registers_have(callee->follows_convention ? &callee->inputs : &live, REG_SCC))
                return diag_error(frame->diags, node_where(node),
                                  "s32 must step over the caller's saved registers around this call, which "
                                  "would change SCC; pass that value in an SGPR");
        }
    }
    return true;
}

static void step_around_call(const struct frame *frame, const struct node *call, int64_t bytes)
{
    struct item up = stack_step(frame, REG_STACK_POINTER, bytes * frame->scale, node_where(call),
                                "keep the callee clear of the saved registers");
    struct item down = stack_step(frame, REG_STACK_POINTER, -bytes * frame->scale, node_where(call),
                                  "back to this function's frame");
    edit_add(frame->edits, frame->function->section, call->item, EDIT_BEFORE, &up);
    edit_add(frame->edits, frame->function->section, call->item, EDIT_AFTER, &down);
}

static bool put_on_top(struct frame *frame, const struct frame_size *bounds, int64_t size)
{
    frame->first_slot = (int64_t)round_up(bounds->used, SLOT_BYTES);
    int64_t top = (int64_t)round_up(frame->first_slot + size, STACK_ALIGNMENT);
    int64_t old_top = frame->calls && bounds->lowest_call < bounds->used ? bounds->lowest_call : bounds->used;
    frame->managed->added_stack_bytes = (uint32_t)round_up(top - old_top, SLOT_BYTES);
    VEC_EACH (use, &frame->uses) {
        if (use->kind == STACK_STORE && use->end > bounds->lowest_call)
            return diag_error(
                frame->diags, node_where(use->node),
                "cannot place the caller's saved registers, because this store may be an "
                "argument of a call; first move s32 past the frame and the incoming arguments, "
                "address those from a copy of the old s32, and store only arguments at the new one");
        if (use->kind == STACK_CALL)
            step_around_call(frame, use->node, top - use->end);
    }
    return !frame->calls || check_scc_is_dead(frame);
}

bool place_slots(struct frame *frame)
{
    struct frame_size bounds = measure(frame);
    int64_t size = (int64_t)(frame->inactive.count + frame->whole.count) * SLOT_BYTES;
    if (!check_bounded(frame, &bounds) || !check_tail_calls(frame))
        return false;
    if (bounds.lowest_call == INT64_MAX || !can_open_gap(frame, &bounds))
        return put_on_top(frame, &bounds, size);
    open_gap(frame, bounds.lowest_call, (int64_t)round_up(size, STACK_ALIGNMENT));
    return true;
}
