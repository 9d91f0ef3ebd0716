/* Runs random managed programs under the sanitizer, against the same computation in C.
 *
 * A program is a kernel and a chain of functions, made of branches, loops, calls, stack slots, loads and
 * whole-wave scans. It writes no exec and no wait, and states only its own stack. So all that gfxas adds is
 * on trial: masks, saved lanes, frames, sizes and waits. */
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "include/gfxas.h"
#include "tests/instructions.h"
#include "tests/suite.h"

enum { FUNCTIONS = 4, VARIABLES = 4, MAX_DEPTH = 3, TABLE_SIZE = 64, ROW_LANES = 16 };
enum { SLOTS = 2, FRAME_BYTES = 4 * (SLOTS + MAX_DEPTH) }; /* and a counter for the loop at each depth */

static const struct gpu {
    const char *processor;
    unsigned wave_size;
    bool has_scratch_instructions;
    const char *settings;
} gpus[] = {
    {"gfx803", 64, false, ""},
    {"gfx900", 64, false, ""},
    {"gfx90a", 64, false, ".amdhsa_accum_offset 36"},
    {"gfx942", 64, true, ".amdhsa_accum_offset 36"},
    {"gfx1010", 32, false, ""},
    {"gfx1030", 64, false, ""},
    {"gfx1100", 32, true, ""},
    {"gfx1100", 64, true, ""},
    {"gfx1200", 32, true, ""},
    {"gfx1200", 64, true, ""},
};

/* Programs */

enum kind {
    MIX,
    LOAD,
    SHARE,
    SPILL,
    RELOAD,
    SCAN,
    CALL,
    SCAN_OVER_CALL,
    IF,
    LOOP,
    BREAK,
    CONTINUE,
    KIND_COUNT
};

struct tree {
    enum kind kind;
    unsigned to, from, number; /* two variables; a constant, slot, bit or callee */
    const struct tree *body, *other, *next;
};

struct generator {
    struct arena *arena;
    uint64_t state;
    unsigned function;
};

static const struct tree *generate(struct generator *generator, unsigned depth, bool in_loop)
{
    const struct tree *list = NULL;
    for (unsigned count = 2 + next_random(&generator->state) % 3; count--;) {
        struct tree *node = ARENA_ARRAY(generator->arena, struct tree, 1);
        const uint32_t bits = next_random(&generator->state), callees = FUNCTIONS - 1 - generator->function;
        *node = (struct tree){next_random(&generator->state) % (depth == MAX_DEPTH ? IF
                                                                : in_loop          ? KIND_COUNT
                                                                                   : BREAK),
                              bits % VARIABLES, (bits >> 8) % VARIABLES, (bits >> 16) % 24, .next = list};
        if ((node->kind == CALL || node->kind == SCAN_OVER_CALL) && !callees)
            node->kind = SCAN;
        else if (node->kind == CALL || node->kind == SCAN_OVER_CALL)
            node->number = generator->function + 1 + node->number % callees;
        if (node->kind == IF || node->kind == LOOP)
            node->body = generate(generator, depth + 1, in_loop || node->kind == LOOP);
        if (node->kind == IF && bits >> 31)
            node->other = generate(generator, depth + 1, in_loop);
        list = node;
    }
    return list;
}

/* In C */

struct model {
    const struct tree *functions[FUNCTIONS];
    uint32_t table[TABLE_SIZE], shared[MAX_LANES];
};

struct activation {
    uint32_t variables[VARIABLES][MAX_LANES], slots[SLOTS][MAX_LANES];
    uint64_t continued;
};

#define EACH_ON(mask)                                                                                        \
    for (unsigned lane = 0; lane < MAX_LANES; lane++)                                                        \
        if ((mask) >> lane & 1)

static uint64_t perform(struct model *model, struct activation *at, const struct tree *node, uint64_t on);

