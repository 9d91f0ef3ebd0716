/* From an instruction to its operation: which operands are sources, results and flags, and the bits of
 * constants. */
#include "isa/semantics/binding.h"

static uint64_t inline_float(const struct bound_source *source, struct number number)
{
    enum float_format format = isa_types[source->slot->type].element_bits == 64 ? FLOAT_DOUBLE : FLOAT_SINGLE;
    if (number.is_float && number.bits >= 16)
        format = number.format;
    /* The one constant that is not exact, 1 / (2 pi), is cut short as a bfloat. */
    const uint64_t bits = float_round(source->argument.real, format,
                                      format == FLOAT_BFLOAT ? ROUND_TO_ZERO : ROUND_NEAREST, false);
    return source->slot->flags & SLOT_SPLAT ? bits << 16 | bits : bits;
}

void bind_constant(const struct binding *binding, unsigned source, struct number number)
{
    const struct bound_source *bound = &binding->sources[source];
    struct operation_source *out = &binding->operation->sources[source];
    if (!out->is_constant)
        return;
    out->constant = (uint64_t)bound->argument.integer;
    if (bound->argument.kind == ARG_FLOAT) {
        out->constant = inline_float(bound, number);
    } else if (bound->slot->word == WORD_SIMM16) {
        out->constant = extend_bits(out->constant, 16, bound->slot->type == TYPE_I16);
    } else if (bound->argument.hexadecimal && number.bits == 64) { /* a literal, which has 32 bits */
        out->constant =
            number.is_float ? out->constant << 32 : extend_bits(out->constant, 32, number.is_signed);
    }
}

static bool add_source(struct binding *binding, const struct slot *slot, const struct argument *argument)
{
    static const struct argument zero = {.kind = ARG_INTEGER};
    struct operation *operation = binding->operation;
    if (argument->kind == ARG_REGISTER && argument->reg.first == REG_NULL)
        argument = &zero;
    const bool is_constant = argument->kind == ARG_INTEGER || argument->kind == ARG_FLOAT;
    if (operation->source_count == MAX_SOURCES || (!is_constant && argument->kind != ARG_REGISTER))
        return false;
    binding->sources[operation->source_count] = (struct bound_source){slot, *argument};
    operation->sources[operation->source_count++] =
        (struct operation_source){.reg = is_constant ? (struct reg){.count = slot->dwords} : argument->reg,
                                  .field = slot->word,
                                  .is_constant = is_constant};
    /* An aperture or a flag is as wide as its operand, though it has one name. */
    if (!is_constant && argument->reg.first >= REG_SHARED_BASE && argument->reg.first < REG_V0)
        operation->sources[operation->source_count - 1].reg.count = slot->dwords;
    return true;
}

static bool add_operand(struct binding *binding, const struct slot *slot, const struct argument *argument)
{
    struct operation *operation = binding->operation;
    if (slot->type == TYPE_MASK) {
        *(slot->writes ? &operation->flags_out : &operation->flags_in) = argument->reg;
        return argument->kind == ARG_REGISTER;
    }
    if (!slot->writes)
        return add_source(binding, slot, argument);
    binding->result = slot;
    operation->result = argument->reg;
    operation->reads_result = slot->reads;
    return argument->kind == ARG_REGISTER;
}

static void add_hidden_operands(struct binding *binding)
{
    const struct encoding *encoding = binding->encoding;
    struct operation *operation = binding->operation;
    const uint8_t mask_dwords = binding->instruction->wave_size / 32;
    const struct reg scc = {REG_SCC, 1, HALF_NONE}, vcc = {REG_VCC_LO, mask_dwords, HALF_NONE};
    if (encoding->reads & (HIDDEN_SCC | HIDDEN_VCC))
        operation->flags_in = encoding->reads & HIDDEN_SCC ? scc : vcc;
    if (encoding->writes & (HIDDEN_SCC | HIDDEN_VCC))
        operation->flags_out = encoding->writes & HIDDEN_SCC ? scc : vcc;
    if (encoding->traits & (TRAIT_SAVES_EXEC | TRAIT_WRITES_EXEC))
        operation->sources[operation->source_count++].reg =
            (struct reg){REG_EXEC_LO, operation->result.count, HALF_NONE};
    else if (encoding->writes & HIDDEN_EXEC && !operation->flags_out.count)
        operation->flags_out = (struct reg){REG_EXEC_LO, mask_dwords, HALF_NONE};
}

static bool add_operands(struct binding *binding)
{
    struct decoder decoder;
    decoder.target = binding->target;
    decoder.encoding = binding->encoding;
    decoder.instruction = binding->instruction;
    decoder.words = binding->instruction->words;
    const struct slot *slot = &isa_slots[binding->encoding->first_slot];
    for (unsigned i = 0; i < binding->encoding->slot_count && !(slot->flags & SLOT_MODIFIER); i++, slot++) {
        decoder.count = decoder.item_count = 0;
        if (!isa_codecs[slot->codec]->decode(&decoder, slot) ||
            (decoder.count && !add_operand(binding, slot, decoder.arguments)))
            return false;
    }
    add_hidden_operands(binding);
    return true;
}

static struct number on_target(const struct target *target, struct number number)
{
    if (number.is_float && number.bits == 8 && target_has(target, FEATURE_FNUZ))
        number.format = number.format == FLOAT_FP8 ? FLOAT_FP8_FNUZ : FLOAT_BF8_FNUZ;
    return number;
}

bool operation_bind(const struct target *target, const struct instruction *instruction, bool second_half,
                    struct operation *out)
{
    const struct form *form = &isa_forms[second_half ? instruction->partner : instruction->form];
    struct binding binding = {.target = target,
                              .instruction = instruction,
                              .encoding = &isa_encodings[form->encoding],
                              .action = form->action,
                              .signature = isa_signatures[form->twin ? form->twin : form->opcode],
                              .operation = out};
    const uint64_t traits = binding.encoding->traits;
    *out = (struct operation){0};
    if (!form->action || !(traits & (TRAIT_SALU | TRAIT_VALU)) || !add_operands(&binding))
        return false;
    /* The caller adds the indices. */
    if (traits & TRAIT_INDEXES_REGISTERS && traits & (TRAIT_DPP | TRAIT_SDWA))
        binding.action = DOES_MOVE;
    binding.signature.result = on_target(target, binding.signature.result);
    binding.signature.left = on_target(target, binding.signature.left);
    binding.signature.right = on_target(target, binding.signature.right);
    return form->action == DOES_MULTIPLY_MATRICES ? plan_matrix(&binding) : plan_lanes(&binding);
}
