/* How does a branch get to a label that its 16 bits do not reach?
 *
 * Needs:   the layout.
 * Does:    sends it to an `s_branch` on the way, and so on. These stand in islands, which the code around
 *          them jumps over, and which branches to one label share. An island may push another branch out of
 *          reach; the next round takes that one.
 * Reports: a branch that finds no place for an island, as across a large table.
 * Limits:  a jump that is computed from a stride is taken to land soon after it. */
#include "passes/edit/islands.h"

#include <stdlib.h>

#include "base/bisect.h"
#include "isa/decode.h"
#include "passes/edit/anchors.h"
#include "passes/edit/edit.h"
#include "program/editable.h"
#include "program/layout.h"

enum {
    REACH = 4 * INT16_MAX,
    HOP = REACH / 8 * 7, /* the rest is room for the islands that it passes */
    SITE_SPACING = HOP / 3,
    MAX_ROUNDS = 8,
    /* Bytes that stay in one piece: after `s_getpc_b64`, after a jump to a sum of that, and at a kernel's
       start. */
    ADDRESS_SPAN = 64,
    TABLE_SPAN = 16 << 10,
    HEADER_SPAN = 256,
};

/* An instruction after which an island may stand. */
struct site {
    const struct item *item;
    struct symbol *past; /* the label after the island, once there is one */
};

struct router {
    struct program *program;
    struct section *section;
    struct arena *arena;
    struct edits edits;
    VEC(struct site) sites;
    struct number_map stub_numbers; /* from a site and a target */
    VEC(struct expr *) stubs;
};

static bool has_far_branch(struct program *program, const struct section *section)
{
    int64_t target;
    VEC_EACH (item, &section->items) {
        if (is_far_branch(program, section, item, &target))
            return true;
    }
    return false;
}

/* A branch that is written as data keeps its number, so nothing may come between its ends. Adds 1 at the
 * dword where each such range starts, and takes 1 away where it ends. */
static int32_t *mark_counted_ranges(const struct router *router)
{
    const struct target *target = &router->program->target;
    const struct decode_index *index = decode_index_new(router->arena, target->processor);
    const int64_t dwords = router->section->size / 4 + 1;
    int32_t *steps = ARENA_ARRAY(router->arena, int32_t, dwords + 1);
    VEC_EACH (item, &router->section->items) {
        for (uint32_t at = -item->offset % 4; item->kind == ITEM_BYTES && at + 4 <= item->bytes.size;
             at += 4) {
            struct instruction word;
            int64_t distance;
            if (!isa_decode(index, target, item->bytes.data + at, 4, &word) ||
                !isa_branch_distance(&word, &distance))
                continue;
            const int64_t from = (item->offset + at) / 4 + 1, to = from + distance / 4;
            if (to >= 0 && to < dwords) {
                steps[from < to ? from : to]++;
                steps[(from < to ? to : from) + 1]--;
            }
        }
    }
    return steps;
}

static void keep_whole(uint64_t *whole_until, uint64_t end)
{
    *whole_until = end > *whole_until ? end : *whole_until;
}

static void find_sites(struct router *router)
{
    const int32_t *steps = mark_counted_ranges(router);
    uint64_t whole_until = 0, address_until = 0, dword = 0;
    int32_t ranges = 0;
    unsigned clause_left = 0;
    VEC_EACH (item, &router->section->items) {
        const uint64_t end = item_end(item);
        if (item->kind == ITEM_ALIGN && item->align.boundary >= HEADER_SPAN)
            keep_whole(&whole_until, end + HEADER_SPAN);
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        const enum action action = isa_action(&item->instruction);
        const uint64_t traits = isa_traits(&item->instruction);
        clause_left =
            action == DOES_CLAUSE ? isa_clause_length(&item->instruction) : clause_left - (clause_left > 0);
        if (action == DOES_GET_PC)
            keep_whole(&whole_until, address_until = end + ADDRESS_SPAN);
        if (traits & TRAIT_BRANCH && traits & TRAIT_INDIRECT && end <= address_until)
            keep_whole(&whole_until, end + TABLE_SPAN);
        while (dword <= end / 4)
            ranges += steps[dword++];
        const bool runs_on = !(traits & (TRAIT_BRANCH | TRAIT_CALL | TRAIT_ENDS_PROGRAM));
        if (!runs_on || end < whole_until || clause_left || ranges || action == DOES_DELAY_ALU || end % 4)
            continue;
        *VEC_PUSH(router->arena, &router->sites) = (struct site){item, NULL};
        whole_until = end + SITE_SPACING;
    }
}

static void add_code(struct router *router, const struct site *site, const char *why, enum opcode opcode,
                     const struct argument *arguments, unsigned count)
{
    struct program *program = router->program;
    const struct item item =
        built_item(program, &program->target, site->item->where, why, opcode, arguments, count);
    edit_add(&router->edits, router->section, site->item, EDIT_AFTER, &item);
}

static void add_branch(struct router *router, const struct site *site, const char *why, struct expr *target)
{
    add_code(router, site, why, OP_S_BRANCH, &(struct argument){.kind = ARG_EXPRESSION, .expr = target}, 1);
}

static void place_label(struct router *router, const struct site *site, struct symbol *label)
{
    const struct item item = label_item(label);
    edit_add(&router->edits, router->section, site->item, EDIT_AFTER, &item);
}

