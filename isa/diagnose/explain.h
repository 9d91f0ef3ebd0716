/* What to tell the author of a statement that fits no form, beyond what the codecs say. */
#ifndef ISA_DIAGNOSE_EXPLAIN_H
#define ISA_DIAGNOSE_EXPLAIN_H

#include "isa/codecs/codec.h"

/* isa/diagnose/explain_mnemonic.c */

/* For a mnemonic of which the target has no form. Returns false. */
bool report_unavailable(const struct target *target, const struct statement *statement, struct diags *diags);
/* "; did you mean X?" for what follows `::`, or nothing. */
const char *suggest_second_half(const struct encoder *encoder, const struct argument *dual);
/* "; write ...", if the target has another name for the word, or else nothing. */
const char *suggest_renamed(const struct encoder *encoder, enum word word);
/* Adds a note if the statement would assemble without its suffix, under a related name, in the other wave
 * size, or on other processors. */
void note_where_it_fits(const struct target *target, const struct statement *statement, struct diags *diags);

/* isa/diagnose/explain_arguments.c */

/* Reports one error, about the form that came closest. Returns false. */
bool report_misfit(struct encoder *encoder, struct diags *diags);
/* The operands of the form being tried, such as "vdst, src0". */
const char *operand_list(const struct encoder *encoder);
/* "; did you mean X?" for the target's word of `set` that is closest to the argument, or else the choices. */
const char *suggest_name(const struct encoder *encoder, const struct argument *argument, enum name_set set);

#endif
