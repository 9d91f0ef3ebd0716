/* How ELF flags and types are spelt in directives, for the parser and the listing alike. */
#ifndef PROGRAM_SPELLING_H
#define PROGRAM_SPELLING_H

#include "program/program.h"

struct spelling {
    const char *text;
    uint32_t value;
};

/* Each list ends with a row without text. */
extern const struct spelling section_flag_letters[], section_type_names[], symbol_type_names[];

/* NULL if the list has no such row. */
const struct spelling *spelling_of_text(const struct spelling *list, const char *text);
const struct spelling *spelling_of_value(const struct spelling *list, uint32_t value);

#endif
