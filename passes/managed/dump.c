/* A plan as text, for --dump-after: the source with what is known of each line, and the lines added
 * so far. */
#include "passes/managed/plan.h"

enum { COMMENT_COLUMN = 56 };

static void start_comment(struct buffer *out, size_t line_start)
{
    size_t width = out->size - line_start;
    buffer_printf(out, "%*s; ", width < COMMENT_COLUMN ? (int)(COMMENT_COLUMN - width) : 1, "");
}

static void print_term(const struct plan *plan, const struct term *term, struct buffer *out)
{
    const struct temporary *temporary =
        term->kind == TERM_TEMPORARY ? &plan->temporaries.at[term->temporary] : NULL;
    if (term->kind == TERM_LABEL)
        buffer_printf(out, ".L%u", term->label->index);
    else if (term->kind == TERM_CONSTANT)
        buffer_add_decimal(out, term->constant);
    else if (temporary && !plan->has_registers)
        buffer_printf(out, term->reg.count < temporary->reg.count ? "%%%u[%u]" : "%%%u", term->temporary,
                      term->reg.first);
    else
        register_print((struct reg){term->reg.first + (temporary ? temporary->reg.first : 0), term->reg.count,
                                    HALF_NONE},
                       out);
}

static void print_lines(const struct plan *plan, const lines *list, struct buffer *out)
{
    EACH_LINE (line, list) {
        size_t start = out->size;
        if (!line->opcode && !line->ready) {
            print_term(plan, line->terms, out);
            buffer_add_string(out, ":\n");
            continue;
        }
        buffer_add_string(out, "  + ");
        if (line->ready)
            isa_print(&plan->function->target, line->ready, NULL, out);
        else
            buffer_add_string(out, isa_opcode_name(line->opcode));
        for (unsigned i = 0; i < MAX_TERMS && line->terms[i].kind; i++) {
            buffer_add_string(out, i ? ", " : " ");
            print_term(plan, &line->terms[i], out);
        }
        start_comment(out, start);
        buffer_printf(out, "%s\n", line->why);
    }
}

static void print_source(const struct plan *plan, uint32_t at, struct buffer *out)
{
    static const char *const needs[] = {[NEED_HELPERS] = "WQM", [NEED_EXACT] = "Exact"};
    static const char *const reaches[] = {[REACH_QUADS] = "strict WQM", [REACH_WAVE] = "WWM"};
    const struct node *node = &plan->function->nodes[at];
    const struct site *site = &plan->sites[at];
    size_t start = out->size;
    buffer_add_string(out, node->is_inserted ? "  + " : "    ");
    if (node->code)
        isa_print(&plan->function->target, node->code, node->item->expr ? "..." : NULL, out);
    const char *need = plan->function->stage == STAGE_PS ? needs[site->need] : NULL,
               *reach = reaches[site->reach];
    if (need || reach) {
        start_comment(out, start);
        buffer_printf(out, "needs %s%s%s", need ? need : "", need && reach ? " and " : "",
                      reach ? reach : "");
    }
    buffer_add_char(out, '\n');
}

void print_plan(const struct plan *plan, struct buffer *out)
{
    buffer_printf(out, "%s:\n", function_name(plan->function));
    print_lines(plan, &plan->entry, out);
    print_lines(plan, &plan->prologue, out);
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        const struct rewrite *rewrite = &plan->rewrites[at];
        print_lines(plan, &rewrite->before, out);
        if (rewrite->label)
            buffer_printf(out, ".L%u:\n", rewrite->label->index);
        if (action_at(plan, at) != DOES_P_EXEC_END && !rewrite->instead.last)
            print_source(plan, at, out);
        print_lines(plan, &rewrite->instead, out);
        print_lines(plan, &rewrite->after, out);
    }
}
