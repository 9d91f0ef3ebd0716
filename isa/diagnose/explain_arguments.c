/* Arguments that fit no form: which form was meant, and which word by a mistyped modifier, register
 * or name. */
#include <ctype.h>

#include "base/suggestion.h"
#include "isa/diagnose/explain.h"

enum { MOST_LISTED = 8 };

static const char *spelling_of(const struct argument *argument)
{
    if (argument->key > WORD_UNKNOWN)
        return word_text(argument->key);
    return argument->name ? argument->name->text : "";
}

struct nearest_word {
    struct suggestion suggestion;
    enum word word;
};

static struct nearest_word start_search(const char *typed)
{
    return (struct nearest_word){suggestion_start(typed, strlen(typed)), WORD_NONE};
}

static void consider(struct nearest_word *nearest, enum word word)
{
    if (suggestion_consider(&nearest->suggestion, word_text(word), strlen(word_text(word))))
        nearest->word = word;
}

static void consider_set(struct nearest_word *nearest, const struct target *target, enum name_set set)
{
    for (unsigned i = isa_first_named_value[set]; i < isa_first_named_value[set + 1]; i++) {
        if (target_in(target, isa_named_values[i].instruction_sets))
            consider(nearest, isa_named_values[i].word);
    }
}

const char *suggest_name(const struct encoder *encoder, const struct argument *argument, enum name_set set)
{
    if (!encoder->diags)
        return "";
    struct nearest_word nearest = start_search(argument->name ? argument->name->text : "");
    consider_set(&nearest, encoder->target, set);
    if (nearest.word && nearest.word != argument->word)
        return message_part(encoder, "; did you mean %s?", word_text(nearest.word));
    struct buffer choices = {.arena = encoder->diags->arena};
    unsigned count = 0;
    for (unsigned i = isa_first_named_value[set]; i < isa_first_named_value[set + 1]; i++) {
        if (target_in(encoder->target, isa_named_values[i].instruction_sets) && count++ < MOST_LISTED)
            buffer_printf(&choices, "%s%s", count > 1 ? ", " : "; write one of ",
                          word_text(isa_named_values[i].word));
    }
    buffer_add_string(&choices, count > MOST_LISTED ? ", ..." : "");
    return buffer_string(&choices);
}

const char *suggest_renamed(const struct encoder *encoder, enum word word)
{
    int32_t meaning;
    if (!names_value(NAMES_RENAMED, NULL, word, &meaning))
        return "";
    const enum word here = names_word(NAMES_RENAMED, encoder->target, meaning);
    return here && here != word ? message_part(encoder, "; write %s", word_text(here)) : "";
}

/* Among the modifiers of every form that the mnemonic has on the target. */
static enum word nearest_modifier(const struct encoder *encoder, const char *typed)
{
    struct nearest_word nearest = start_search(typed);
    unsigned entry = isa_forms[encoder->out.form].mnemonic;
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        if (!target_in(encoder->target, isa_candidates[i].instruction_sets))
            continue;
        const struct encoding *encoding = form_encoding(isa_candidates[i].form);
        const struct slot *slots = &isa_slots[encoding->first_slot];
        for (const struct slot *slot = slots; slot < slots + encoding->slot_count; slot++) {
            if (slot->word == WORD_DPP_CTRL) {
                consider_set(&nearest, encoder->target, NAMES_DPP_CONTROL);
            } else if (slot->word == WORD_OMOD) {
                consider(&nearest, WORD_MUL);
                consider(&nearest, WORD_DIV);
            } else if (slot->flags & SLOT_MODIFIER) {
                consider(&nearest, slot->word);
            }
        }
    }
    return nearest.word;
}

/* No hint or scope is the same as one of the older bits, so these are what the bit is usually written for. */
static const char *successor_of(const struct encoder *encoder, enum word bit)
{
    const uint64_t traits = encoder->encoding->traits;
    if (bit == WORD_SLC || bit == WORD_NT)
        return message_part(encoder, "th:TH_%s_NT for data that is used once",
                            traits & TRAIT_ATOMIC  ? "ATOMIC"
                            : traits & TRAIT_STORE ? "STORE"
                                                   : "LOAD");
    if (traits & TRAIT_ATOMIC && (bit == WORD_GLC || bit == WORD_SC0))
        return "th:TH_ATOMIC_RETURN to get the old value";
    return "scope:SCOPE_DEV or scope:SCOPE_SYS to be coherent that far, and th: for a cache hint";
}

static bool report_renamed_modifier(struct encoder *encoder, const struct argument *argument)
{
    const char *processor = encoder->target->processor->name,
               *renamed = suggest_renamed(encoder, argument->key);
    if (*renamed)
        return !refuse(encoder, argument, "%s has no %s%s", processor, word_text(argument->key), renamed);
    int32_t bit;
    const bool is_cache_bit = names_value(NAMES_CACHE_POLICY, NULL, argument->word, &bit);
    if (!argument->key && (is_cache_bit || argument->word == WORD_DLC) &&
        encoding_slot(encoder->encoding, WORD_TH))
        return !refuse(encoder, argument, "%s has no %s; write %s", processor, word_text(argument->word),
                       successor_of(encoder, argument->word));
    if (argument->key || !is_cache_bit)
        return false;
    enum word here = names_word(NAMES_CACHE_POLICY, encoder->target, bit);
    if (here == argument->word || !here || !encoding_slot(encoder->encoding, here))
        return false;
    return !refuse(encoder, argument, "%s has no %s; write %s, which is the same bit", processor,
                   word_text(argument->word), word_text(here));
}

