/* Asserts that an address such as `f+8` still means what it did, once code is inserted. */
#include <stdlib.h>

#include "passes/edit/anchorer.h"

void add_displaced(struct anchorer *anchorer, const struct value *value, int64_t distance, location where)
{
    if (distance && !value->fault && !value->minus && !value->positional && value->plus &&
        value->plus->kind == SYMBOL_LABEL)
        *VEC_PUSH(anchorer->arena, &anchorer->displaced) = (struct displaced){value->plus, distance, where};
}

/* The number of a PC-relative literal is partly the way from `s_getpc_b64`. */
static void find_displaced_in(struct anchorer *anchorer, const struct expr *expr, bool is_literal,
                              location where)
{
    const struct value value = expr_evaluate(anchorer->program, expr);
    if (value.specifier <= SPECIFIER_ABS64 && (value.specifier || !is_literal))
        add_displaced(anchorer, &value, value.constant, where);
}

void find_displaced(struct anchorer *anchorer)
{
    VEC_EACH (section, &anchorer->program->sections) {
        VEC_EACH (item, &(*section)->items) {
            const bool is_literal =
                item->kind == ITEM_INSTRUCTION && item->instruction.pending == PENDING_LITERAL;
            if (!((*section)->flags & SHF_ALLOC) || (item->kind != ITEM_VALUE && !is_literal))
                continue;
            const bool is_distance = item->expr->op == EXPR_SUBTRACT &&
                                     item->expr->right->op == EXPR_SYMBOL &&
                                     item->expr->right->symbol->kind == SYMBOL_LABEL;
            find_displaced_in(anchorer, is_distance ? item->expr->left : item->expr, is_literal, item->where);
        }
    }
    VEC_EACH (symbol, &anchorer->program->symbols) {
        if ((*symbol)->kind == SYMBOL_VARIABLE && (*symbol)->binding != STB_LOCAL)
            find_displaced_in(anchorer, (*symbol)->expr, false, (*symbol)->where);
    }
}

static int compare_sections(const void *left, const void *right)
{
    const struct displaced *a = left, *b = right;
    if (a->label->section != b->label->section)
        return a->label->section->index < b->label->section->index ? -1 : 1;
    return (a->where > b->where) - (a->where < b->where);
}

void assert_displaced(struct anchorer *anchorer)
{
    struct program *program = anchorer->program;
    if (anchorer->displaced.count)
        qsort(anchorer->displaced.at, anchorer->displaced.count, sizeof *anchorer->displaced.at,
              compare_sections);
    VEC_EACH (each, &anchorer->displaced) {
        if (anchorer->section != each->label->section) {
            anchorer->section = each->label->section;
            measure_as_written(anchorer);
        }
        const int64_t from = anchorer->label_offsets[each->label->index], to = from + (int32_t)each->distance;
        if (may_change(anchorer, from, to) && is_in_section(anchorer, to))
            *VEC_PUSH(&program->job->arena, &program->assertions) = (struct assertion){
                expr_symbol(program, each->label, SPECIFIER_NONE, each->where),
                place_at(anchorer, to, each->where),
                to - from,
                "this number counts from a label across inserted code; put a label where it is to lead",
                each->where,
                ASSERT_DISTANCE};
    }
}
