/* Descriptors and metadata as directives. */
#include "listing/kernel.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <yaml.h>

#include "program/metadata/metadata.h"

void listing_kernel(struct program *program, const struct kernel *kernel, struct buffer *out)
{
    buffer_add_string(out, "\t.amdhsa_kernel ");
    symbol_print(kernel->entry, out);
    buffer_add_char(out, '\n');
    for (unsigned field = 0; field < KD_FIELD_COUNT; field++) {
        const struct expr *expr = kernel->settings[field].expr;
        if (!expr)
            continue;
        buffer_printf(out, "\t\t%s ", descriptor_rows[field].directive);
        int64_t value = 0;
        if (descriptor_rows[field].known_at_once && expr_known(program, expr, &value))
            buffer_add_decimal(out, value);
        else
            expr_print(expr, out);
        buffer_add_char(out, '\n');
    }
    buffer_add_string(out, "\t.end_amdhsa_kernel\n");
}

struct writer {
    yaml_emitter_t emitter;
    yaml_event_t event;
    const struct metadata_node *root;
    bool written;
};

static bool emit(struct writer *writer, int initialized)
{
    return initialized && yaml_emitter_emit(&writer->emitter, &writer->event);
}

/* The assembler sees the text before YAML does, and leaves alone only what is in double quotes. */
static bool needs_quotes(const struct metadata_node *string)
{
    for (uint32_t i = 0; i < string->count; i++)
        if (!isalnum((unsigned char)string->text[i]) && string->text[i] != '_' && string->text[i] != '.')
            return true;
    return !string->count || strncmp(string->text, ".end_", 5) == 0 || strncmp(string->text, "...", 3) == 0;
}

static bool write_text(struct writer *writer, const char *tag, const char *text, size_t length, bool quoted)
{
    return emit(writer, yaml_scalar_event_initialize(&writer->event, NULL, (const yaml_char_t *)tag,
                                                     (const yaml_char_t *)text, (int)length, !tag, !tag,
                                                     quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                            : YAML_PLAIN_SCALAR_STYLE));
}

static bool write_scalar(struct writer *writer, const struct metadata_node *node)
{
    char text[32];
    const char *tag = NULL;
    switch (node->kind) {
    case METADATA_STRING:
        if (metadata_scalar(node->text, node->count, NO_LOCATION).kind != METADATA_STRING)
            tag = "!str";
        return write_text(writer, tag, node->text, node->count, needs_quotes(node));
    case METADATA_NIL:
        return write_text(writer, "!nil", "", 0, true);
    case METADATA_BOOLEAN:
        snprintf(text, sizeof text, "%s", node->number ? "true" : "false");
        break;
    case METADATA_FLOAT:
        tag = "!float";
        snprintf(text, sizeof text, "%.17g", node->real);
        break;
    case METADATA_SIGNED:
        snprintf(text, sizeof text, "%" PRId64, (int64_t)node->number);
        break;
    default:
        snprintf(text, sizeof text, "%" PRIu64, node->number);
        break;
    }
    return write_text(writer, tag, text, strlen(text), false);
}

static bool write_node(struct writer *writer, const struct metadata_node *node);

static bool write_list(struct writer *writer, const struct metadata_node *list)
{
    bool on_one_line = list->count && list->items[0].kind < METADATA_STRING;
    bool ok = emit(writer, yaml_sequence_start_event_initialize(&writer->event, NULL, NULL, true,
                                                                on_one_line ? YAML_FLOW_SEQUENCE_STYLE
                                                                            : YAML_BLOCK_SEQUENCE_STYLE));
    for (uint32_t i = 0; ok && i < list->count; i++)
        ok = write_node(writer, &list->items[i]);
    return ok && emit(writer, yaml_sequence_end_event_initialize(&writer->event));
}

static bool write_map(struct writer *writer, const struct metadata_node *map)
{
    bool ok = emit(writer, yaml_mapping_start_event_initialize(&writer->event, NULL, NULL, true,
                                                               YAML_BLOCK_MAPPING_STYLE));
    for (uint32_t i = 0; ok && i < map->count; i++)
        ok = write_node(writer, &map->entries[i].key) && write_node(writer, &map->entries[i].value);
    return ok && emit(writer, yaml_mapping_end_event_initialize(&writer->event));
}

static bool write_node(struct writer *writer, const struct metadata_node *node)
{
    if (node->kind == METADATA_MAP)
        return write_map(writer, node);
    return node->kind == METADATA_ARRAY ? write_list(writer, node) : write_scalar(writer, node);
}

static void write_document(void *context)
{
    struct writer *writer = context;
    yaml_event_t *event = &writer->event;
    writer->written = emit(writer, yaml_stream_start_event_initialize(event, YAML_UTF8_ENCODING)) &&
                      emit(writer, yaml_document_start_event_initialize(event, NULL, NULL, NULL, false)) &&
                      write_node(writer, writer->root) &&
                      emit(writer, yaml_document_end_event_initialize(event, false));
}

static int add_output(void *context, unsigned char *data, size_t size)
{
    buffer_add(context, data, size);
    return true;
}

static void list_block(struct program *program, const char *directive, const struct metadata_node *root,
                       struct buffer *out)
{
    buffer_printf(out, "\t.%s\n", directive);
    struct writer writer = {.root = root};
    if (!yaml_emitter_initialize(&writer.emitter))
        arena_exhausted(out->arena);
    yaml_emitter_set_output(&writer.emitter, add_output, out);
    yaml_emitter_set_width(&writer.emitter, -1);
    errno = 0; /* which alone tells why an event could not be made */
    bool had_memory = arena_try(out->arena, write_document, &writer) && (writer.written || errno != ENOMEM);
    yaml_emitter_delete(&writer.emitter);
    if (!had_memory)
        arena_exhausted(out->arena);
    if (!writer.written)
        diag_error(&program->job->diags, root->where, "the metadata holds text that is not UTF-8");
    buffer_printf(out, "\t.end_%s\n", directive);
}

void listing_metadata(struct program *program, struct buffer *out)
{
    if (program->isa_name)
        buffer_printf(out, "\t.amd_amdgpu_isa \"%s\"\n", program->isa_name);
    if (program->metadata)
        list_block(program, "amdgpu_metadata", program->metadata, out);
    VEC_EACH (root, &program->later_metadata)
        list_block(program, "amdgpu_metadata", *root, out);
    if (program->pal_metadata)
        list_block(program, "amdgpu_pal_metadata", program->pal_metadata, out);
    for (uint32_t i = 0; program->pal_registers && i < program->pal_registers->count; i++) {
        const struct metadata_entry *pair = &program->pal_registers->entries[i];
        buffer_printf(out, "\t.amd_amdgpu_pal_metadata 0x%" PRIx64 ", 0x%" PRIx64 "\n", pair->key.number,
                      pair->value.number);
    }
}
