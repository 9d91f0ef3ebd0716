/* Why a mnemonic cannot be used here. */
#include "isa/codec.h"

static bool processor_has(const struct processor *processor, unsigned entry)
{
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        if (isa_candidates[i].instruction_sets >> processor->instruction_set & 1)
            return true;
    }
    return false;
}

bool report_unavailable(const struct target *target, const struct statement *statement, struct diags *diags)
{
    unsigned mnemonic = isa_mnemonic(statement->mnemonic), entry = mnemonic >> SUFFIX_BITS;
    const char *name = dictionary_text(&isa_mnemonics, entry);
    if (!entry)
        return diag_error(diags, statement->where, "unknown instruction '%.80s'", statement->mnemonic->text);
    if (processor_has(target->processor, entry))
        return diag_error(diags, statement->where, "%s has no %s form on %s", name,
                          suffix_text(mnemonic % (1 << SUFFIX_BITS)), target->processor->name);
    return diag_error(diags, statement->where, "%s has no %s", target->processor->name, name);
}