static void perform_call(struct model *model, struct activation *caller, unsigned function, uint64_t on)
{
    struct activation callee = {0};
    for (unsigned i = 0; i < VARIABLES; i++)
        memcpy(callee.variables[i], caller->variables[i % 2], sizeof callee.variables[i]);
    perform(model, &callee, model->functions[function], on);
    EACH_ON(on)
    {
        for (unsigned i = 0; i < VARIABLES; i++)
            caller->variables[i][lane] = callee.variables[i % 2][lane] ^ callee.variables[2 + i % 2][lane];
    }
}

static uint64_t lanes_with_bit(const uint32_t *values, unsigned bit, uint64_t on)
{
    uint64_t found = 0;
    EACH_ON(on)
    found |= (uint64_t)(values[lane] >> bit & 1) << lane;
    return found;
}

static void perform_loop(struct model *model, struct activation *at, const struct tree *node, uint64_t on)
{
    const uint64_t continued = at->continued;
    uint32_t counts[MAX_LANES];
    memcpy(counts, at->variables[node->from], sizeof counts);
    for (unsigned bit = 0; (on = lanes_with_bit(counts, bit, bit < 3 ? on : 0)); bit++) {
        at->continued = 0;
        on = perform(model, at, node->body, on);
        on |= at->continued;
    }
    at->continued = continued;
}

