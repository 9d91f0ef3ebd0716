/* The metadata tree, between its two outer forms: YAML in source, and MessagePack in a note. */
#ifndef PROGRAM_METADATA_H
#define PROGRAM_METADATA_H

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
    METADATA_ARRAY,
    METADATA_MAP,
};

struct metadata_node {
    enum metadata_kind kind;
    location where;
    uint32_t count; /* of a string's bytes, an array's items or a map's entries */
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

/* NULL if `map` is NULL, is no map or lacks the key, so that look-ups can be chained. */
struct metadata_node *metadata_find(const struct metadata_node *map, const char *key);

/* Joins the HSA metadata of two linked inputs into a new tree: the lists of kernels and of printf formats
 * are joined, and for any other key `first` wins. Either may be NULL. */
struct metadata_node *metadata_merge(struct arena *arena, struct metadata_node *first,
                                     struct metadata_node *second);

/* The owner and type of the note, whose payload is MessagePack. */
#define METADATA_NOTE_OWNER "AMDGPU"
enum { METADATA_NOTE_TYPE = 32 };

/* The tree in a note's payload. If that is corrupt, returns NULL and says in `problem` what is wrong. */
struct metadata_node *metadata_read_note(struct arena *arena, const void *payload, size_t size,
                                         const char **problem);
/* Appends a whole note: header, owner, payload and padding. */
void metadata_write_note(const struct metadata_node *root, struct buffer *out);

/* Before layout: appends the notes for `program->metadata` and `program->pal_metadata` to `.note`. */
void metadata_emit_notes(struct program *program);

#endif
