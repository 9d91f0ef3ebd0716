/* The metadata tree, between its two outer forms: YAML in source, and MessagePack in a note. */
#ifndef PROGRAM_METADATA_METADATA_H
#define PROGRAM_METADATA_METADATA_H

#include <string.h>

#include "program/program.h"

enum { MAX_METADATA_DEPTH = 32 };

/* In the order in which keys of different kinds are written. */
enum metadata_kind {
    METADATA_SIGNED,
    METADATA_UNSIGNED,
    METADATA_NIL,
    METADATA_BOOLEAN,
    METADATA_FLOAT,
    METADATA_STRING,
    METADATA_BINARY,    /* this and the next come only from a note; their bytes are in `text` */
    METADATA_EXTENSION, /* the first byte is its type */
    METADATA_ARRAY,
    METADATA_MAP,
};

struct metadata_node {
    enum metadata_kind kind;
    location where;
    uint32_t count; /* of a string's bytes, an array's items, a map's entries or a float's bytes in a note */
    union {
        uint64_t number; /* either kind of integer, or a boolean */
        double real;
        const char *text; /* terminated, though it may hold a zero itself */
        struct metadata_node *items;
        struct metadata_entry *entries; /* sorted by key, each key once */
    };
};

struct metadata_entry {
    struct metadata_node key, value;
};

static inline struct metadata_node metadata_string(const char *text, location where)
{
    return (struct metadata_node){METADATA_STRING, where, (uint32_t)strlen(text), .text = text};
}

/* NULL if `map` is NULL, is no map or lacks the key, so that look-ups can be chained. */
struct metadata_node *metadata_find(const struct metadata_node *map, const char *key);
struct metadata_node *metadata_find_key(const struct metadata_node *map, const struct metadata_node *key);
/* NULL also if the key's value is of another kind. */
const struct metadata_node *metadata_of_kind(const struct metadata_node *map, const char *key,
                                             enum metadata_kind kind);
/* The key's string or integer; "" or 0 if it has none. */
const char *metadata_text(const struct metadata_node *map, const char *key);
int64_t metadata_number(const struct metadata_node *map, const char *key);

/* Over the items of a list. NULL, and any other node, has none. */
#define METADATA_EACH(item, list)                                                                            \
    for (const struct metadata_node *item##_list = (list), *item = metadata_next(item##_list, NULL); item;   \
         item = metadata_next(item##_list, item))

static inline const struct metadata_node *metadata_next(const struct metadata_node *list,
                                                        const struct metadata_node *item)
{
    if (!list || list->kind != METADATA_ARRAY || !list->count)
        return NULL;
    if (!item)
        return list->items;
    return item + 1 < list->items + list->count ? item + 1 : NULL;
}

/* The program's blocks of HSA metadata. */
static inline uint32_t metadata_block_count(const struct program *program)
{
    return program->metadata ? 1 + program->later_metadata.count : 0;
}

static inline const struct metadata_node *metadata_block(const struct program *program, uint32_t index)
{
    return index ? program->later_metadata.at[index - 1] : program->metadata;
}

/* By key, and equal keys by their place in the source. */
void metadata_sort(struct metadata_entry *entries, uint32_t count);
/* Sorts the entries in place. Of those with equal keys, the last stays. */
struct metadata_node metadata_map(struct metadata_entry *entries, uint32_t count, location where);
int metadata_compare_keys(const struct metadata_node *a, const struct metadata_node *b);
/* A new map with the entries of `first`, and those of `second` whose keys it lacks. */
struct metadata_node metadata_union(struct arena *arena, const struct metadata_node *first,
                                    const struct metadata_node *second);

/* Whether YAML can say all that the tree holds. It has no bytes, and chooses the width of a float itself. */
bool metadata_fits_yaml(const struct metadata_node *node);

/* What untagged `text` stands for: an integer, a boolean, a float, or else itself. It must be terminated. */
struct metadata_node metadata_scalar(const char *text, uint32_t length, location where);
/* Reads an integer in any base at the start of `text`, and returns its end, or NULL if there is none. */
const char *metadata_scan_unsigned(const char *text, uint64_t *value);

/* The tree of a YAML block whose first byte is at `where`. NULL after an error. */
struct metadata_node *metadata_read_yaml(struct job *job, const char *text, size_t size, location where);
/* Reports the first place where the tree is not HSA metadata, and warns of unknown keys. Strings turn into
 * the numbers that it wants. */
bool metadata_check_hsa(struct metadata_node *root, struct diags *diags);

/* Makes a block the program's PAL metadata, in place of any earlier one. */
void metadata_set_pal(struct program *program, struct metadata_node *root);
/* Adds to the older form, in which a register that is set twice gets the bits of both values. */
void metadata_add_pal_registers(struct program *program, struct metadata_entry *pairs, uint32_t count);

/* One view of two notes in a file, as a new tree: the lists of kernels and of printf formats
 * are joined, and for any other key `first` wins. Either may be NULL. */
struct metadata_node *metadata_merge(struct arena *arena, struct metadata_node *first,
                                     struct metadata_node *second);

/* The owner and type of the note, whose payload is MessagePack. */
#define METADATA_NOTE_OWNER "AMDGPU"
enum { METADATA_NOTE_TYPE = 32 };
/* Those of the two older notes of graphics targets. */
#define OLD_NOTE_OWNER "AMD"
enum { ISA_NAME_NOTE_TYPE = 11, PAL_REGISTERS_NOTE_TYPE = 12 };

/* The tree in a note's payload. If that is corrupt, returns NULL and says in `problem` what is wrong. */
struct metadata_node *metadata_read_note(struct arena *arena, const void *payload, size_t size,
                                         const char **problem);
/* Appends a whole note: header, owner, payload and padding. */
void metadata_write_note(const struct metadata_node *root, struct buffer *out);
/* Appends all of the program's notes. */
void metadata_write_notes(const struct program *program, struct buffer *out);

/* Before layout: appends to `.note` a note for each block of metadata, and for the ISA's name if it
 * has one. */
void metadata_emit_notes(struct program *program);

#endif
