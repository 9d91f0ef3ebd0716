/* Source text to a program. */
#ifndef PARSER_PARSE_H
#define PARSER_PARSE_H

#include "base/file_contents.h"
#include "program/program.h"

struct definition {
    const char *name;
    int64_t value;
};

struct parse_options {
    const struct definition *definitions; /* --defsym */
    size_t definition_count;
    /* Finds the file that `.include` or `.incbin` names in the file `includer`. Returns NULL, or why not. */
    const char *(*find_file)(void *context, const char *name, const char *includer,
                             struct file_contents *found);
    /* Sets up `program->target` when the source names its processor and the options did not. */
    bool (*choose_target)(void *context, struct program *program, const char *target_id, location where);
    void *context;
    struct buffer *printed; /* what `.print` writes */
    bool llvm14_macros;     /* --compat=llvm14 */
};

/* Adds the file's statements to `program`, going on after errors. Does not call program_finish. */
void parse_source(struct program *program, const struct file_contents *file,
                  const struct parse_options *options);

#endif
