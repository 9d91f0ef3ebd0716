/* Notes become metadata directives if those give the same bytes again. Otherwise they stay data. */
#include "lift/lifter.h"
#include "program/metadata/metadata.h"

enum { NOTE_HEADER_SIZE = 3 * DWORD_SIZE, OLDEST_WRITTEN_VERSION = 4 };

struct raw_note {
    const uint8_t *owner, *payload;
    uint32_t owner_size, payload_size, type;
};

static uint64_t padded(uint64_t size)
{
    return size + -size % DWORD_SIZE;
}

/* Reads the note at `*at`, and moves past it. */
static bool next_note(const struct section *section, uint64_t *at, struct raw_note *note)
{
    if (*at + NOTE_HEADER_SIZE > section->size)
        return false;
    const uint8_t *header = section->bytes + *at;
    note->owner_size = (uint32_t)load_little_endian(header, DWORD_SIZE);
    note->payload_size = (uint32_t)load_little_endian(header + offsetof(Elf64_Nhdr, n_descsz), DWORD_SIZE);
    note->type = (uint32_t)load_little_endian(header + offsetof(Elf64_Nhdr, n_type), DWORD_SIZE);
    uint64_t payload = *at + NOTE_HEADER_SIZE + padded(note->owner_size);
    if (payload + note->payload_size > section->size)
        return false;
    note->owner = header + NOTE_HEADER_SIZE;
    note->payload = section->bytes + payload;
    *at = payload + padded(note->payload_size);
    return true;
}

static bool note_is(const struct raw_note *note, const char *owner, uint32_t type)
{
    return note->type == type && note->owner_size == strlen(owner) + 1 &&
           memcmp(note->owner, owner, note->owner_size) == 0;
}

static bool take_tree(struct program *program, const struct raw_note *note)
{
    struct arena *arena = &program->job->arena;
    struct diags unheard = {.arena = arena};
    const char *problem;
    struct metadata_node *tree = metadata_read_note(arena, note->payload, note->payload_size, &problem);
    if (!tree || tree->kind != METADATA_MAP || !metadata_fits_yaml(tree))
        return false;
    if (program->target.os == OS_AMDPAL)
        program->pal_metadata = tree;
    else if (program->target.os != OS_AMDHSA || !metadata_check_hsa(tree, &unheard))
        return false;
    else if (program->metadata)
        *VEC_PUSH(arena, &program->later_metadata) = tree;
    else
        program->metadata = tree;
    return true;
}

static bool take_registers(struct program *program, const struct raw_note *note)
{
    uint32_t count = note->payload_size / (2 * DWORD_SIZE);
    if (program->target.os != OS_AMDPAL || program->pal_registers || !count)
        return false;
    struct metadata_entry *pairs = ARENA_ARRAY(&program->job->arena, struct metadata_entry, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t pair = load_little_endian(note->payload + i * 2 * DWORD_SIZE, 2 * DWORD_SIZE);
        pairs[i].key = (struct metadata_node){.kind = METADATA_UNSIGNED, .number = (uint32_t)pair};
        pairs[i].value = (struct metadata_node){.kind = METADATA_UNSIGNED, .number = pair >> 32};
    }
    metadata_add_pal_registers(program, pairs, count);
    return true;
}

/* The directive takes only the name of the target itself. */
static bool take_isa_name(struct program *program, const struct raw_note *note)
{
    struct buffer id = {.arena = &program->job->arena};
    target_print_id(&program->target, &id);
    if (program->target.os == OS_AMDHSA || id.size != note->payload_size ||
        memcmp(id.data, note->payload, id.size) != 0)
        return false;
    program->isa_name = buffer_string(&id);
    return true;
}

static bool take_note(struct program *program, const struct raw_note *note)
{
    return (note_is(note, METADATA_NOTE_OWNER, METADATA_NOTE_TYPE) && take_tree(program, note)) ||
           (note_is(note, OLD_NOTE_OWNER, PAL_REGISTERS_NOTE_TYPE) && take_registers(program, note)) ||
           (note_is(note, OLD_NOTE_OWNER, ISA_NAME_NOTE_TYPE) && take_isa_name(program, note));
}

static void forget_metadata(struct program *program)
{
    program->metadata = program->pal_metadata = program->pal_registers = NULL;
    program->later_metadata.count = 0;
    program->isa_name = NULL;
}

/* The assembler puts its notes last, so foreign ones may come before them. */
static void lift_note_section(struct program *program, struct draft *draft)
{
    struct section *section = draft->section;
    struct raw_note note;
    uint32_t first = section->size;
    for (uint64_t at = 0, start = 0; next_note(section, &at, &note); start = at) {
        if (take_note(program, &note) && start < first)
            first = (uint32_t)start;
    }
    struct buffer again = {.arena = &program->job->arena};
    metadata_write_notes(program, &again);
    if (!again.size || again.size != section->size - first ||
        memcmp(again.data, section->bytes + first, again.size) != 0) {
        forget_metadata(program);
        return;
    }
    section->size = first;
    draft->dropped = !first && section->alignment <= DWORD_SIZE &&
                     section->flags == (program->target.os == OS_AMDHSA ? SHF_ALLOC : 0);
}

/* Version 4 differs from version 3 in its number, and in naming the target. */
static void upgrade_metadata(struct program *program, struct metadata_node *root)
{
    struct arena *arena = &program->job->arena;
    struct metadata_node *version = metadata_find(root, "amdhsa.version");
    if (version && version->kind == METADATA_ARRAY && version->count == 2)
        version->items[1] = (struct metadata_node){.kind = METADATA_UNSIGNED, .number = 1};
    struct buffer id = {.arena = arena};
    target_print_id(&program->target, &id);
    struct metadata_entry entry = {metadata_string("amdhsa.target", NO_LOCATION),
                                   metadata_string(buffer_string(&id), NO_LOCATION)};
    struct metadata_node addition = metadata_map(&entry, 1, NO_LOCATION);
    *root = metadata_union(arena, root, &addition);
}

void lift_notes(struct lifter *lifter)
{
    struct program *program = lifter->program;
    struct section *section = program_find_section(program, ".note");
    forget_metadata(program);
    if (section && section->type == SHT_NOTE && section->bytes && !section->relocations.count)
        lift_note_section(program, draft_of(lifter, section));
    if (program->target.os != OS_AMDHSA || program->target.code_object_version >= OLDEST_WRITTEN_VERSION)
        return;
    program->target.code_object_version = OLDEST_WRITTEN_VERSION;
    if (program->metadata)
        upgrade_metadata(program, program->metadata);
    VEC_EACH (root, &program->later_metadata)
        upgrade_metadata(program, *root);
}
