/* Puts exec into words: where the lanes come from, and the innermost condition on them. */
#include "listing/annotation.h"

#include "passes/masks/nesting.h"

const char *mode_name(enum exec_mode mode)
{
    static const char *const names[] = {[MODE_EXACT] = "Exact", [MODE_WQM] = "WQM", [MODE_WWM] = "WWM"};
    return names[mode];
}

static const char *position_after(const struct function *function, const struct node *node, const char *word)
{
    const struct place place = sources_place(&function->program->job->sources, node_where(node));
    return place.line ? arena_format(function->arena, "%s%u", word, place.line)
                      : arena_format(function->arena, "0x%x", place.column);
}

const char *node_position(const struct function *function, const struct node *node)
{
    return position_after(function, node, "");
}

const char *node_place(const struct function *function, const struct node *node)
{
    return position_after(function, node, "line ");
}

static const char *cite(const struct function *function, const char *what, const struct node *node)
{
    return arena_format(function->arena, "%s at %s", what, node_place(function, node));
}

static const char *describe_base(const struct function *function, const struct level *base,
                                 enum exec_mode mode)
{
    switch (base->kind) {
    case LEVEL_ALL:
        return "all lanes";
    case LEVEL_ASSIGNED:
        return cite(function, "mask set", base->cause);
    case LEVEL_LOOP:
        return "lanes still in the loop";
    default:
        return mode == MODE_WQM ? "quads" : "live";
    }
}

static const char *describe_level(const struct function *function, const struct level *level,
                                  enum exec_mode mode)
{
    static const char *const conditions[] = {
        [LEVEL_COMPARE] = "compare", [LEVEL_NOT_COMPARE] = "not compare", [LEVEL_MASK] = "mask"};
    const char *base = describe_base(function, level->base, mode);
    if (level == level->base)
        return base;
    return arena_format(function->arena, "%s & %s%s", base, level->outer == level->base ? "" : "... & ",
                        cite(function, conditions[level->kind], level->cause));
}

static const char *describe(struct masks *masks, const struct node *node, const struct level *level,
                            enum exec_mode mode)
{
    const struct function *function = masks->function;
    const struct mask_point *point = point_of(masks, node);
    const struct mask_value *exec = &masks->values.at[point->exec];
    struct lane_space *space = &masks->space;
    const lanes on = lanes_on(masks, node);
    if (on == NO_LANES)
        return "no lanes";
    if (on == point->states)
        return "all lanes";
    if (mode == MODE_WWM)
        return exec->node == NONE ? "some lanes" : cite(function, "mask set", &function->nodes[exec->node]);
    if (mode == MODE_WQM && lanes_and(space, on, masks_in(masks, masks->entry)) == NO_LANES)
        return "helper lanes";
    if (exec->kind == MASK_WQM && level->depth)
        return arena_format(function->arena, "quads of (%s)", describe_level(function, level, MODE_EXACT));
    return describe_level(function, level, mode);
}

static const struct annotation *describe_nodes(struct function *function, struct masks *masks)
{
    struct annotation *all = ARENA_ARRAY(function->arena, struct annotation, function->node_count);
    const struct level *const *levels = masks ? find_nesting(masks) : NULL;
    for (uint32_t i = 0; i < function->node_count; i++) {
        const struct node *node = &function->nodes[i];
        if (node->block == NONE || (levels && point_of(masks, node)->states == NO_LANES)) {
            all[i].exec = "not reached";
        } else if (!levels) {
            all[i].exec = "not known";
        } else {
            const enum exec_mode mode = masks_mode(masks, node);
            all[i] =
                (struct annotation){true, mode, levels[i]->depth, describe(masks, node, levels[i], mode)};
        }
    }
    return all;
}

const struct annotation *annotate_nodes(struct function *function, struct masks *masks)
{
    const struct annotation *all = describe_nodes(function, masks);
    return masks && !masks->space.work_left ? describe_nodes(function, NULL) : all;
}

void print_function_title(const struct function *function, struct buffer *out)
{
    static const char *const stages[] = {[STAGE_UNKNOWN] = "code",
                                         [STAGE_KERNEL] = "kernel",
                                         [STAGE_PS] = "pixel shader",
                                         [STAGE_FUNC] = "callable function",
                                         [STAGE_ENTRY] = "entry point"};
    if (function->symbol && function->symbol->name)
        symbol_print(function->symbol, out);
    else
        buffer_add_string(out, cite(function, "code", &function->nodes[0]));
    buffer_printf(out, ": %s, wave%u", stages[function->stage], function->target.wave_size);
    if (function->gave_up)
        buffer_printf(out, "; not checked: %s", function->gave_up);
}

void print_node(struct listing *listing, const struct function *function, const struct node *node)
{
    if (node->item->kind == ITEM_INSTRUCTION)
        listing_instruction(listing, node->item);
    else if (node->code)
        isa_print(&function->target, node->code, NULL, listing->out);
    else
        buffer_add_string(listing->out, "(data)");
}

const struct item *first_label(const struct function *function, const struct node *node)
{
    const struct item *item = node->item;
    if (item->offset != node->offset)
        return item;
    while (item > function->section->items.at && item[-1].kind == ITEM_LABEL)
        item--;
    return item;
}
