/* `gfxas lint --cfg`: a function's control-flow graph in Graphviz's language. A block is a table, with a cell
 * for each run of instructions under one exec, because the mode can change inside a block. */
#include "listing/annotation.h"

/* Graphviz cannot read a long text. */
enum { MAX_CELL_LINES = 32 };

static const char *const mode_colours[] = {
    [MODE_EXACT] = "#d9f0d3", [MODE_WQM] = "#cfe3f7", [MODE_WWM] = "#fdd9b5"};
static const char unknown_colour[] = "#e6e6e6";

struct drawing {
    const struct function *function;
    const struct annotation *annotations;
    struct listing listing; /* writes to `line` */
    struct buffer line, *out;
};

/* Moves `line` into a label. Graphviz expands \N and its like even there, and expects UTF-8. */
static void flush_text(struct drawing *drawing)
{
    struct buffer *out = drawing->out;
    for (size_t i = 0; i < drawing->line.size; i++) {
        const unsigned char byte = (unsigned char)drawing->line.data[i];
        if (byte == '\\')
            buffer_add_string(out, "\\\\");
        else if (byte < ' ' || byte > '~')
            buffer_printf(out, "\\\\%03o", byte);
        else if (strchr("&<>\"", byte))
            buffer_printf(out, "&#%u;", byte);
        else
            buffer_add_char(out, (char)byte);
    }
    drawing->line.size = 0;
}

static void end_line(struct drawing *drawing)
{
    flush_text(drawing);
    buffer_add_string(drawing->out, "<br/>\n");
}

static void draw_node(struct drawing *drawing, const struct node *node)
{
    for (const struct item *item = first_label(drawing->function, node); item < node->item; item++) {
        if (item->mark)
            continue;
        symbol_print(item->label, &drawing->line);
        buffer_add_char(&drawing->line, ':');
        end_line(drawing);
    }
    buffer_printf(&drawing->line, "%4s  ", node_position(drawing->function, node));
    print_node(&drawing->listing, drawing->function, node);
    end_line(drawing);
}

static bool says_the_same(const struct annotation *a, const struct annotation *b)
{
    return a->mode == b->mode && a->depth == b->depth && strcmp(a->exec, b->exec) == 0;
}

/* Returns the node after the cell's last. */
static uint32_t draw_cell(struct drawing *drawing, uint32_t first, uint32_t end)
{
    const struct annotation *annotation = &drawing->annotations[first];
    buffer_printf(drawing->out, "<tr><td align=\"left\" balign=\"left\" bgcolor=\"%s\"><b>",
                  annotation->is_known ? mode_colours[annotation->mode] : unknown_colour);
    if (annotation->is_known)
        buffer_printf(&drawing->line, "%s, depth %u: ", mode_name(annotation->mode), annotation->depth);
    buffer_add_string(&drawing->line, annotation->exec);
    flush_text(drawing);
    buffer_add_string(drawing->out, "</b><br/>\n");
    uint32_t next = first;
    while (next < end && next - first < MAX_CELL_LINES &&
           says_the_same(annotation, &drawing->annotations[next]))
        draw_node(drawing, &drawing->function->nodes[next++]);
    buffer_add_string(drawing->out, "</td></tr>\n");
    return next;
}

static void draw_block(struct drawing *drawing, uint32_t index)
{
    const struct block *block = &drawing->function->blocks.at[index];
    struct buffer *out = drawing->out;
    buffer_printf(out,
                  "b%u [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\" cellpadding=\"4\">\n",
                  index);
    for (uint32_t node = block->first; node < block->end;)
        node = draw_cell(drawing, node, block->end);
    buffer_add_string(out, "</table>>];\n");
    if (block->successors[EDGE_NEXT] != NONE)
        buffer_printf(out, "b%u -> b%u;\n", index, block->successors[EDGE_NEXT]);
    for (uint32_t edge = EDGE_TAKEN; edge < block->edge_count; edge++) {
        if (block->successors[edge] != NONE)
            buffer_printf(out, "b%u -> b%u [style=dashed];\n", index, block->successors[edge]);
    }
}

void listing_graph(struct function *function, struct masks *masks, struct buffer *out)
{
    struct drawing drawing = {.function = function,
                              .annotations = annotate_nodes(function, masks),
                              .listing = {.program = function->program, .operand.arena = function->arena},
                              .line.arena = function->arena,
                              .out = out};
    drawing.listing.out = &drawing.line;
    buffer_add_string(out, "digraph cfg {\nlabel=<");
    print_function_title(function, &drawing.line);
    flush_text(&drawing);
    buffer_add_string(out, ">;\nlabelloc=t;\nfontname=monospace;\n"
                           "node [shape=plain, fontname=monospace, fontsize=10];\n");
    for (uint32_t block = 1; block < function->blocks.count; block++)
        draw_block(&drawing, block);
    buffer_add_string(out, "}\n");
}
