/* From a statement to machine words: tries the mnemonic's forms in table order, and keeps the first that
 * fits. */
#include <stdarg.h>

#include "isa/diagnose/explain.h"

static location place_of(const struct encoder *encoder, const struct argument *argument)
{
    return argument && argument->where ? argument->where : encoder->statement->where;
}

static void report(struct encoder *encoder, const struct argument *argument, const char *format,
                   va_list arguments) __attribute__((format(printf, 3, 0)));

static void report(struct encoder *encoder, const struct argument *argument, const char *format,
                   va_list arguments)
{
    if (encoder->diags)
        diag_error(encoder->diags, place_of(encoder, argument), "%s",
                   arena_vformat(encoder->diags->arena, format, arguments));
}

bool mismatch(struct encoder *encoder, const struct argument *argument, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(encoder, argument, format, arguments);
    va_end(arguments);
    return false;
}

bool refuse(struct encoder *encoder, const struct argument *argument, const char *format, ...)
{
    encoder->near_miss = true;
    va_list arguments;
    va_start(arguments, format);
    report(encoder, argument, format, arguments);
    va_end(arguments);
    return false;
}

void encoder_report(struct encoder *encoder, enum fault_level level, const char *rule,
                    const struct argument *argument, const char *format, ...)
{
    if (encoder->has_fault && encoder->faulted == argument && encoder->faulted_level >= level)
        return;
    encoder->has_fault = true;
    encoder->faulted = argument;
    encoder->faulted_level = level;
    if (!encoder->diags || encoder->errors_only || !diags_keep(encoder->diags, level, rule))
        return;
    va_list arguments;
    va_start(arguments, format);
    diag_report(encoder->diags, level, rule, place_of(encoder, argument), "%s",
                arena_vformat(encoder->diags->arena, format, arguments));
    va_end(arguments);
}

