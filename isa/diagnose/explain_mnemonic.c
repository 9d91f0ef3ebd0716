/* Why a mnemonic cannot be used here, what to write instead, and where a statement would assemble. */
#include "base/suggestion.h"
#include "isa/diagnose/explain.h"

/* Sets of processors, as a bit for each instruction set. */

static uint32_t sets_with(unsigned entry)
{
    uint32_t sets = 0;
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++)
        sets |= isa_candidates[i].instruction_sets;
    return sets;
}

static const struct form *first_form(unsigned entry)
{
    return &isa_forms[isa_candidates[isa_first_candidate[entry]].form];
}

static bool is_in(const struct processor *processor, uint32_t sets)
{
    return sets >> processor->instruction_set & 1;
}

static bool is_kin(const struct processor *one, const struct processor *other, bool same_minor)
{
    return !other->generic_version && one->major == other->major &&
           (!same_minor || one->minor == other->minor);
}

static unsigned count_kin(const struct processor *processor, bool same_minor, uint32_t sets)
{
    unsigned count = 0;
    for (unsigned i = 0; i < PROCESSOR_COUNT; i++)
        count += is_kin(processor, &processors[i], same_minor) && is_in(&processors[i], sets);
    return count;
}

static bool leads_kin(const struct processor *processor, bool same_minor)
{
    const struct processor *first = processors;
    while (first < processor && !is_kin(processor, first, same_minor))
        first++;
    return first == processor;
}

/* People say gfx10.3, but not gfx9.4. */
static bool goes_by_minor(const struct processor *processor)
{
    return processor->major >= 10;
}

static void add_separator(struct buffer *text)
{
    buffer_add_string(text, text->size ? ", " : "");
}

static void add_all_but(struct buffer *text, const struct processor *leader, uint32_t sets)
{
    add_separator(text);
    buffer_printf(text, "gfx%u", leader->major);
    unsigned named = 0;
    for (const struct processor *each = leader; each < processors + PROCESSOR_COUNT; each++) {
        if (is_kin(leader, each, false) && !is_in(each, sets))
            buffer_printf(text, "%s%s", named++ ? ", " : " (but not ", each->name);
    }
    buffer_add_string(text, named ? ")" : "");
}

static void add_members(struct buffer *text, const struct processor *leader, uint32_t sets)
{
    for (const struct processor *each = leader; each < processors + PROCESSOR_COUNT; each++) {
        if (!is_kin(leader, each, false) || !is_in(each, sets))
            continue;
        bool whole_family = goes_by_minor(each) && !count_kin(each, true, ~sets);
        if (whole_family && !leads_kin(each, true))
            continue;
        add_separator(text);
        if (whole_family)
            buffer_printf(text, "gfx%u.%u", each->major, each->minor);
        else
            buffer_add_string(text, each->name);
    }
}

/* Such as "gfx9 (but not gfx950), gfx1013, gfx10.3, gfx11". */
static const char *processors_text(struct arena *arena, uint32_t sets)
{
    struct buffer text = {.arena = arena};
    for (const struct processor *each = processors; each < processors + PROCESSOR_COUNT; each++) {
        if (each->generic_version || !leads_kin(each, false))
            continue;
        unsigned lacking = count_kin(each, false, ~sets);
        if (!lacking || (!goes_by_minor(each) && lacking < count_kin(each, false, sets)))
            add_all_but(&text, each, sets);
        else
            add_members(&text, each, sets);
    }
    return buffer_string(&text);
}

/* Other names. Each function gives an entry of isa_mnemonics, or 0. */

/* gfx8's v_add_u32 is v_add_co_u32, but elsewhere that name has a row of its own, which is the one meant. */
static bool names_a_row(unsigned entry)
{
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        if (isa_opcode_mnemonics[isa_forms[isa_candidates[i].form].opcode] == entry)
            return true;
    }
    return false;
}

/* What the target calls the instruction that has this name on any processor. */
static unsigned own_name(const struct target *target, unsigned entry)
{
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        unsigned opcode = isa_forms[isa_candidates[i].form].opcode, row = isa_opcode_mnemonics[opcode];
        if (row != entry && names_a_row(entry))
            continue;
        for (uint32_t j = isa_first_candidate[row]; j < isa_first_candidate[row + 1]; j++) {
            const struct form *form = &isa_forms[isa_candidates[j].form];
            if (form->opcode == opcode && target_in(target, form->instruction_sets))
                return form->mnemonic;
        }
    }
    return 0;
}

