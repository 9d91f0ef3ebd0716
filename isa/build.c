/* Instructions that gfxas makes itself go through the same encoder as those in the source. */
#include "isa/codecs/codec.h"

bool isa_build(const struct target *target, enum opcode opcode, const struct argument *arguments,
               unsigned count, struct instruction *out)
{
    struct statement statement = {.arguments = arguments, .count = count};
    struct encoder encoder = {.target = target, .statement = &statement};
    unsigned entry = isa_opcode_mnemonics[opcode];
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        const struct form *form = &isa_forms[isa_candidates[i].form];
        if (form->opcode == opcode && target_in(target, form->instruction_sets) &&
            encode_form(&encoder, isa_candidates[i].form)) {
            *out = encoder.out;
            out->footprint = footprint_of(arguments, count);
            return true;
        }
    }
    *out = (struct instruction){0};
    return false;
}

const char *isa_opcode_name(enum opcode opcode)
{
    return dictionary_text(&isa_mnemonics, isa_opcode_mnemonics[opcode]);
}

static const struct encoding *first_encoding(enum opcode opcode)
{
    return form_encoding(isa_candidates[isa_first_candidate[isa_opcode_mnemonics[opcode]]].form);
}

uint64_t isa_opcode_traits(enum opcode opcode)
{
    return first_encoding(opcode)->traits;
}

bool isa_opcode_writes_scc(enum opcode opcode)
{
    return first_encoding(opcode)->writes & HIDDEN_SCC;
}

bool isa_null_export(const struct target *target, bool has_colour, bool has_depth, struct instruction *out)
{
    const bool has_null_target = target_has(target, FEATURE_NULL_EXPORT_TARGET);
    const struct argument off = {.kind = ARG_NAME, .word = WORD_OFF, .after_comma = true};
    const struct argument arguments[] = {{.kind = ARG_NAME,
                                          .word = has_null_target ? WORD_NULL
                                                  : has_colour    ? WORD_MRT0
                                                                  : WORD_MRTZ},
                                         {.kind = ARG_NAME, .word = WORD_OFF},
                                         off,
                                         off,
                                         off,
                                         {.kind = ARG_NAME, .word = WORD_DONE},
                                         {.kind = ARG_NAME, .word = WORD_VM}};
    return (has_colour || has_depth || target_has(target, FEATURE_MUST_EXPORT)) &&
           isa_build(target, OP_EXP, arguments, COUNT_OF(arguments) - !has_null_target, out);
}

bool isa_split_dual(const struct target *target, const struct instruction *pair, struct instruction halves[2])
{
    struct decoder decoder;
    if (!decode_arguments(target, pair, &decoder))
        return false;
    unsigned join = 0;
    while (decoder.arguments[join].kind != ARG_DUAL)
        join++;
    return isa_build(target, isa_forms[pair->form].twin, decoder.arguments, join, &halves[0]) &&
           isa_build(target, isa_forms[pair->partner].twin, &decoder.arguments[join + 1],
                     decoder.count - join - 1, &halves[1]);
}