const char *message_part(const struct encoder *encoder, const char *format, ...)
{
    if (!encoder->diags)
        return "";
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(encoder->diags->arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *encoder_mnemonic(const struct encoder *encoder)
{
    return dictionary_text(
        &isa_mnemonics, isa_forms[encoder->out.partner ? encoder->out.partner : encoder->out.form].mnemonic);
}

static bool has_argument(const struct encoder *encoder)
{
    return encoder->next < encoder->end && encoder->next->kind != ARG_DUAL;
}

static inline bool claims(const struct encoder *encoder, const struct slot *slot,
                          const struct argument *argument)
{
    const struct codec *codec = isa_codecs[slot->codec];
    if (codec->claims)
        return codec->claims(encoder, slot, argument);
    if (slot->flags & SLOT_MODIFIER)
        return argument->key == slot->word || is_word(argument, slot->word);
    bool is_flag = argument->kind == ARG_NAME && argument->word > WORD_UNKNOWN;
    return !argument->key && !(slot->flags & SLOT_OPTIONAL && is_flag);
}

static bool place(struct encoder *encoder, const struct slot *slot)
{
    const struct argument *argument = encoder->next++;
    encoder->placed[encoder->placed_count++] = (struct placed){.slot = slot, .argument = argument};
    if (isa_codecs[slot->codec]->encode(encoder, slot, argument))
        return true;
    encoder->next = argument;
    return false;
}

static bool is_placed(const struct encoder *encoder, const struct slot *slot)
{
    for (unsigned i = 0; i < encoder->placed_count; i++) {
        if (encoder->placed[i].slot == slot)
            return true;
    }
    return false;
}

static bool report_missing(struct encoder *encoder, const struct slot *slot)
{
    const struct argument *found = has_argument(encoder) ? encoder->next : NULL;
    if (slot->word == WORD_DPP_CTRL)
        return mismatch(encoder, found,
                        "DPP needs a lane pattern here, such as row_shr:1 or quad_perm:[0,1,2,3]");
    if (slot->flags & SLOT_MODIFIER)
        return mismatch(encoder, found, "%s needs its %s modifier here", encoder_mnemonic(encoder),
                        word_text(slot->word));
    return mismatch(encoder, found, "%s is missing its %s operand; it takes %s", encoder_mnemonic(encoder),
                    word_text(slot->word), operand_list(encoder));
}

static bool report_extra(struct encoder *encoder, const struct slot *slots, const struct slot *end)
{
    const struct argument *extra = encoder->next;
    for (const struct slot *slot = slots; slot < end; slot++) {
        if (!(slot->flags & SLOT_MODIFIER) || !claims(encoder, slot, extra))
            continue;
        if (is_placed(encoder, slot))
            return refuse(encoder, extra, "%s is given twice", word_text(slot->word));
        if (encoder->placed_count)
            return refuse(encoder, extra, "%s must come before %s", word_text(slot->word),
                          word_text(current_placed(encoder)->slot->word));
    }
    enum word word = extra->key ? extra->key : extra->word;
    if (word > WORD_UNKNOWN && (extra->key || extra->kind == ARG_NAME))
        return mismatch(encoder, extra, "%s takes no %s modifier with these operands on %s",
                        encoder_mnemonic(encoder), word_text(word), encoder->target->processor->name);
    if (extra->key || extra->kind == ARG_NAME)
        return mismatch(encoder, extra, "unknown modifier '%.60s' for %s",
                        extra->name ? extra->name->text : "", encoder_mnemonic(encoder));
    return mismatch(encoder, extra, "too many operands for %s; it takes %s", encoder_mnemonic(encoder),
                    operand_list(encoder));
}

static bool place_arguments(struct encoder *encoder)
{
    const struct encoding *encoding = encoder->encoding;
    const struct slot *slots = &isa_slots[encoding->first_slot], *end = slots + encoding->slot_count;
    for (const struct slot *slot = slots; slot < end;) {
        bool present = has_argument(encoder);
        if (!present && slot >= slots + encoding->needed_slots)
            break;
        bool unordered = slot->flags & SLOT_ANY_ORDER;
        if (present && claims(encoder, slot, encoder->next) && !(unordered && is_placed(encoder, slot))) {
            if (!place(encoder, slot))
                return false;
            while (unordered && slot > slots && slot[-1].flags & SLOT_ANY_ORDER)
                slot--;
            slot += !unordered;
        } else if (!(slot->flags & (SLOT_MODIFIER | SLOT_OPTIONAL)) ||
                   (slot->flags & SLOT_REQUIRED && !is_placed(encoder, slot))) {
            return report_missing(encoder, slot);
        } else {
            slot++;
        }
    }
    return !has_argument(encoder) || report_extra(encoder, slots, end);
}

static inline void start_form(struct encoder *encoder, unsigned form)
{
    const struct encoding *encoding = encoder->encoding = form_encoding(form);
    encoder->out.words[0] |= encoding->preset[0] | (uint32_t)isa_forms[form].op_bits;
    encoder->out.words[1] |= encoding->preset[1] | (uint32_t)(isa_forms[form].op_bits >> 32);
    encoder->out.words[2] |= encoding->preset[2];
    encoder->out.size = encoding->size;
}

static bool place_second_half(struct encoder *encoder)
{
    if (encoder->next == encoder->end)
        return refuse(encoder, NULL, "%s is half of a pair; add '::' and the other half",
                      encoder_mnemonic(encoder));
    const struct argument *dual = encoder->next++;
    unsigned mnemonic = dual->name ? isa_mnemonic(dual->name) : dual->count, entry = mnemonic >> SUFFIX_BITS;
    if (mnemonic % (1 << SUFFIX_BITS))
        return refuse(encoder, dual, "the second half of a pair takes no suffix");
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        const struct candidate *candidate = &isa_candidates[i];
        if (target_in(encoder->target, candidate->instruction_sets) &&
            form_encoding(candidate->form)->traits & TRAIT_DUAL_SECOND) {
            encoder->out.partner = candidate->form;
            start_form(encoder, candidate->form);
            return place_arguments(encoder);
        }
    }
    return refuse(encoder, dual, "expected a v_dual_* instruction after '::'%s",
                  suggest_second_half(encoder, dual));
}

static bool fits_modes(struct encoder *encoder)
{
    uint64_t traits = encoder->encoding->traits;
    if (traits & (encoder->target->wave_size == 32 ? TRAIT_WAVE64_ONLY : TRAIT_WAVE32_ONLY))
        return mismatch(encoder, NULL, "%s does not exist in wave%u", encoder_mnemonic(encoder),
                        encoder->target->wave_size);
    if (traits & TRAIT_DUAL_SECOND)
        return mismatch(encoder, NULL, "%s can only be the second half of a pair, after '::'",
                        encoder_mnemonic(encoder));
    return true;
}

bool encode_form(struct encoder *encoder, unsigned form)
{
    encoder->next = encoder->statement->arguments;
    encoder->end = encoder->next ? encoder->next + encoder->statement->count : NULL;
    encoder->out = (struct instruction){.form = (uint16_t)form, .wave_size = encoder->target->wave_size};
    encoder->has_literal = encoder->has_fault = encoder->near_miss = false;
    encoder->awaited = NULL;
    encoder->placed_count = 0;
    start_form(encoder, form);
    if (!fits_modes(encoder) || !place_arguments(encoder))
        return false;
    if (encoder->encoding->traits & TRAIT_DUAL_FIRST && !place_second_half(encoder))
        return false;
    if (encoder->next < encoder->end)
        return mismatch(encoder, encoder->next, "only two v_dual_* instructions can be paired with '::'");
    for (const check_pointer *check = &isa_checks[encoder->encoding->first_check]; *check; check++) {
        if (!(*check)(encoder)) {
            encoder->checks_passed = (uint8_t)(check - &isa_checks[encoder->encoding->first_check]);
            return false;
        }
    }
    if (encoder->has_literal) {
        encoder->out.words[encoder->out.size / 4] = encoder->literal;
        encoder->out.size += 4;
    }
    return true;
}

bool encode_first_fit(struct encoder *encoder, unsigned mnemonic)
{
    unsigned entry = mnemonic >> SUFFIX_BITS, suffix = mnemonic % (1 << SUFFIX_BITS);
    encoder->diags = NULL;
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        if (is_offered(encoder->target, &isa_candidates[i], suffix) &&
            encode_form(encoder, isa_candidates[i].form))
            return true;
    }
    return false;
}

bool isa_assemble(const struct target *target, const struct statement *statement, struct instruction *out,
                  const struct argument **awaited, struct diags *diags)
{
    struct encoder encoder; /* too large to clear for every instruction */
    encoder.target = target;
    encoder.statement = statement;
    if (!encode_first_fit(&encoder, isa_mnemonic(statement->mnemonic)))
        return report_misfit(&encoder, diags);
    if (encoder.has_fault) {
        encoder.errors_only = false;
        encoder.diags = diags;
        encode_form(&encoder, encoder.out.form);
    }
    *out = encoder.out;
    out->footprint = footprint_of(statement->arguments, statement->count);
    *awaited = encoder.awaited;
    return true;
}