/* As offset and offset0 do. Other known words are too alike to guess between: dlc is no slip for glc. */
static bool differ_by_digit(const char *one, const char *other)
{
    while (*one && *one == *other)
        one++, other++;
    return !*one != !*other && isdigit((unsigned char)(*one ? *one : *other));
}

static bool report_unknown_modifier(struct encoder *encoder, const struct argument *argument)
{
    const char *typed = spelling_of(argument);
    enum word nearest = nearest_modifier(encoder, typed);
    if (!nearest || strcmp(word_text(nearest), typed) == 0)
        return false;
    if ((argument->key ? argument->key : argument->word) == WORD_UNKNOWN)
        return !refuse(encoder, argument, "unknown modifier '%.60s'; did you mean %s?", typed,
                       word_text(nearest));
    return differ_by_digit(typed, word_text(nearest)) &&
           !refuse(encoder, argument, "%s takes no %s modifier on %s; did you mean %s?",
                   encoder_mnemonic(encoder), typed, encoder->target->processor->name, word_text(nearest));
}

static bool report_mistyped_register(struct encoder *encoder, const struct argument *argument)
{
    if (!argument || argument->kind != ARG_NAME || argument->word == WORD_OFF)
        return false;
    const char *meant = register_resembled(encoder->diags->arena, argument->name);
    struct nearest_word off = start_search(argument->name->text);
    consider(&off, WORD_OFF);
    return (meant || off.word) && !refuse(encoder, argument, "'%s' is not a register; did you mean %s?",
                                          argument->name->text, meant ? meant : word_text(off.word));
}

/* The slot that refused the argument, or NULL if none claimed it. */
static const struct slot *refusing_slot(struct encoder *encoder)
{
    bool was_claimed = encoder->placed_count && current_placed(encoder)->argument == encoder->next;
    return was_claimed ? current_placed(encoder)->slot : NULL;
}

/* Reports the argument at which an attempt stopped, if it is a mistyped or misplaced word. */
static bool report_stray_word(struct encoder *encoder)
{
    const struct argument *argument = encoder->next;
    if (report_mistyped_register(encoder, encoder->awaited))
        return true;
    if (argument == encoder->end || argument->kind == ARG_DUAL)
        return false;
    const struct slot *slot = refusing_slot(encoder);
    bool is_name = argument->kind == ARG_NAME && !argument->key && argument->name;
    if (!slot)
        return report_renamed_modifier(encoder, argument) ||
               ((is_name || argument->key) && report_unknown_modifier(encoder, argument));
    if (!is_name || slot->flags & SLOT_MODIFIER || slot->names)
        return false;
    const struct slot *modifier = encoding_slot(encoder->encoding, argument->word);
    if (modifier && modifier->flags & SLOT_MODIFIER)
        return !refuse(encoder, argument, "%s is missing its %s operand before %s; it takes %s",
                       encoder_mnemonic(encoder), word_text(slot->word), argument->name->text,
                       operand_list(encoder));
    return report_mistyped_register(encoder, argument);
}

const char *operand_list(const struct encoder *encoder)
{
    if (!encoder->diags)
        return "";
    struct buffer list = {.arena = encoder->diags->arena};
    const struct slot *slots = &isa_slots[encoder->encoding->first_slot];
    for (const struct slot *slot = slots; slot < slots + encoder->encoding->slot_count; slot++) {
        if (!(slot->flags & SLOT_MODIFIER) && slot->word != WORD_EARLY_FORMAT)
            buffer_printf(&list, "%s%s", list.size ? ", " : "", word_text(slot->word));
    }
    return list.size ? buffer_string(&list) : "none";
}

/* Whether the operands from the refused one on are as many as the form still has slots for. */
static bool has_operands_left_for_form(struct encoder *encoder)
{
    const struct slot *slot = refusing_slot(encoder);
    const struct slot *end = &isa_slots[encoder->encoding->first_slot + encoder->encoding->slot_count];
    int spare = 0;
    if (!slot)
        return false;
    for (; slot < end; slot++)
        spare += !(slot->flags & SLOT_MODIFIER);
    for (const struct argument *each = encoder->next; each < encoder->end && each->kind != ARG_DUAL; each++)
        spare -=
            !each->key && (each->kind != ARG_NAME || each->word <= WORD_UNKNOWN || each->word == WORD_OFF);
    return !spare;
}

/* By the arguments and checks that it got past, then by the number of operands, then by the refused one's
 * kind. */
static long closeness(struct encoder *encoder, unsigned form)
{
    encoder->checks_passed = 0;
    encode_form(encoder, form);
    long steps = encoder->next - encoder->statement->arguments + encoder->checks_passed;
    return 4 * steps + 2L * has_operands_left_for_form(encoder) + encoder->near_miss;
}

static unsigned closest_form(struct encoder *encoder)
{
    unsigned mnemonic = isa_mnemonic(encoder->statement->mnemonic), entry = mnemonic >> SUFFIX_BITS,
             closest = 0;
    long best = -1;
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        if (!is_offered(encoder->target, &isa_candidates[i], mnemonic % (1 << SUFFIX_BITS)))
            continue;
        long score = closeness(encoder, isa_candidates[i].form);
        if (score > best) {
            closest = isa_candidates[i].form;
            best = score;
        }
    }
    return closest;
}

bool report_misfit(struct encoder *encoder, struct diags *diags)
{
    unsigned closest = closest_form(encoder);
    if (!closest)
        return report_unavailable(encoder->target, encoder->statement, diags);
    encode_form(encoder, closest);
    encoder->diags = diags;
    encoder->errors_only = true;
    if (!report_stray_word(encoder))
        encode_form(encoder, closest);
    note_where_it_fits(encoder->target, encoder->statement, diags);
    return false;
}
