/* What an editor asks about a source that has been through the pipeline, with or without errors. */
#ifndef LIB_LOOKUP_H
#define LIB_LOOKUP_H

#include "lib/pipeline.h"

enum name_kind { NAME_INSTRUCTION, NAME_MACRO, NAME_FUNCTION, NAME_LABEL, NAME_CONSTANT };

struct known_name {
    const char *text;
    enum name_kind kind;
    location where; /* its definition; NO_LOCATION for what gfxas itself defines */
    bool is_local;  /* it starts with .L */
};

typedef VEC(struct known_name) known_names;

bool names_processor(const struct program *program);

/* False unless a macro or a defined symbol has this name. */
bool find_known_name(const struct program *program, const char *text, struct known_name *found);
/* Every macro and defined symbol, in the order of their definitions. */
known_names list_defined_names(const struct program *program, struct arena *arena);
/* Adds each mnemonic that the program's processor has. */
void list_mnemonics(const struct program *program, struct arena *arena, known_names *names);

/* hover.c: these add Markdown, and return false if they have nothing to say. */
bool describe_name(struct program *program, const char *text, struct buffer *out);
/* The instructions that a line of a file gives, itself or through macros. `file` is its name in messages. */
bool describe_line(struct program *program, const struct request *request, const char *file, uint32_t line,
                   struct buffer *out);

#endif
