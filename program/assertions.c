#include "program/assertions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number_map.h"
#include "base/prefix.h"
#include "program/packing.h"
#include "program/pc_sequence.h"

static bool measure(struct program *program, struct expr *from, struct expr *to, location where,
                    int64_t *distance)
{
    return expr_require(program, expr_operator(program, EXPR_SUBTRACT, to, from, where), distance);
}

static bool check(struct program *program, const struct assertion *assertion)
{
    struct diags *diags = &program->job->diags;
    const char *colon = *assertion->why ? ": " : "";
    int64_t distance;
    if (!measure(program, assertion->from, assertion->to, assertion->where, &distance))
        return false;
    if (assertion->kind == ASSERT_ORDER)
        return distance >= 0 || diag_error(diags, assertion->where, "two places have changed their order%s%s",
                                           colon, assertion->why);
    return distance == assertion->distance ||
           diag_error(diags, assertion->where, "a distance of %" PRId64 " bytes has become %" PRId64 "%s%s",
                      assertion->distance, distance, colon, assertion->why);
}

/* For a label named BASE_OFFSET, the symbol BASE. Else NULL. */
static const struct symbol *base_of(struct program *program, const struct symbol *label, int64_t *offset)
{
    enum { HEXADECIMAL = 16 };
    const char *text = label->name && label->kind == SYMBOL_LABEL ? label->name->text : "";
    const char *mark = strrchr(text, '_');
    if (!mark || !mark[1] || mark[1 + strspn(mark + 1, "0123456789abcdef")])
        return NULL;
    *offset = strtoll(mark + 1, NULL, HEXADECIMAL);
    const struct name *base =
        names_find(&program->names, arena_string(&program->job->arena, text, (size_t)(mark - text)));
    return base ? base->symbol : NULL;
}

/* `bases` leads from a symbol's index to its `.assert_offsets`. */
static bool check_offsets(struct program *program, struct number_map *bases)
{
    VEC_EACH (each, &program->symbols) {
        int64_t offset;
        const struct symbol *base = base_of(program, *each, &offset);
        const uint32_t index = base ? *number_map_at(bases, base->index) : NUMBER_ABSENT;
        if (index == NUMBER_ABSENT)
            continue;
        const struct assertion *all = &program->assertions.at[index];
        const location where = (*each)->where;
        if (!check(program, &(struct assertion){all->from, expr_symbol(program, *each, SPECIFIER_NONE, where),
                                                offset, all->why, where, ASSERT_DISTANCE})) {
            diag_note(&program->job->diags, all->where, "the label's name is asserted to be its offset here");
            return false;
        }
    }
    return true;
}

static bool is_numbered(const struct symbol *label, const char *prefix)
{
    if (!label->name || !starts_with(label->name->text, prefix))
        return false;
    const char *number = label->name->text + strlen(prefix);
    return *number && !number[strspn(number, "0123456789")];
}

static bool check_pc_labels(struct program *program, const struct section *section, const char *prefix)
{
    const struct item *last = NULL;
    VEC_EACH (item, &section->items) {
        if (item->kind != ITEM_LABEL)
            last = item;
        else if (last && last->kind == ITEM_INSTRUCTION && is_numbered(item->label, prefix) &&
                 !is_get_pc(last) && !(isa_traits(&last->instruction) & TRAIT_CALL))
            return diag_error(
                &program->job->diags, item->where,
                "'%s' stands for the result of s_getpc_b64, so it must follow that directly; move it up",
                item->label->name->text);
    }
    return true;
}

static bool check_one(struct program *program, const struct assertion *assertion)
{
    if (assertion->kind != ASSERT_PC_LABELS)
        return check(program, assertion);
    VEC_EACH (section, &program->sections) {
        if (!check_pc_labels(program, *section, assertion->why))
            return false;
    }
    return true;
}

bool check_assertions(struct program *program)
{
    struct number_map bases = {.arena = &program->job->arena};
    if (program->assertions.count)
        program_unpack(program);
    VEC_EACH (assertion, &program->assertions) {
        if (!check_one(program, assertion))
            return false;
        if (assertion->kind == ASSERT_OFFSETS)
            *number_map_at(&bases, assertion->from->symbol->index) =
                (uint32_t)(assertion - program->assertions.at);
    }
    return !bases.count || check_offsets(program, &bases);
}