/* A run of mnemonics that ends in 0, and is empty if the instruction has no counterparts. */
static const uint16_t *counterparts_of(unsigned entry)
{
    unsigned row_name = sets_with(entry) ? isa_opcode_mnemonics[first_form(entry)->opcode] : entry;
    const uint16_t *row = isa_counterparts;
    for (const uint16_t *member = row; *row && *member != entry && *member != row_name; member++)
        row = *member ? row : member + 1;
    return row;
}

static unsigned counterpart(const struct target *target, unsigned entry)
{
    const uint16_t *member = counterparts_of(entry);
    while (*member && !own_name(target, *member))
        member++;
    return own_name(target, *member);
}

/* Of two that are equally near, the target's own wins. */
static unsigned nearest_mnemonic(const struct target *target, const char *text, size_t length)
{
    struct suggestion suggestion = suggestion_start(text, length);
    unsigned nearest = 0;
    for (unsigned pass = 0; pass < 2; pass++) {
        for (unsigned entry = 1; entry < isa_mnemonics.count; entry++) {
            const char *name = dictionary_text(&isa_mnemonics, entry);
            if (sets_with(entry) && target_in(target, sets_with(entry)) == !pass &&
                suggestion_consider(&suggestion, name, strlen(name)))
                nearest = entry;
        }
    }
    return nearest;
}

const char *suggest_second_half(const struct encoder *encoder, const struct argument *dual)
{
    if (!encoder->diags || !dual->name)
        return "";
    const unsigned entry = isa_mnemonic(dual->name) >> SUFFIX_BITS, own = own_name(encoder->target, entry);
    const char *typed = own ? dictionary_text(&isa_mnemonics, own) : dual->name->text;
    if (entry && strncmp(typed, "v_", 2) == 0 && strncmp(typed, "v_dual_", strlen("v_dual_")) != 0)
        typed = message_part(encoder, "v_dual_%s", typed + 2);
    unsigned nearest = nearest_mnemonic(encoder->target, typed, strlen(typed));
    if (!nearest ||
        !(isa_encodings[first_form(nearest)->encoding].traits & (TRAIT_DUAL_FIRST | TRAIT_DUAL_SECOND)))
        return "";
    return message_part(encoder, "; did you mean %s?", dictionary_text(&isa_mnemonics, nearest));
}

static bool report_unknown(const struct target *target, const struct statement *statement,
                           struct diags *diags)
{
    const struct name *typed = statement->mnemonic;
    enum suffix suffix = mnemonic_suffix(typed->text, typed->length);
    unsigned nearest = nearest_mnemonic(target, typed->text, typed->length - strlen(suffix_text(suffix)));
    if (!nearest)
        return diag_error(diags, statement->where, "unknown instruction '%.80s', and no macro has that name",
                          typed->text);
    if (!target_in(target, sets_with(nearest)) && own_name(target, nearest))
        nearest = own_name(target, nearest);
    return diag_error(diags, statement->where, "unknown instruction '%.80s'; did you mean %s%s?", typed->text,
                      dictionary_text(&isa_mnemonics, nearest), suffix_text(suffix));
}

static bool report_suffix(const struct target *target, const struct statement *statement, struct diags *diags)
{
    unsigned mnemonic = isa_mnemonic(statement->mnemonic), entry = mnemonic >> SUFFIX_BITS, offered = 0;
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        if (target_in(target, isa_candidates[i].instruction_sets))
            offered |= 1U << form_encoding(isa_candidates[i].form)->suffix;
    }
    const enum suffix written = mnemonic % (1 << SUFFIX_BITS);
    if (!written || offered >> written & 1)
        return diag_error(diags, statement->where,
                          "%s needs -mattr=+real-true16 on %s, and operands with .l or .h",
                          dictionary_text(&isa_mnemonics, entry), target->processor->name);
    struct buffer choices = {.arena = diags->arena};
    for (unsigned suffix = SUFFIX_E32; offered != 1U << SUFFIX_E32 && suffix < SUFFIX_COUNT; suffix++) {
        if (offered >> suffix & 1)
            buffer_printf(&choices, "%s%s", choices.size ? ", " : ", or write ", suffix_text(suffix));
    }
    return diag_error(diags, statement->where, "%s has no %s form on %s; leave out the suffix%s",
                      dictionary_text(&isa_mnemonics, entry), suffix_text(written), target->processor->name,
                      buffer_string(&choices));
}

