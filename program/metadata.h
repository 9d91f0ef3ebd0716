/* The metadata tree, between its two outer forms: YAML in source, and MessagePack in a note. */
#ifndef PROGRAM_METADATA_H
#define PROGRAM_METADATA_H

#include "program/program.h"

/* Before layout: appends the notes for `program->metadata` and `program->pal_metadata` to `.note`. */
void metadata_emit_notes(struct program *program);

#endif
