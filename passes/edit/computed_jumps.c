#include "passes/edit/computed_jumps.h"

/* A target is told by its line and by its rank, since a line may be repeated. */
struct leap {
    location from, to;
    uint32_t rank;
};

struct leaps {
    VEC(struct leap) all;
};

/* By node: how many instructions come before it that no repair adds, replaces or drops. NONE past the start
 * of what was inserted for an instruction, which no jump may skip. */
static const uint32_t *rank_nodes(const struct function *function)
{
    uint32_t *ranks = ARENA_ARRAY(function->arena, uint32_t, function->node_count), rank = 0;
    EACH_NODE_OF (node, function) {
        const bool is_past =
            node > function->nodes && node[-1].is_inserted && node_where(node - 1) == node_where(node);
        ranks[node_index(function, node)] = is_past ? NONE : rank;
        rank += !node->is_inserted && !(node->traits & (TRAIT_BRANCH | TRAIT_CALL)) &&
                node->action != DOES_CLAUSE && node->action != DOES_DELAY_ALU;
    }
    return ranks;
}

static struct leaps list_leaps(const struct function *function, struct arena *arena)
{
    struct leaps leaps = {0};
    const uint32_t *ranks = NULL;
    EACH_NODE_OF (node, function) {
        if (!(node->traits & TRAIT_INDIRECT) || node->is_inserted)
            continue;
        const struct targets only = {&node->target, node->target != NONE};
        VEC_EACH (target, node->has_targets ? node_targets(function, node) : &only) {
            ranks = ranks ? ranks : rank_nodes(function);
            *VEC_PUSH(arena, &leaps.all) =
                (struct leap){node_where(node), node_where(&function->nodes[*target]), ranks[*target]};
        }
    }
    return leaps;
}

bool keep_jump_targets(const struct function *function, struct editable *editable)
{
    struct job *job = function->program->job;
    const struct leaps *old = editable->leaps;
    const struct leaps now = list_leaps(function, old ? function->arena : &job->arena);
    if (!old) {
        editable->leaps = arena_copy(&job->arena, &now, sizeof now);
        return true;
    }
    for (uint32_t i = 0; i < old->all.count; i++) {
        if (i < now.all.count && !memcmp(&old->all.at[i], &now.all.at[i], sizeof *now.all.at))
            continue;
        diag_error(&job->diags, old->all.at[i].from,
                   "inserted code has moved a target of this jump, whose address is worked out from numbers; "
                   "work it out from differences of labels, or write the waits yourself");
        diag_note(&job->diags, old->all.at[i].to, "as written, it leads here");
        return false;
    }
    return true;
}

static bool has_leaps(struct program *program, const struct editable *editable)
{
    (void)program;
    return editable->leaps && editable->leaps->all.count;
}

static void check_function(struct function *function, struct editable *editable, void *all_hold)
{
    *(bool *)all_hold &= keep_jump_targets(function, editable);
}

bool check_jump_targets(struct program *program)
{
    bool all_hold = true;
    visit_editable(program, has_leaps, check_function, &all_hold);
    return all_hold;
}
