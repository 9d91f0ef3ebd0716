/* Prints instructions and data. */
#include "listing/item.h"

#include "listing/debug.h"
#include "listing/kernel.h"

enum { BYTES_PER_LINE = 16, CHARACTERS_PER_LINE = 96, SHORTEST_TEXT = 5 };

static const char *const integer_directives[] = {
    [1] = "\t.byte ", [2] = "\t.short ", [4] = "\t.long ", [8] = "\t.quad "};

/* Whether its text would be read as a number, which could then become an inline constant. */
static bool prints_as_constant(const struct expr *expr)
{
    switch (expr->op) {
    case EXPR_CONSTANT:
        return true;
    case EXPR_SYMBOL:
        return expr->symbol->kind == SYMBOL_CONSTANT && !expr->specifier;
    case EXPR_FUNCTION:
        for (uint32_t i = 0; i < expr->count; i++) {
            if (!prints_as_constant(expr->arguments[i]))
                return false;
        }
        return true;
    default:
        return prints_as_constant(expr->left) && (!expr->right || prints_as_constant(expr->right));
    }
}

static const char *pending_text(struct listing *listing, const struct item *item)
{
    struct buffer *text = &listing->operand;
    int64_t value;
    text->size = 0;
    if (item->instruction.pending == PENDING_LITERAL && prints_as_constant(item->expr) &&
        expr_known(listing->program, item->expr, &value)) {
        buffer_add_string(text, "lit(");
        buffer_add_hex(text, (uint32_t)value);
        buffer_add_char(text, ')');
    } else {
        expr_print(item->expr, text);
    }
    return buffer_string(text);
}

void listing_instruction(struct listing *listing, const struct item *item)
{
    isa_print(&listing->program->target, &item->instruction, item->expr ? pending_text(listing, item) : NULL,
              listing->out);
}

static bool is_text(const uint8_t *data, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        if ((data[i] < ' ' || data[i] > '~') && (data[i] || i + 1 < size))
            return false;
    }
    return size >= SHORTEST_TEXT;
}

static void print_text(const uint8_t *data, uint32_t size, struct buffer *out)
{
    for (uint32_t start = 0; start < size; start += CHARACTERS_PER_LINE) {
        uint32_t length = size - start < CHARACTERS_PER_LINE ? size - start : CHARACTERS_PER_LINE;
        bool terminated = !data[start + length - 1];
        buffer_add_string(out, terminated ? "\t.asciz " : "\t.ascii ");
        print_quoted((const char *)data + start, length - terminated, out);
        buffer_add_char(out, '\n');
    }
}

static void print_numbers(const uint8_t *data, uint32_t size, unsigned width, struct buffer *out)
{
    for (uint32_t at = 0; at < size; at += width) {
        uint64_t value = 0;
        for (unsigned i = 0; i < width; i++)
            value |= (uint64_t)data[at + i] << 8 * i;
        buffer_add_string(out, at % BYTES_PER_LINE ? ", " : integer_directives[width]);
        buffer_add_hex(out, value);
        if (at + width == size || (at + width) % BYTES_PER_LINE == 0)
            buffer_add_char(out, '\n');
    }
}

static void print_bytes(const struct item *item, struct buffer *out)
{
    if (is_text(item->bytes.data, item->bytes.size))
        print_text(item->bytes.data, item->bytes.size, out);
    else
        print_numbers(item->bytes.data, item->bytes.size, item->bytes.size % 4 ? 1 : 4, out);
}

static void print_fill(const struct item *item, struct buffer *out)
{
    bool zeros = item->fill.width == 1 && !item->fill.pattern;
    buffer_add_string(out, zeros ? "\t.zero " : "\t.fill ");
    if (item->expr)
        expr_print(item->expr, out);
    else
        buffer_add_decimal(out, item->fill.count);
    if (!zeros) {
        buffer_printf(out, ", %u, ", item->fill.width);
        buffer_add_hex(out, item->fill.pattern);
    }
}

static void print_alignment(const struct item *item, struct buffer *out)
{
    const char *suffix = item->align.width == 4 ? "l" : item->align.width == 2 ? "w" : "";
    buffer_printf(out, "\t.p2align%s %d", suffix, __builtin_ctz(item->align.boundary));
    if (!item->align.with_nops) {
        buffer_add_string(out, ", ");
        buffer_add_hex(out, item->align.pattern);
    }
    if (item->align.max_skip)
        buffer_printf(out, item->align.with_nops ? ", , %u" : ", %u", item->align.max_skip);
}

static void print_relocation(const struct item *item, struct buffer *out)
{
    buffer_add_string(out, "\t.reloc ");
    expr_print(item->relocation.offset, out);
    buffer_printf(out, ", %s", relocation_name(item->relocation.type));
    if (item->expr) {
        buffer_add_string(out, ", ");
        expr_print(item->expr, out);
    }
}

static void print_with_expr(const char *directive, const struct item *item, struct buffer *out)
{
    buffer_add_string(out, directive);
    expr_print(item->expr, out);
}

/* A value that was cut to fit would be refused if it were written in full. */
static void print_value(struct listing *listing, const struct item *item)
{
    int64_t value;
    if (item->width < 8 && prints_as_constant(item->expr) &&
        expr_known(listing->program, item->expr, &value)) {
        buffer_add_string(listing->out, integer_directives[item->width]);
        buffer_add_hex(listing->out, (uint64_t)value & ((UINT64_C(1) << 8 * item->width) - 1));
    } else {
        print_with_expr(integer_directives[item->width], item, listing->out);
    }
}

/* Ends by opening a comment, for the instruction's text. */
static void print_words(const struct instruction *instruction, struct buffer *out)
{
    for (unsigned i = 0; i < instruction->size / sizeof *instruction->words; i++) {
        buffer_add_string(out, i ? ", " : integer_directives[sizeof *instruction->words]);
        buffer_add_hex(out, instruction->words[i]);
    }
    buffer_add_string(out, " // ");
}

void listing_item(struct listing *listing, const struct item *item)
{
    struct buffer *out = listing->out;
    switch ((enum item_kind)item->kind) {
    case ITEM_INSTRUCTION:
        if (item->as_data)
            print_words(&item->instruction, out);
        else
            buffer_add_char(out, '\t');
        listing_instruction(listing, item);
        buffer_add_string(out, isa_missing_suffix(&listing->program->target, &item->instruction));
        if (item->reason)
            buffer_printf(out, " ; gfxas: %s", listing->program->reasons.at[item->reason - 1]);
        break;
    case ITEM_LABEL:
        if (item->mark) {
            listing_debug_mark(item->mark, out);
            return;
        }
        symbol_print(item->label, out);
        buffer_add_char(out, ':');
        break;
    case ITEM_BYTES:
        print_bytes(item, out);
        return;
    case ITEM_VALUE:
        print_value(listing, item);
        break;
    case ITEM_FILL:
        print_fill(item, out);
        break;
    case ITEM_ALIGN:
        print_alignment(item, out);
        break;
    case ITEM_DESCRIPTOR:
        listing_kernel(listing->program, item->kernel, out);
        return;
    case ITEM_ORG:
        print_with_expr("\t.org ", item, out);
        buffer_printf(out, ", %u", item->org.pattern);
        break;
    case ITEM_LEB128:
        print_with_expr(item->leb128.is_signed ? "\t.sleb128 " : "\t.uleb128 ", item, out);
        break;
    case ITEM_RELOCATION:
        print_relocation(item, out);
        break;
    }
    buffer_add_char(out, '\n');
}
