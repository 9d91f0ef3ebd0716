/* The instructions that save the caller's registers at entry and restore them on the way out. */
#include "passes/managed/frame/frame.h"

/* Code that is being put at one place. */
struct sequence {
    const struct frame *frame;
    const struct item *at;
    enum edit_place place;
    location where;
    struct reg saved_exec;
    struct reg base; /* s32, or a temporary if the slots are too far from it */
    bool keeps_scc;
};

static struct argument registers(struct reg reg)
{
    return (struct argument){.kind = ARG_REGISTER, .reg = reg};
}

static struct argument dword(unsigned reg)
{
    return register_argument(reg, 1);
}

static struct argument exec(const struct sequence *sequence)
{
    return register_argument(REG_EXEC_LO, sequence->saved_exec.count);
}

#define MASK_OPCODE(sequence, name)                                                                          \
    ((sequence)->saved_exec.count == 1 ? OP_S_##name##_B32 : OP_S_##name##_B64)

static void add_item(const struct sequence *sequence, struct item item)
{
    const struct frame *frame = sequence->frame;
    edit_add(frame->edits, frame->function->section, sequence->at, sequence->place, &item);
}

static void add_built(const struct sequence *sequence, const char *why, const struct instruction *code)
{
    add_item(sequence, inserted_item(sequence->frame->function->program, code, sequence->where, why));
}

/* For instructions that every target has. */
static void add(const struct sequence *sequence, const char *why, enum opcode opcode,
                const struct argument *arguments, unsigned count)
{
    const struct function *function = sequence->frame->function;
    add_item(sequence, built_item(function->program, &function->target, sequence->where, why, opcode,
                                  arguments, count));
}

struct item stack_step(const struct frame *frame, unsigned source, int64_t amount, location where,
                       const char *why)
{
    const struct function *function = frame->function;
    const struct argument pointer = dword(REG_STACK_POINTER), step = integer_argument(amount);
    if (source == REG_STACK_POINTER && amount >= INT16_MIN && amount <= INT16_MAX)
        return built_item(function->program, &function->target, where, why, OP_S_ADDK_I32,
                          ARGUMENTS(pointer, step));
    return built_item(function->program, &function->target, where, why, OP_S_ADD_I32,
                      ARGUMENTS(pointer, dword(source), step));
}

static void add_wait(const struct sequence *sequence, const char *why, unsigned counters)
{
    const struct target *target = &sequence->frame->function->target;
    struct instruction waits[COUNTER_COUNT];
    const unsigned count = isa_build_waits(target, isa_zero_counts(target, counters), waits);
    for (unsigned i = 0; i < count; i++)
        add_built(sequence, why, &waits[i]);
}

static bool build_transfer(const struct frame *frame, bool loads, unsigned vgpr, struct reg base,
                           int64_t offset, struct instruction *code)
{
    const struct target *target = &frame->function->target;
    struct argument off = {.kind = ARG_NAME, .word = WORD_OFF}, data = dword(vgpr);
    struct argument distance = {.kind = ARG_INTEGER, .key = WORD_OFFSET, .integer = offset};
    struct argument descriptor = register_argument(REG_STACK_DESCRIPTOR, 4);
    bool is_built;
    if (!frame->is_flat)
        is_built = isa_build(target, loads ? OP_BUFFER_LOAD_DWORD : OP_BUFFER_STORE_DWORD,
                             ARGUMENTS(data, off, descriptor, registers(base), distance), code);
    else if (loads)
        is_built =
            isa_build(target, OP_SCRATCH_LOAD_DWORD, ARGUMENTS(data, off, registers(base), distance), code);
    else
        is_built =
            isa_build(target, OP_SCRATCH_STORE_DWORD, ARGUMENTS(off, data, registers(base), distance), code);
    return is_built && isa_memory_offset(code) == offset;
}

static bool slots_are_near(const struct frame *frame)
{
    int64_t last = frame->first_slot + (int64_t)(frame->inactive.count + frame->whole.count - 1) * SLOT_BYTES;
    struct instruction code;
    return build_transfer(frame, true, REG_V0, (struct reg){REG_STACK_POINTER, 1, HALF_NONE}, last, &code);
}

static void add_transfer(const struct sequence *sequence, const char *why, bool loads, unsigned reg,
                         uint32_t slot)
{
    const struct frame *frame = sequence->frame;
    int64_t offset =
        (sequence->base.first == REG_STACK_POINTER ? frame->first_slot : 0) + (int64_t)slot * SLOT_BYTES;
    const unsigned data = reg >= REG_A0 && frame->transit ? frame->transit : reg;
    struct instruction code;
    if (data != reg && !loads)
        add(sequence, why, OP_V_ACCVGPR_READ_B32, ARGUMENTS(dword(data), dword(reg)));
    build_transfer(frame, loads, data, sequence->base, offset, &code);
    add_built(sequence, why, &code);
    if (data != reg && loads)
        add(sequence, why, OP_V_ACCVGPR_WRITE_B32, ARGUMENTS(dword(reg), dword(data)));
}

/* Without the saveexec, which changes SCC, all lanes are on. That does no harm to a save. */
static void switch_lanes_on(const struct sequence *sequence)
{
    struct argument saved = registers(sequence->saved_exec);
    if (sequence->keeps_scc) {
        add(sequence, "keep exec", MASK_OPCODE(sequence, MOV), ARGUMENTS(saved, exec(sequence)));
        add(sequence, "all lanes", MASK_OPCODE(sequence, MOV),
            ARGUMENTS(exec(sequence), integer_argument(-1)));
    } else if (sequence->frame->inactive.count) {
        add(sequence, "only the inactive lanes", MASK_OPCODE(sequence, XOR_SAVEEXEC),
            ARGUMENTS(saved, integer_argument(-1)));
    } else {
        add(sequence, "all lanes", MASK_OPCODE(sequence, OR_SAVEEXEC),
            ARGUMENTS(saved, integer_argument(-1)));
    }
}

static void add_transfers(const struct sequence *sequence, bool loads)
{
    const struct frame *frame = sequence->frame;
    uint32_t slot = frame->inactive.count;
    if (sequence->base.first != REG_STACK_POINTER)
        add(sequence, "the slots are too far for an offset", OP_S_ADD_I32,
            ARGUMENTS(registers(sequence->base), dword(REG_STACK_POINTER),
                      integer_argument(frame->first_slot * frame->scale)));
    switch_lanes_on(sequence);
    for (uint32_t i = 0; i < frame->inactive.count; i++) {
        /* The transit is saved before the AGPRs, and restored after them. */
        const uint32_t at = loads && frame->transit ? frame->inactive.count - 1 - i : i;
        add_transfer(sequence,
                     loads ? "restore the caller's inactive lanes" : "save the caller's inactive lanes",
                     loads, frame->inactive.at[at], at);
    }
    if (frame->inactive.count && frame->whole.count && !sequence->keeps_scc)
        add(sequence, "all lanes", MASK_OPCODE(sequence, MOV),
            ARGUMENTS(exec(sequence), integer_argument(-1)));
    VEC_EACH (vgpr, &frame->whole)
        add_transfer(sequence, loads ? "restore a callee-saved VGPR" : "save a callee-saved VGPR", loads,
                     *vgpr, slot++);
    add(sequence, "back to the caller's exec", MASK_OPCODE(sequence, MOV),
        ARGUMENTS(exec(sequence), registers(sequence->saved_exec)));
}

static void add_lane_moves(const struct sequence *sequence, bool restores)
{
    const struct frame *frame = sequence->frame;
    unsigned lanes = frame->function->target.wave_size;
    for (uint32_t i = 0; i < frame->managed->borrowed_sgprs.count; i++) {
        struct argument sgpr = dword(frame->managed->borrowed_sgprs.at[i]);
        struct argument carrier = dword(frame->carriers.at[i / lanes]), lane = integer_argument(i % lanes);
        if (restores)
            add(sequence, "restore a callee-saved SGPR", OP_V_READLANE_B32, ARGUMENTS(sgpr, carrier, lane));
        else
            add(sequence, "save a callee-saved SGPR", OP_V_WRITELANE_B32, ARGUMENTS(carrier, sgpr, lane));
    }
}

static void add_own_step(const struct sequence *sequence, int direction, const char *why)
{
    const struct frame *frame = sequence->frame;
    if (frame->own_step)
        add_item(sequence, stack_step(frame, REG_STACK_POINTER, direction * frame->own_step * frame->scale,
                                      sequence->where, why));
}

static bool take_temporaries(struct sequence *sequence, struct free_sgprs *free_sgprs)
{
    const struct frame *frame = sequence->frame;
    sequence->base = (struct reg){REG_STACK_POINTER, 1, HALF_NONE};
    return take_sgprs(free_sgprs, frame->function->target.wave_size / 32, "exec", &sequence->saved_exec) &&
           (slots_are_near(frame) || take_sgprs(free_sgprs, 1, "a stack address", &sequence->base));
}

/* The caller's loads may be in flight until the function's first waits, so the saves follow those. */
static struct sequence start_at_entry(const struct frame *frame)
{
    const struct function *function = frame->function;
    const struct block *block = &function->blocks.at[function->nodes[0].block];
    struct sequence sequence = {
        .frame = frame, .at = function->first_item, .place = EDIT_AFTER, .where = frame->managed->where};
    EACH_NODE (node, function, block) {
        if (block->predecessors.count > 1 || !(node->traits & TRAIT_SALU) ||
            !awaited_counters(node_counts(function, node)))
            break;
        sequence.at = node->item;
    }
    return sequence;
}

static bool write_saves(const struct frame *frame, const struct register_set *live)
{
    struct sequence sequence = start_at_entry(frame);
    struct free_sgprs free_sgprs = find_free_sgprs(frame, live, NULL);
    struct reg scc = {0};
    if (!take_temporaries(&sequence, &free_sgprs))
        return false;
    if (registers_have(live, REG_SCC)) {
        sequence.keeps_scc = !frame->own_step && sequence.base.first == REG_STACK_POINTER;
        if (!sequence.keeps_scc && !take_sgprs(&free_sgprs, 1, "SCC", &scc))
            return false;
    }
    if (scc.count)
        add(&sequence, "keep SCC", OP_S_CSELECT_B32,
            ARGUMENTS(registers(scc), integer_argument(1), integer_argument(0)));
    add_transfers(&sequence, false);
    add_lane_moves(&sequence, false);
    add_own_step(&sequence, 1, "keep callees clear of the saved registers");
    if (scc.count)
        add(&sequence, "restore SCC", OP_S_CMP_LG_U32, ARGUMENTS(registers(scc), integer_argument(0)));
    return true;
}

/* Neither a return nor a tail call passes SCC on. */
static bool write_restores(const struct frame *frame, const struct node *exit,
                           const struct register_set *live)
{
    struct sequence sequence = {
        .frame = frame, .at = exit->item, .place = EDIT_BEFORE, .where = node_where(exit)};
    struct free_sgprs free_sgprs = find_free_sgprs(frame, live, exit);
    if (!take_temporaries(&sequence, &free_sgprs))
        return false;
    add_own_step(&sequence, -1, "back to the caller's s32");
    add_lane_moves(&sequence, true);
    add_transfers(&sequence, true);
    add_wait(&sequence, "the caller expects its registers to be loaded", 1U << COUNTER_LOAD);
    return true;
}

bool write_saves_and_restores(struct frame *frame)
{
    const struct function *function = frame->function;
    struct liveness liveness = liveness_analyse(function);
    if (!write_saves(frame, &liveness.out[0]))
        return false;
    VEC_EACH (each, &frame->exits) {
        const struct node *exit = *each;
        struct register_set live = liveness.out[exit->block];
        liveness_step_back(function, exit, &live);
        if (!write_restores(frame, exit, &live))
            return false;
    }
    return true;
}