static void perform_scan(struct model *model, struct activation *at, const struct tree *node, uint64_t on)
{
    uint32_t sums[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        sums[lane] = (lane % ROW_LANES ? sums[lane - 1] : 0) ^
                     (on >> lane & 1 ? at->variables[node->from][lane] : node->number);
    if (node->kind == SCAN_OVER_CALL)
        perform_call(model, at, node->number, on);
    EACH_ON(on)
    at->variables[node->to][lane] ^= sums[lane];
}

static void perform_in_lane(struct model *model, struct activation *at, const struct tree *node,
                            unsigned lane)
{
    uint32_t *to = &at->variables[node->to][lane], *slot = &at->slots[node->number % SLOTS][lane];
    const uint32_t from = at->variables[node->from][lane];
    if (node->kind == MIX) {
        *to += (from & 0xffffff) * (2 * node->number + 3);
    } else if (node->kind == LOAD) {
        *to = model->table[from / 4 % TABLE_SIZE];
    } else if (node->kind == SHARE) {
        *to = model->shared[lane];
        model->shared[lane] = *to ^ from;
    } else if (node->kind == SPILL) {
        *slot = from;
    } else {
        *to ^= *slot;
    }
}

/* Returns the lanes that reach the end. */
static uint64_t perform(struct model *model, struct activation *at, const struct tree *node, uint64_t on)
{
    for (; node && on; node = node->next) {
        const uint64_t chosen = lanes_with_bit(at->variables[node->from], node->number, on);
        if (node->kind == IF) {
            const uint64_t first = perform(model, at, node->body, chosen);
            on = first | perform(model, at, node->other, on & ~chosen);
        } else if (node->kind == BREAK || node->kind == CONTINUE) {
            at->continued |= node->kind == CONTINUE ? chosen : 0;
            on &= ~chosen;
        } else if (node->kind == LOOP) {
            perform_loop(model, at, node, on);
        } else if (node->kind == CALL) {
            perform_call(model, at, node->number, on);
        } else if (node->kind == SCAN || node->kind == SCAN_OVER_CALL) {
            perform_scan(model, at, node, on);
        } else {
            EACH_ON(on)
            perform_in_lane(model, at, node, lane);
        }
    }
    return on;
}

/* In assembly. v0 and v1 are the arguments and results, v4 and v5 are free, v[29:30] points to the table, and
 * v31 is four times the lane. */

struct writer {
    const struct gpu *gpu;
    struct buffer text;
    unsigned function, names;
};

#define EMIT(...) buffer_printf(&writer->text, __VA_ARGS__)

/* The kernel's last two lie where its callees' named VGPRs go. */
static unsigned vgpr(const struct writer *writer, unsigned variable)
{
    return variable < 2 || writer->function ? variable : 30 + variable;
}

static void emit_slot(struct writer *writer, bool stores, unsigned reg, unsigned slot)
{
    if (!writer->gpu->has_scratch_instructions)
        EMIT("buffer_%s_dword v%u, off, s[0:3], s32 offset:%u\n", stores ? "store" : "load", reg, 4 * slot);
    else
        EMIT(stores ? "scratch_store_dword off, v%u, s32 offset:%u\n"
                    : "scratch_load_dword v%u, off, s32 offset:%u\n",
             reg, 4 * slot);
}

static void emit_test(struct writer *writer, const char *pseudo, const char *relation, unsigned reg,
                      unsigned bit)
{
    const char *vcc = writer->gpu->wave_size == 32 ? "vcc_lo" : "vcc";
    EMIT("v_and_b32 v5, %u, v%u\nv_cmp_%s_u32 %s, 0, v5\n%s %s\n", 1U << bit, reg, relation, vcc, pseudo,
         vcc);
}

static void emit_call(struct writer *writer, unsigned callee)
{
    const unsigned step = FRAME_BYTES * (writer->gpu->has_scratch_instructions ? 1 : writer->gpu->wave_size);
    const bool extends_pc = !strncmp(writer->gpu->processor, "gfx12", 5);
    EMIT("s_add_u32 s32, s32, %u\ns_getpc_b64 s[8:9]\n%s", step, extends_pc ? "s_sext_i32_i16 s9, s9\n" : "");
    EMIT("s_add_u32 s8, s8, f%u@rel32@lo+%u\ns_addc_u32 s9, s9, f%u@rel32@hi+%u\n", callee,
         4 + 4 * extends_pc, callee, 12 + 4 * extends_pc);
    EMIT("s_swappc_b64 s[30:31], s[8:9]\ns_sub_u32 s32, s32, %u\n", step);
    EMIT("v_mov_b32 v%u, v0\nv_mov_b32 v%u, v1\n", vgpr(writer, 2), vgpr(writer, 3));
}

static void emit_scan(struct writer *writer, const struct tree *node)
{
    const unsigned to = vgpr(writer, node->to), name = writer->names++ % 3;
    EMIT("p_set_inactive %%scan%u, v%u, %u\n", name, vgpr(writer, node->from), node->number);
    if (node->kind == SCAN_OVER_CALL)
        emit_call(writer, node->number);
    for (unsigned distance = 1; distance < ROW_LANES; distance *= 2)
        EMIT("s_nop 4\nv_xor_b32_dpp %%scan%u, %%scan%u, %%scan%u row_shr:%u bound_ctrl:1\n", name, name,
             name, distance);
    EMIT("p_wwm v4, %%scan%u\nv_xor_b32 v%u, v4, v%u\n", name, to, to);
}

static void emit(struct writer *writer, const struct tree *node, unsigned depth);

static void emit_loop(struct writer *writer, const struct tree *node, unsigned depth)
{
    EMIT("v_and_b32 v4, 7, v%u\n", vgpr(writer, node->from));
    emit_slot(writer, true, 4, SLOTS + depth);
    EMIT("p_loop\n");
    emit_slot(writer, false, 4, SLOTS + depth);
    emit_test(writer, "p_break", "eq", 4, 0);
    EMIT("v_lshrrev_b32 v4, 1, v4\n");
    emit_slot(writer, true, 4, SLOTS + depth);
    emit(writer, node->body, depth + 1);
    EMIT("p_endloop\n");
}

static void emit(struct writer *writer, const struct tree *node, unsigned depth)
{
    for (; node; node = node->next) {
        const unsigned to = vgpr(writer, node->to), from = vgpr(writer, node->from);
        switch (node->kind) {
        case MIX:
            EMIT("v_mad_u32_u24 v%u, v%u, %u, v%u\n", to, from, 2 * node->number + 3, to);
            break;
        case LOAD: /* the table is aligned to its size */
            EMIT("v_and_b32 v4, 0xfc, v%u\nv_or_b32 v4, v29, v4\nv_mov_b32 v5, v30\nflat_load_dword v%u, "
                 "v[4:5]\n",
                 from, to);
            break;
        case SHARE:
            EMIT("s_mov_b32 m0, -1\nds_wrxchg_rtn_b32 v4, v31, v%u\nds_xor_b32 v31, v4\nv_mov_b32 v%u, v4\n",
                 from, to);
            break;
        case SPILL:
            emit_slot(writer, true, from, node->number % SLOTS);
            break;
        case RELOAD:
            emit_slot(writer, false, 4, node->number % SLOTS);
            EMIT("v_xor_b32 v%u, v4, v%u\n", to, to);
            break;
        case CALL:
            emit_call(writer, node->number);
            break;
        case IF:
            emit_test(writer, "p_if", "ne", from, node->number);
            emit(writer, node->body, depth + 1);
            EMIT(node->other ? "p_else\n" : "\n");
            emit(writer, node->other, depth + 1);
            EMIT("p_endif\n");
            break;
        case LOOP:
            emit_loop(writer, node, depth);
            break;
        case BREAK:
        case CONTINUE:
            emit_test(writer, node->kind == BREAK ? "p_break" : "p_continue", "ne", from, node->number);
            break;
        default:
            emit_scan(writer, node);
        }
    }
}

static void emit_descriptor(struct writer *writer)
{
    const struct gpu *gpu = writer->gpu;
    EMIT(".rodata\n.p2align 6\n.amdhsa_kernel f0\n%s\n%s", gpu->settings,
         gpu->wave_size == 32 ? ".amdhsa_wavefront_size32 1\n" : "");
    EMIT(gpu->has_scratch_instructions ? ".amdhsa_enable_private_segment 1\n"
                                       : ".amdhsa_user_sgpr_private_segment_buffer "
                                         "1\n.amdhsa_system_sgpr_private_segment_wavefront_offset 1\n");
    EMIT(".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 16\n.amdhsa_group_segment_fixed_size "
         "256\n"
         ".amdhsa_private_segment_fixed_size %u\n.amdhsa_next_free_vgpr 34\n.amdhsa_next_free_sgpr "
         "38\n.end_amdhsa_kernel\n",
         FUNCTIONS * FRAME_BYTES);
}

static void emit_kernel_start(struct writer *writer)
{
    const char *arguments = writer->gpu->has_scratch_instructions ? "s[0:1]" : "s[4:5]";
    if (!writer->gpu->has_scratch_instructions)
        EMIT("s_add_u32 s0, s0, s7\ns_addc_u32 s1, s1, 0\n");
    EMIT("s_load_dwordx2 s[34:35], %s, 0\ns_load_dwordx2 s[36:37], %s, 8\ns_mov_b32 s32, 0\n", arguments,
         arguments);
    EMIT("v_lshlrev_b32 v31, 2, v0\ns_mov_b32 m0, -1\nds_write_b32 v31, v0\n"
         "v_mov_b32 v29, s34\nv_mov_b32 v30, s35\nv_or_b32 v4, s34, v31\nv_mov_b32 v5, s35\nflat_load_dword "
         "v1, v[4:5]\n");
}

static void emit_function(struct writer *writer, const struct tree *body)
{
    const unsigned function = writer->function, third = vgpr(writer, 2), fourth = vgpr(writer, 3);
    EMIT(".text\n.globl f%u\n.%s f%u\n.type f%u, @function\n.p2align 8\nf%u:\n.exec_begin %s\n", function,
         function ? "hidden" : "protected", function, function, function, function ? "func" : "kernel");
    EMIT(".wwm_vgpr scan0\n.wwm_vgpr scan1\n.wwm_vgpr scan2\n");
    if (function)
        EMIT(".wwm_vgpr link\nv_writelane_b32 %%link, s30, 0\nv_writelane_b32 %%link, s31, 1\n");
    else
        emit_kernel_start(writer);
    EMIT("v_mov_b32 v%u, v0\nv_mov_b32 v%u, v1\nv_mov_b32 v4, 0\n", third, fourth);
    for (unsigned slot = 0; slot < SLOTS; slot++)
        emit_slot(writer, true, 4, slot);
    emit(writer, body, 0);
    EMIT("v_xor_b32 v0, v0, v%u\nv_xor_b32 v1, v1, v%u\n", third, fourth);
    if (function)
        EMIT("v_readlane_b32 s30, %%link, 0\nv_readlane_b32 s31, %%link, 1\ns_setpc_b64 s[30:31]\n");
    else
        EMIT("v_mad_u32_u24 v0, v1, 3, v0\nv_or_b32 v4, s36, v31\nv_mov_b32 v5, s37\nflat_store_dword "
             "v[4:5], v0\ns_endpgm\n");
    EMIT(".exec_end\n.size f%u, . - f%u\n", function, function);
    if (!function)
        emit_descriptor(writer);
}

/* The comparison */

/* With an odd seed each function is an input of its own, so that the linker has to raise the sizes. */
static const char *add_sources(gfxas *handle, const struct model *model, struct writer *writer, unsigned seed)
{
    for (size_t start = 0; writer->function < FUNCTIONS; writer->function++) {
        if (start == writer->text.size)
            EMIT(".insert_waits\n");
        emit_function(writer, model->functions[writer->function]);
        if (seed % 2 || writer->function + 1 == FUNCTIONS) {
            gfxas_add_input(handle, arena_format(writer->text.arena, "f%u.s", writer->function),
                            writer->text.data + start, writer->text.size - start);
            start = writer->text.size;
        }
    }
    return buffer_string(&writer->text);
}

static void check_program(const struct gpu *gpu, unsigned seed)
{
    struct arena arena = {0};
    struct generator generator = {&arena, seed, 0};
    struct model model = {0};
    struct activation launch = {0};
    for (; generator.function < FUNCTIONS; generator.function++)
        model.functions[generator.function] = generate(&generator, 0, false);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        launch.variables[0][lane] = model.shared[lane] = lane;
        launch.variables[1][lane] = model.table[lane] = next_random(&generator.state);
    }
    const unsigned lanes = gpu->wave_size - seed % 3 * 5;
    perform_call(&model, &launch, 0, low_bits(lanes));

    gfxas *handle = gfxas_new();
    gfxas_set_processor(handle, gpu->processor);
    if (gpu->wave_size == 64 && !strncmp(gpu->processor, "gfx1", 4))
        gfxas_set_features(handle, "+wavefrontsize64");
    gfxas_set_block(handle, lanes, 1, 1);
    struct writer writer = {gpu, {.arena = &arena}, 0, 0};
    const char *source = add_sources(handle, &model, &writer, seed);
    gfxas_add_buffer(handle, model.table, sizeof model.table);
    gfxas_add_buffer(handle, NULL, lanes * sizeof(uint32_t));
    const bool ran = gfxas_run(handle) == GFXAS_OK;
    const uint32_t *results = gfxas_buffer(handle, 1);
    unsigned lane = 0;
    while (ran && lane < lanes &&
           results[lane] == launch.variables[0][lane] + 3 * (launch.variables[1][lane] & 0xffffff))
        lane++;
    if (lane < lanes) {
        fputs(source, stderr);
        for (size_t i = 0; i < gfxas_diagnostic_count(handle); i++)
            fputs(gfxas_diagnostic_at(handle, i)->text, stderr);
        ck_abort_msg("%s in wave%u, seed %u: %s", gpu->processor, gpu->wave_size, seed,
                     ran ? "a wrong result" : "no result");
    }
    gfxas_free(handle);
    arena_reset(&arena);
}

START_TEST(managed_programs_compute_what_c_does)
{
    const char *given = getenv("MANAGED_ROUNDS");
    const unsigned rounds = given ? (unsigned)strtoul(given, NULL, 10) : 12;
    for (unsigned round = 0; round < rounds; round++)
        check_program(&gpus[_i], (unsigned)_i * rounds + round);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("execution");
    TCase *cases = tcase_create("managed");
    tcase_add_loop_test(cases, managed_programs_compute_what_c_does, 0, COUNT_OF(gpus));
    suite_add_tcase(suite, cases);
    return suite;
}
