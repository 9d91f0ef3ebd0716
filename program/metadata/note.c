/* Writing notes: a metadata tree as MessagePack, and the two older notes of graphics targets. */
#include <float.h>
#include <math.h>
#include <msgpack.h>

#include "program/metadata/metadata.h"

enum { NOTE_ALIGNMENT = 4 };

static void store_word(char *at, uint32_t word)
{
    for (unsigned i = 0; i < 4; i++)
        at[i] = (char)(word >> 8 * i);
}

static void add_word(struct buffer *out, uint32_t word)
{
    store_word(buffer_extend(out, 4), word);
}

static void pad(struct buffer *out, size_t size)
{
    for (; size % NOTE_ALIGNMENT; size++)
        buffer_add_char(out, 0);
}

struct open_note {
    size_t size_field, payload;
};

static struct open_note begin_note(struct buffer *out, const char *owner, uint32_t type)
{
    size_t owner_size = strlen(owner) + 1;
    add_word(out, (uint32_t)owner_size);
    size_t size_field = out->size;
    add_word(out, 0);
    add_word(out, type);
    buffer_add(out, owner, owner_size);
    pad(out, owner_size);
    return (struct open_note){size_field, out->size};
}

static void end_note(struct buffer *out, struct open_note note)
{
    size_t size = out->size - note.payload;
    store_word(out->data + note.size_field, (uint32_t)size);
    pad(out, size);
}

static int write_to_buffer(void *buffer, const char *data, size_t size)
{
    buffer_add(buffer, data, size);
    return 0;
}

/* LLVM writes any float in single precision's range as one, rounded. */
static size_t width_from_yaml(double real)
{
    return fabs(real) >= FLT_MIN && fabs(real) <= FLT_MAX ? sizeof(float) : sizeof(double);
}

bool metadata_fits_yaml(const struct metadata_node *node)
{
    if (node->kind == METADATA_FLOAT)
        return !node->count || node->count == width_from_yaml(node->real);
    bool fits = node->kind != METADATA_BINARY && node->kind != METADATA_EXTENSION;
    for (uint32_t i = 0; fits && node->kind >= METADATA_ARRAY && i < node->count; i++)
        fits = node->kind == METADATA_ARRAY
                   ? metadata_fits_yaml(&node->items[i])
                   : metadata_fits_yaml(&node->entries[i].key) && metadata_fits_yaml(&node->entries[i].value);
    return fits;
}

static void pack_float(msgpack_packer *packer, const struct metadata_node *node)
{
    const double real = node->real;
    if ((node->count ? node->count : width_from_yaml(real)) == sizeof(float))
        msgpack_pack_float(packer, (float)real);
    else
        msgpack_pack_double(packer, real);
}

static void pack(msgpack_packer *packer, const struct metadata_node *node)
{
    switch (node->kind) {
    case METADATA_SIGNED:
        msgpack_pack_int64(packer, (int64_t)node->number);
        break;
    case METADATA_UNSIGNED:
        msgpack_pack_uint64(packer, node->number);
        break;
    case METADATA_NIL:
        msgpack_pack_nil(packer);
        break;
    case METADATA_BOOLEAN:
        (node->number ? msgpack_pack_true : msgpack_pack_false)(packer);
        break;
    case METADATA_FLOAT:
        pack_float(packer, node);
        break;
    case METADATA_STRING:
        msgpack_pack_str_with_body(packer, node->text, node->count);
        break;
    case METADATA_BINARY:
        msgpack_pack_bin_with_body(packer, node->text, node->count);
        break;
    case METADATA_EXTENSION:
        msgpack_pack_ext_with_body(packer, node->text + 1, node->count - 1, (int8_t)node->text[0]);
        break;
    case METADATA_ARRAY:
        msgpack_pack_array(packer, node->count);
        for (uint32_t i = 0; i < node->count; i++)
            pack(packer, &node->items[i]);
        break;
    case METADATA_MAP:
        msgpack_pack_map(packer, node->count);
        for (uint32_t i = 0; i < node->count; i++) {
            pack(packer, &node->entries[i].key);
            pack(packer, &node->entries[i].value);
        }
        break;
    }
}

void metadata_write_note(const struct metadata_node *root, struct buffer *out)
{
    struct open_note note = begin_note(out, METADATA_NOTE_OWNER, METADATA_NOTE_TYPE);
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, write_to_buffer);
    pack(&packer, root);
    end_note(out, note);
}

static void write_isa_name(const char *name, struct buffer *out)
{
    struct open_note note = begin_note(out, OLD_NOTE_OWNER, ISA_NAME_NOTE_TYPE);
    buffer_add_string(out, name);
    end_note(out, note);
}

static void write_pal_registers(const struct metadata_node *registers, struct buffer *out)
{
    struct open_note note = begin_note(out, OLD_NOTE_OWNER, PAL_REGISTERS_NOTE_TYPE);
    for (uint32_t i = 0; i < registers->count; i++) {
        add_word(out, (uint32_t)registers->entries[i].key.number);
        add_word(out, (uint32_t)registers->entries[i].value.number);
    }
    end_note(out, note);
}

static struct section *note_section(struct program *program)
{
    struct section *section = program_find_section(program, ".note");
    if (section)
        return section;
    return program_add_section(program, names_intern_string(&program->names, ".note"), SHT_NOTE,
                               program->target.os == OS_AMDHSA ? SHF_ALLOC : 0);
}

void metadata_write_notes(const struct program *program, struct buffer *out)
{
    if (program->isa_name)
        write_isa_name(program->isa_name, out);
    if (program->metadata)
        metadata_write_note(program->metadata, out);
    VEC_EACH (root, &program->later_metadata)
        metadata_write_note(*root, out);
    if (program->pal_metadata)
        metadata_write_note(program->pal_metadata, out);
    if (program->pal_registers)
        write_pal_registers(program->pal_registers, out);
}

void metadata_emit_notes(struct program *program)
{
    struct buffer notes = {.arena = &program->job->arena};
    metadata_write_notes(program, &notes);
    if (!notes.size)
        return;

    struct section *section = note_section(program);
    if (section->alignment < NOTE_ALIGNMENT)
        section->alignment = NOTE_ALIGNMENT;
    section_append(program, section,
                   &(struct item){.kind = ITEM_BYTES,
                                  .bytes = {.data = (uint8_t *)notes.data, .size = (uint32_t)notes.size}});
}
