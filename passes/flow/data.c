#include "passes/flow/data.h"

#include "base/little_endian.h"
#include "program/evaluate.h"
#include "program/layout.h"

/* One byte of a data item. False if only layout or the linker can tell it. */
static bool read_byte(struct program *program, const struct item *item, uint32_t index, uint8_t *byte)
{
    struct value value = {0};
    switch (item->kind) {
    case ITEM_BYTES:
        *byte = item->bytes.data[index];
        return true;
    case ITEM_FILL:
        *byte = (uint8_t)(item->fill.pattern >> index % item->fill.width * 8);
        return true;
    case ITEM_ALIGN:
        *byte = (uint8_t)(item->align.pattern >> index % item->align.width * 8);
        return !item->align.with_nops;
    case ITEM_VALUE:
        value = expr_evaluate(program, item->expr);
        *byte = (uint8_t)((uint64_t)value.constant >> index % sizeof value.constant * 8);
        return value_is_constant(&value) && !value.positional;
    default:
        return false;
    }
}

static const struct decode_index *decoder_of(struct code_map *map)
{
    if (!map->decoder)
        map->decoder = decode_index_new(map->arena, map->program->target.processor);
    return map->decoder;
}

typedef enum decoding word_reader(const struct decode_index *index, const struct target *target,
                                  const uint8_t *bytes, size_t size, struct instruction *out);

static enum data_reading read_data(struct code_map *map, const struct section *section,
                                   const struct target *target, const struct item *item, uint32_t at,
                                   word_reader *decode, struct instruction *code)
{
    if (at % NOP_SIZE)
        return DATA_ONLY;
    if (section->bytes)
        return decode(decoder_of(map), target, section->bytes + at, section->size - at, code) ? DATA_DECODED
                                                                                              : DATA_ONLY;
    uint8_t bytes[MAX_INSTRUCTION_WORDS * 4] = {0};
    uint32_t size = 0, certain = 0;
    while (size < sizeof bytes && item < section->items.at + section->items.count) {
        if (at + size >= item_end(item)) {
            item++;
            continue;
        }
        const bool is_known = read_byte(map->program, item, at + size - item->offset, &bytes[size]);
        if (!is_known && item->kind != ITEM_VALUE)
            break;
        certain += is_known && certain == size;
        size++;
    }
    if (!decode(decoder_of(map), target, bytes, size, code))
        return DATA_ONLY;
    return code->size <= certain ? DATA_DECODED : DATA_DECODED_IN_PART;
}

enum data_reading decode_data(struct code_map *map, const struct section *section,
                              const struct target *target, const struct item *item, uint32_t at,
                              struct instruction *code)
{
    return read_data(map, section, target, item, at, isa_decode, code);
}

enum data_reading skim_data(struct code_map *map, const struct section *section, const struct target *target,
                            const struct item *item, uint32_t at, struct instruction *code)
{
    return read_data(map, section, target, item, at, isa_skim, code);
}

bool data_may_have(struct code_map *map, const struct item *item, uint32_t at, uint64_t traits)
{
    if (item->kind != ITEM_BYTES || at + NOP_SIZE > item_end(item))
        return true;
    const uint32_t word = (uint32_t)load_little_endian(item->bytes.data + (at - item->offset), NOP_SIZE);
    return isa_possible_traits(decoder_of(map), word) & traits;
}

struct address_visitor {
    struct program *program;
    const struct item *item;
    void (*visit)(void *context, const struct item *item, struct symbol *symbol);
    void *context;
};

/* In data, what is subtracted is only a base. An instruction may subtract a distance to go backwards. */
static void visit_addresses(const struct address_visitor *visitor, const struct expr *expr)
{
    if (expr->op == EXPR_SYMBOL) {
        const struct value value = expr_evaluate(visitor->program, expr);
        if (value.plus && !value.fault)
            visitor->visit(visitor->context, visitor->item, value.plus);
    } else if (expr->op != EXPR_CONSTANT && expr->op != EXPR_FUNCTION) {
        visit_addresses(visitor, expr->left);
        if (expr->op == EXPR_ADD || (expr->op == EXPR_SUBTRACT && visitor->item->kind == ITEM_INSTRUCTION))
            visit_addresses(visitor, expr->right);
    }
}

void each_address_in(struct program *program, const struct item *item,
                     void (*visit)(void *context, const struct item *item, struct symbol *symbol),
                     void *context)
{
    if (item->expr && (item->kind == ITEM_VALUE || item->kind == ITEM_INSTRUCTION))
        visit_addresses(&(struct address_visitor){program, item, visit, context}, item->expr);
}

void each_taken_address(struct program *program,
                        void (*visit)(void *context, const struct item *item, struct symbol *symbol),
                        void *context)
{
    VEC_EACH (section, &program->sections) {
        for (uint32_t i = 0; (*section)->flags & SHF_ALLOC && i < (*section)->items.count; i++)
            each_address_in(program, &(*section)->items.at[i], visit, context);
    }
}