static struct expr *name_of(struct program *program, struct symbol *label)
{
    return expr_symbol(program, label, SPECIFIER_NONE, label->where);
}

/* The farthest within a hop, or NULL. */
static struct site *next_site(const struct router *router, int64_t from, int64_t target)
{
    const struct site *sites = router->sites.at;
    const bool forward = target > from;
    uint32_t index = 0;
    BISECT(index, router->sites.count, i, sites[i].item->offset < (forward ? from + HOP : from - HOP));
    index -= forward;
    if (index >= router->sites.count)
        return NULL;
    return (forward ? sites[index].item->offset > from : sites[index].item->offset < from)
               ? &router->sites.at[index]
               : NULL;
}

static void add_stub(struct router *router, struct site *site, struct symbol *label, struct expr *next)
{
    if (!site->past) {
        site->past = new_label(router->program, router->section, site->item->where);
        add_branch(router, site, "pass the island", name_of(router->program, site->past));
    }
    place_label(router, site, label);
    add_branch(router, site, "a step of a long branch", next);
}

/* The stubs are made from the branch on, so each is added once the one after it has a label. */
static bool route(struct router *router, struct item *branch, int64_t target)
{
    struct expr *const goal = branch->expr;
    struct site *site = NULL;
    struct symbol *label = NULL;
    for (int64_t from = branch->offset; llabs(target - from) > HOP; from = site->item->offset) {
        struct site *next = next_site(router, from, target);
        if (!next)
            return diag_error(&router->program->job->diags, branch->where,
                              "no island can stand within %d bytes on the way to this branch's target; move "
                              "the data there aside, or use s_setpc_b64",
                              HOP);
        uint32_t *number = number_map_at(&router->stub_numbers,
                                         (uint64_t)(next - router->sites.at) << 32 | (uint64_t)target);
        struct symbol *fresh = NULL;
        if (*number == NUMBER_ABSENT) {
            fresh = new_label(router->program, router->section, branch->where);
            *number = router->stubs.count;
            *VEC_PUSH(router->arena, &router->stubs) = name_of(router->program, fresh);
        }
        if (site)
            add_stub(router, site, label, router->stubs.at[*number]);
        else
            branch->expr = router->stubs.at[*number];
        if (!fresh)
            return true;
        site = next;
        label = fresh;
    }
    if (site)
        add_stub(router, site, label, goal);
    return true;
}

static void close_islands(struct router *router)
{
    const struct argument stores[] = {register_argument(REG_NULL, 1), integer_argument(0)};
    VEC_EACH (site, &router->sites) {
        if (!site->past)
            continue;
        place_label(router, site, site->past);
        if (target_has(&router->program->target, FEATURE_LDS_BRANCH_HAZARD))
            add_code(router, site, "the island's branch may part an LDS access from one to memory",
                     OP_S_WAITCNT_VSCNT, stores, COUNT_OF(stores));
    }
}

static bool route_section(struct program *program, struct section *section)
{
    struct arena *arena = arena_child(&program->job->arena);
    struct router router = {program, section, arena, .edits.program = program, .stub_numbers.arena = arena};
    find_sites(&router);
    bool routed = true;
    int64_t target;
    VEC_EACH (item, &section->items)
        routed = routed && (!is_far_branch(program, section, item, &target) || route(&router, item, target));
    close_islands(&router);
    arena_reset(arena);
    return routed && edits_apply(&router.edits);
}

/* A long `.fill` of `s_nop 0` is code, and gives up a word here and there so that an island can follow it. */
static void part_padding(struct edits *edits, struct section *section)
{
    enum { RUN = SITE_SPACING / 8 };
    const struct instruction nop = isa_nop(&edits->program->target);
    VEC_EACH (item, &section->items) {
        if (item->kind != ITEM_FILL || item->expr || item->fill.width != NOP_SIZE ||
            (uint32_t)item->fill.pattern != nop.words[0])
            continue;
        struct item run = *item;
        run.fill.count = RUN - 1;
        for (; item->fill.count > RUN; item->fill.count -= RUN) {
            edit_add(edits, section, item, EDIT_BEFORE, &run);
            edit_add(edits, section, item, EDIT_BEFORE,
                     &(struct item){.kind = ITEM_INSTRUCTION, .where = item->where, .instruction = nop});
        }
    }
}

/* For this the whole section counts as one editable function. */
static bool anchor_section(struct program *program, struct section *section)
{
    const location where = section->items.at->where;
    struct editable whole = {.begin = new_label(program, section, where),
                             .end = new_label(program, section, where)};
    const struct item begin = label_item(whole.begin), end = label_item(whole.end);
    struct edits edits = {.program = program};
    edit_add(&edits, section, section->items.at, EDIT_BEFORE, &begin);
    edit_add(&edits, section, VEC_LAST(&section->items), EDIT_AFTER, &end);
    part_padding(&edits, section);
    return edits_apply(&edits) && anchor_distances_around(program, &whole, 1);
}

bool add_islands(struct program *program)
{
    if (!program_layout(program))
        return false;
    VEC_EACH (section, &program->sections) {
        for (unsigned round = 0; round < MAX_ROUNDS && has_far_branch(program, *section); round++) {
            if ((!round && !anchor_section(program, *section)) || !route_section(program, *section))
                return false;
        }
    }
    return true;
}
