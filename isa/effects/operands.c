#include "isa/effects/operands.h"

#include "isa/codecs/codec.h"
#include "isa/float.h"

/* The only list that is written is a ray, and of that only the origin and the direction. */
enum { RAY_VECTOR_DWORDS = 3 };

static int64_t constant_of(const struct slot *slot, const struct argument *argument)
{
    if (argument->kind == ARG_INTEGER)
        return slot->type == TYPE_I16 ? (int16_t)argument->integer : argument->integer;
    uint64_t bits = double_bits(argument->real);
    float_narrow(&bits, slot->dwords == 1 ? FLOAT_SINGLE : FLOAT_DOUBLE);
    return (int64_t)bits;
}

/* Returns the end of what it added. */
static struct operand *add_argument(struct operand *out, struct operand operand, const struct slot *slot,
                                    const struct argument *argument)
{
    operand.is_plain = !(argument->modifiers & ~MODIFIER_LIT);
    if (argument->kind == ARG_LIST) {
        for (unsigned i = 0; i < argument->count; i++) {
            operand.writes = slot->writes && argument->items[i].reg.count == RAY_VECTOR_DWORDS;
            out = add_argument(out, operand, slot, &argument->items[i]);
        }
        return out;
    }
    if (argument->kind == ARG_REGISTER) {
        operand.reg = argument->reg;
        operand.is_plain &= !argument->reg.half;
    } else if (argument->kind == ARG_INTEGER || argument->kind == ARG_FLOAT) {
        operand.kind = OPERAND_CONSTANT;
        operand.constant = constant_of(slot, argument);
    } else if (argument->kind == ARG_EXPRESSION) {
        operand.kind = OPERAND_PENDING;
    } else {
        return out;
    }
    *out = operand;
    return out + 1;
}

static struct operand *add_hidden(struct operand *out, const struct encoding *encoding, unsigned hidden,
                                  struct reg reg, bool second)
{
    if (!((encoding->reads | encoding->writes) & hidden))
        return out;
    *out = (struct operand){.reg = reg,
                            .reads = encoding->reads & hidden,
                            .writes = encoding->writes & hidden,
                            .is_mask = hidden & (HIDDEN_EXEC | HIDDEN_VCC),
                            .is_plain = true,
                            .in_second_half = second};
    return out + 1;
}

static struct operand *add_form(struct operand *out, struct decoder *decoder, unsigned form, bool second)
{
    const struct encoding *encoding = decoder->encoding = form_encoding(form);
    const struct slot *slots = &isa_slots[encoding->first_slot];
    bool names_vcc = false;
    for (const struct slot *slot = slots;
         slot < slots + encoding->slot_count && !(slot->flags & SLOT_MODIFIER); slot++) {
        decoder->count = decoder->item_count = 0;
        if (!isa_codecs[slot->codec]->decode(decoder, slot) || !decoder->count)
            continue;
        names_vcc |= slot->type == TYPE_MASK && !slot->bits.pieces[0].width;
        struct operand operand = {.field = slot->word,
                                  .reads = slot->reads,
                                  .writes = slot->writes,
                                  .is_mask = slot->type == TYPE_MASK,
                                  .in_second_half = second};
        out = add_argument(out, operand, slot, decoder->arguments);
    }
    uint8_t mask_dwords = decoder->instruction->wave_size / 32;
    uint8_t exec_dwords =
        encoding->traits & (TRAIT_SAVES_EXEC | TRAIT_WRITES_EXEC) ? slots->dwords : mask_dwords;
    out = add_hidden(out, encoding, HIDDEN_EXEC, (struct reg){REG_EXEC_LO, exec_dwords, HALF_NONE}, second);
    out = add_hidden(out, encoding, names_vcc ? 0 : HIDDEN_VCC,
                     (struct reg){REG_VCC_LO, mask_dwords, HALF_NONE}, second);
    out = add_hidden(out, encoding, HIDDEN_SCC, (struct reg){REG_SCC, 1, HALF_NONE}, second);
    return add_hidden(out, encoding, HIDDEN_M0, (struct reg){REG_M0, 1, HALF_NONE}, second);
}

unsigned isa_operands(const struct target *target, const struct instruction *instruction,
                      struct operand out[MAX_OPERANDS])
{
    struct decoder decoder;
    decoder.target = target;
    decoder.instruction = instruction;
    decoder.words = instruction->words;
    struct operand *end = add_form(out, &decoder, instruction->form, false);
    if (instruction->partner)
        end = add_form(end, &decoder, instruction->partner, true);
    return (unsigned)(end - out);
}

uint32_t isa_field(const struct instruction *instruction, enum word field)
{
    return field_value(form_encoding(instruction->form), instruction->words, field);
}

void isa_set_field(struct instruction *instruction, enum word field, uint32_t value)
{
    set_bits(instruction->words, encoding_slot(form_encoding(instruction->form), field)->bits, value);
}

bool isa_branch_distance(const struct instruction *instruction, int64_t *distance)
{
    uint64_t traits = isa_traits(instruction);
    if (!(traits & (TRAIT_BRANCH | TRAIT_CALL)) || traits & TRAIT_INDIRECT)
        return false;
    *distance = 4 * (int16_t)isa_field(instruction, WORD_TARGET);
    return true;
}
