/* Where things came from. Every file, macro expansion and piece of machine code takes a range of one 32-bit
 * address space, so a location is one number, and becomes a line and column only when it is reported. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

typedef uint32_t location;
#define NO_LOCATION ((location)0)

enum source_kind {
    SOURCE_FILE,
    SOURCE_EXPANSION, /* of a macro or a repetition; it has the same lines as its body */
    SOURCE_CODE,      /* machine code, named FILE:FUNCTION */
};

struct source {
    const char *name; /* the path, or the macro's name; ".rept", ".irp" or ".irpc" for a repetition */
    const char *text; /* lives as long as the arena; NULL for code */
    uint32_t size;
    location start;
    location parent; /* the `.include`, macro call or repetition that brought this text in */
    location body;   /* for an expansion, where its first byte was written */
    enum source_kind kind;
    uint32_t line_index; /* private: 1 + its place in `line_indexes`, once a line was asked for */
};

/* Start one as `{.arena = arena}`. */
struct sources {
    struct arena *arena;
    VEC(struct source) all;
    VEC(struct line_index) line_indexes;
};

/* Gives `source` its range and returns the start, or NO_LOCATION when the address space is used up.
 * It is inline, since copying `source` through calls took a thirtieth of the time of macros. */
static inline location sources_add(struct sources *sources, struct source source)
{
    uint64_t start = 1;
    if (sources->all.count)
        start += (uint64_t)VEC_LAST(&sources->all)->start + VEC_LAST(&sources->all)->size;
    if (start + source.size >= UINT32_MAX)
        return NO_LOCATION;
    source.start = (location)start;
    *VEC_PUSH(sources->arena, &sources->all) = source;
    return source.start;
}

/* Valid until the next `sources_add`. NULL for NO_LOCATION. */
const struct source *sources_find(const struct sources *sources, location where);

bool source_is_repetition(const struct source *source);

static inline bool is_name_character(char character)
{
    static const bool members[UINT8_MAX + 1] = {['A' ... 'Z'] = true, ['a' ... 'z'] = true,
                                                ['0' ... '9'] = true, ['_'] = true,
                                                ['.'] = true,         ['$'] = true};
    return members[(uint8_t)character];
}

struct place {
    const char *file;
    uint32_t line, column; /* from 1; in code, `line` is 0 and `column` is the byte offset */
    const char *line_text; /* as the lexer saw it, so with macro arguments filled in; not terminated */
    uint32_t line_length;
    bool is_marked; /* a line marker gave the file and line, so the column may not be one of that file */
};

/* The place where the text at `where` was written, as line markers tell it. All zero for NO_LOCATION. */
struct place sources_place(struct sources *sources, location where);
/* The same in the file that was read, whatever its markers say. */
struct place sources_physical_place(struct sources *sources, location where);
/* For a place in text: the column after the name, number, register or string that starts there. */
uint32_t place_end_column(const struct place *place);
/* The marker that stands for the `#include` which brought in this line of a file, or NO_LOCATION. */
location sources_marked_include(struct sources *sources, location where);

#endif
