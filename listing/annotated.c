/* `gfxas lint --annotate`: a function's code, with the state of exec in columns to its left, and what each
 * wait ends to its right. */
#include "listing/annotation.h"
#include "passes/hazards/waits.h"

enum { POSITION_WIDTH = 7, MODE_WIDTH = 5, DEPTH_WIDTH = 5 };

struct row {
    const char *position, *mode, *depth, *exec;
};

static void print_columns(struct row row, int exec_width, struct buffer *out)
{
    buffer_printf(out, "%*s  %-*s  %*s  %-*s  ", POSITION_WIDTH, row.position, MODE_WIDTH, row.mode,
                  DEPTH_WIDTH, row.depth, exec_width, row.exec);
}

static void print_labels(const struct function *function, const struct node *node, int exec_width,
                         struct buffer *out)
{
    for (const struct item *item = first_label(function, node); item < node->item; item++) {
        if (item->mark)
            continue;
        print_columns((struct row){"", "", "", ""}, exec_width, out);
        symbol_print(item->label, out);
        buffer_add_string(out, ":\n");
    }
}

static struct row node_row(const struct function *function, const struct node *node,
                           const struct annotation *annotation)
{
    struct row row = {node_position(function, node), "-", "-", annotation->exec};
    if (annotation->is_known) {
        row.mode = mode_name(annotation->mode);
        row.depth = arena_format(function->arena, "%u", annotation->depth);
    }
    return row;
}

static void print_flight(const struct function *function, const struct flight *flight, struct buffer *out)
{
    if (flight->node == NONE) {
        buffer_add_string(out, "other functions' accesses");
        return;
    }
    if (flight_is_load(flight))
        register_print(flight_registers(flight), out);
    else
        buffer_printf(out, "the %s", access_name(flight->access));
    buffer_printf(out, " from %s", node_place(function, &function->nodes[flight->node]));
}

/* An export has a flight for each source, and a flat access one for each counter. */
static bool is_repeat(const struct wait *wait, const struct flight *flight)
{
    for (const struct flight *earlier = wait->ended.at; earlier < flight; earlier++) {
        if (earlier->node == flight->node && (!flight_is_load(flight) || earlier->first == flight->first))
            return true;
    }
    return false;
}

static void print_ended(const struct function *function, const struct wait *wait, struct buffer *out)
{
    VEC_EACH (flight, &wait->ended) {
        if (is_repeat(wait, flight))
            continue;
        buffer_add_string(out, flight == wait->ended.at ? "  // ends " : ", ");
        print_flight(function, flight, out);
    }
    if (!wait->ended.count)
        buffer_add_string(out, "  // ends no load");
}

/* Padding after the function is left out. A subroutine is shown as its first call finds it. */
void listing_annotated(struct function *function, struct masks *masks, struct buffer *out)
{
    const struct annotation *annotations = annotate_nodes(function, masks);
    struct listing listing = {.program = function->program, .out = out, .operand.arena = function->arena};
    struct wait *const *waits = find_waits(function);
    uint32_t end = 0;
    int width = 0;
    for (uint32_t i = 0; i < function->node_count - function->copy_count; i++) {
        if (function->nodes[i].block != NONE || function->gave_up)
            end = i + 1;
        const int length = (int)strlen(annotations[i].exec);
        width = length > width ? length : width;
    }
    if (out->size)
        buffer_add_char(out, '\n');
    print_function_title(function, out);
    buffer_add_char(out, '\n');
    const struct source *source = sources_find(&function->program->job->sources, node_where(function->nodes));
    const bool has_lines = source && source->kind != SOURCE_CODE;
    print_columns((struct row){has_lines ? "line" : "offset", "mode", "depth", "exec"}, width, out);
    buffer_add_string(out, "code\n");
    for (uint32_t i = 0; i < end; i++) {
        const struct node *node = &function->nodes[i];
        print_labels(function, node, width, out);
        print_columns(node_row(function, node, &annotations[i]), width, out);
        buffer_add_string(out, "    ");
        print_node(&listing, function, node);
        if (waits[i] && (waits[i]->ended.count || !(node->traits & TRAIT_VALU)))
            print_ended(function, waits[i], out);
        buffer_add_char(out, '\n');
    }
}
