/* Prints each instruction beside its bytes. */
#include "isa/decode.h"
#include "listing/item.h"
#include "listing/source.h"

enum { COMMENT_COLUMN = 32, BRANCH_FIELD_SIZE = 2, LITERAL_SIZE = 4 };

void listing_bytes(const struct instruction *instruction, struct buffer *out)
{
    static const char digits[] = "0123456789abcdef";
    unsigned first = instruction->pending ? isa_pending_offset(instruction) : instruction->size;
    unsigned end = first + (instruction->pending == PENDING_BRANCH ? BRANCH_FIELD_SIZE : LITERAL_SIZE);
    for (unsigned i = 0; i < instruction->size; i++) {
        uint8_t byte = (uint8_t)(instruction->words[i / 4] >> i % 4 * 8);
        buffer_add_char(out, i ? ',' : '[');
        if (i >= first && i < end)
            buffer_add_char(out, 'A');
        else
            buffer_add(out, (char[]){'0', 'x', digits[byte >> 4], digits[byte & 15]}, 4);
    }
    buffer_add_char(out, ']');
}

static void print_line(struct listing *listing, const struct item *item, bool with_bytes)
{
    struct buffer *out = listing->out;
    buffer_add_char(out, '\t');
    size_t start = out->size;
    listing_instruction(listing, item);
    if (!with_bytes) {
        buffer_add_char(out, '\n');
        return;
    }
    do
        buffer_add_char(out, ' ');
    while (out->size - start < COMMENT_COLUMN);
    buffer_add_string(out, "; encoding: ");
    listing_bytes(&item->instruction, out);
    buffer_add_char(out, '\n');
}

void listing_encodings(struct program *program, struct buffer *out)
{
    struct listing listing = {.program = program, .out = out, .operand.arena = &program->job->arena};
    VEC_EACH (section, &program->sections) {
        VEC_EACH (item, &(*section)->items) {
            if (item->kind == ITEM_INSTRUCTION)
                print_line(&listing, item, true);
        }
    }
}

size_t listing_bare_code(struct program *program, const uint8_t *bytes, size_t size, bool with_bytes,
                         struct buffer *out)
{
    struct arena *arena = &program->job->arena;
    struct listing listing = {.program = program, .out = out, .operand.arena = arena};
    const struct decode_index *index = decode_index_new(arena, program->target.processor);
    size_t as_data = 0;
    for (size_t at = 0, length; at < size; at += length) {
        struct item item = {.kind = ITEM_INSTRUCTION};
        if (isa_decode(index, &program->target, bytes + at, size - at, &item.instruction)) {
            print_line(&listing, &item, with_bytes);
            length = item.instruction.size;
            continue;
        }
        length = size - at < 4 ? size - at : 4;
        as_data += length;
        for (size_t i = 0; i < length; i++)
            buffer_printf(out, "%s0x%02x", i ? ", " : "\t.byte ", bytes[at + i]);
        buffer_add_char(out, '\n');
    }
    return as_data;
}