bool report_unavailable(const struct target *target, const struct statement *statement, struct diags *diags)
{
    unsigned entry = isa_mnemonic(statement->mnemonic) >> SUFFIX_BITS;
    if (!entry)
        return report_unknown(target, statement, diags);
    if (target_in(target, sets_with(entry)))
        return report_suffix(target, statement, diags);
    const char *advice = "";
    if (own_name(target, entry))
        advice = arena_format(diags->arena, "; write %s, its name here",
                              dictionary_text(&isa_mnemonics, own_name(target, entry)));
    else if (sets_with(entry) && first_form(entry)->action == DOES_BARRIER)
        advice = "; write s_barrier_signal -1, and then s_barrier_wait -1";
    else if (counterpart(target, entry))
        advice = arena_format(diags->arena, "; its counterpart here is %s",
                              dictionary_text(&isa_mnemonics, counterpart(target, entry)));
    return diag_error(
        diags, statement->where, "%s has no %s, which is on %s%s", target->processor->name,
        dictionary_text(&isa_mnemonics, entry),
        sets_with(entry) ? processors_text(diags->arena, sets_with(entry)) : "other generations", advice);
}

/* Trial assembly */

static bool fits(struct target target, const struct statement *statement, unsigned mnemonic,
                 unsigned wave_size, struct encoder *trial)
{
    if (wave_size == 32 && !target_has(&target, FEATURE_WAVE32))
        return false;
    target.wave_size = (uint8_t)wave_size;
    trial->target = &target;
    trial->statement = statement;
    bool found = encode_first_fit(trial, mnemonic) && !trial->out.pending;
    trial->target = NULL;
    return found;
}

static uint32_t sets_that_take(const struct statement *statement, unsigned mnemonic)
{
    uint32_t sets = 0, tried = 0;
    struct encoder trial;
    for (const struct processor *each = processors; each < processors + PROCESSOR_COUNT; each++) {
        if (is_in(each, tried) || each->generic_version)
            continue;
        struct target target = {0};
        target_select(&target, each);
        tried |= 1U << each->instruction_set;
        if (fits(target, statement, mnemonic, 64, &trial) || fits(target, statement, mnemonic, 32, &trial))
            sets |= 1U << each->instruction_set;
    }
    return sets;
}

static unsigned fitting_counterpart(const struct target *target, const struct statement *statement,
                                    unsigned entry)
{
    struct encoder trial;
    const uint16_t *member = counterparts_of(entry);
    while (*member && !fits(*target, statement, (unsigned)*member << SUFFIX_BITS, target->wave_size, &trial))
        member++;
    return *member;
}

void note_where_it_fits(const struct target *target, const struct statement *statement, struct diags *diags)
{
    unsigned mnemonic = isa_mnemonic(statement->mnemonic), bare = mnemonic >> SUFFIX_BITS << SUFFIX_BITS;
    unsigned related = fitting_counterpart(target, statement, mnemonic >> SUFFIX_BITS);
    unsigned other_size = target->wave_size == 32 ? 64 : 32;
    struct target with_halves = *target;
    with_halves.real_true16 = true;
    struct encoder trial;
    if (bare != mnemonic && fits(*target, statement, bare, target->wave_size, &trial)) {
        diag_note(diags, statement->where, "these operands fit %s%s; write that, or no suffix",
                  dictionary_text(&isa_mnemonics, mnemonic >> SUFFIX_BITS),
                  suffix_text(trial.encoding->suffix));
    } else if (fits(*target, statement, mnemonic, other_size, &trial)) {
        diag_note(diags, statement->where, "this is wave%u code, which %s selects", other_size,
                  other_size == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64");
    } else if (fits(with_halves, statement, mnemonic, target->wave_size, &trial)) {
        diag_note(diags, statement->where, ".l and .h need -mattr=+real-true16");
    } else if (related) {
        diag_note(diags, statement->where, "these operands fit %s", dictionary_text(&isa_mnemonics, related));
    } else {
        uint32_t sets = sets_that_take(statement, mnemonic);
        if (sets && !target_in(target, sets))
            diag_note(diags, statement->where, "this line assembles on %s",
                      processors_text(diags->arena, sets));
    }
}
