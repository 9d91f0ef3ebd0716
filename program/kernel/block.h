/* A kernel between `.kernel` and `.end_kernel`, whose descriptor and metadata gfxas writes. */
#ifndef PROGRAM_KERNEL_BLOCK_H
#define PROGRAM_KERNEL_BLOCK_H

#include "program/kernel/info.h"

/* What a kernel can ask to find in SGPRs, by naming KERNEL.arguments, KERNEL.group_x and so on. */
enum entry_value { ENTRY_ARGUMENTS, ENTRY_GROUP_X, ENTRY_GROUP_Y, ENTRY_GROUP_Z, ENTRY_VALUE_COUNT };

struct block_argument {
    const struct name *name;
    const char *type; /* as written, or NULL for plain bytes */
    location where;
    uint32_t offset, size;
    bool is_buffer;
};

struct kernel_block {
    struct kernel *kernel;
    struct section *section;
    uint32_t first_item; /* its label, as it was read */
    VEC(struct block_argument) arguments;
    uint32_t argument_bytes, argument_alignment, lds_bytes;
    uint32_t group_size[DIMENSIONS];
    location group_size_where; /* NO_LOCATION for any size */
    struct {
        struct name *name;
        uint8_t sgpr;
        bool is_named;
    } entry[ENTRY_VALUE_COUNT];
    bool states[KD_FIELD_COUNT]; /* the source gives this field itself */
};

/* The lexer classifies a name when it first meets it in an operand or an expression. */
static inline bool was_named(const struct name *name)
{
    return name->operand_token;
}

/* A register count that the block leaves to gfxas and that matters on its processor, or KD_FIELD_COUNT. */
enum descriptor_field block_open_count(const struct kernel_block *block);
/* The SGPR that the value has if it is named, by the fields so far. Naming another does not move it. */
unsigned block_entry_sgpr(struct program *program, const struct kernel_block *block, enum entry_value value);
/* Gives the kernel each field that the source left out. The register counts cover only the entry state. */
void block_complete(struct program *program, struct kernel_block *block);
/* Once the source is read: sets up what was first named after the block, as a helper below it may do. */
void block_complete_late(struct program *program, struct kernel_block *block);

/* block_metadata.c: once the counts are final. `agprs` is by kernel. */
void describe_blocks(struct program *program, const uint32_t *agprs);

#endif
