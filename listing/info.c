#include "listing/info.h"

#include <inttypes.h>

#include "listing/summary.h"

enum { FIGURE_WIDTH = 7, KIND_WIDTH = 26 };

static const struct {
    const char *json_key, *metadata_key;
} argument_texts[] = {
    {"name", ".name"}, {"type", ".type_name"}, {"kind", ".value_kind"}, {"address_space", ".address_space"}};

/* Anything but plain words is quoted, so that a name cannot pass for a row or command the terminal. */
static void print_text(const char *text, size_t length, struct buffer *out)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] < ' ' || text[i] > '~' || text[i] == '"') {
            print_quoted(text, length, out);
            return;
        }
    }
    buffer_add(out, text, length);
}

static void print_figure(int64_t figure, struct buffer *out)
{
    if (figure == UNKNOWN_FIGURE)
        buffer_printf(out, "%*s  ", FIGURE_WIDTH, "-");
    else
        buffer_printf(out, "%*" PRId64 "  ", FIGURE_WIDTH, figure);
}

/* Names come last in each table, since mangled ones are of any length. */
static void print_kernels(const kernel_summaries *kernels, struct buffer *out)
{
    buffer_add_char(out, '\n');
    for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
        buffer_printf(out, "%*s  ", FIGURE_WIDTH, figure_rows[figure].heading);
    buffer_add_string(out, "kernel\n");
    VEC_EACH (kernel, kernels) {
        for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
            print_figure(kernel->figures[figure], out);
        print_text(kernel->name, kernel->name_length, out);
        buffer_add_char(out, '\n');
    }
}

static void print_argument(const struct metadata_node *argument, struct buffer *out)
{
    print_figure(summary_number(argument, ".offset"), out);
    print_figure(summary_number(argument, ".size"), out);
    const size_t name_column = out->size + KIND_WIDTH;
    const struct metadata_node *kind = metadata_of_kind(argument, ".value_kind", METADATA_STRING);
    if (kind)
        print_text(kind->text, kind->count, out);
    const struct metadata_node *words[] = {metadata_of_kind(argument, ".type_name", METADATA_STRING),
                                           metadata_of_kind(argument, ".name", METADATA_STRING)};
    for (unsigned i = 0; i < COUNT_OF(words); i++) {
        if (!words[i])
            continue;
        do
            buffer_add_char(out, ' ');
        while (out->size < name_column);
        print_text(words[i]->text, words[i]->count, out);
    }
    buffer_add_char(out, '\n');
}

static void print_arguments(const struct kernel_summary *kernel, struct buffer *out)
{
    buffer_add_string(out, "\narguments of ");
    print_text(kernel->name, kernel->name_length, out);
    buffer_printf(out, ":\n%*s  %*s  %-*sname\n", FIGURE_WIDTH, "offset", FIGURE_WIDTH, "size", KIND_WIDTH,
                  "kind");
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        print_argument(&kernel->arguments[i], out);
}

void listing_info(struct program *program, struct buffer *out)
{
    buffer_add_string(out, "target: ");
    target_print_id(&program->target, out);
    buffer_add_char(out, '\n');
    if (program->target.os == OS_AMDHSA)
        buffer_printf(out, "code object version: %u\n", program->target.code_object_version);
    const kernel_summaries kernels = summarize_kernels(program);
    buffer_printf(out, "kernels: %u\n", kernels.count);
    if (kernels.count)
        print_kernels(&kernels, out);
    VEC_EACH (kernel, &kernels) {
        if (kernel->argument_count)
            print_arguments(kernel, out);
    }
}

static void write_figure(struct json *json, const char *key, int64_t figure)
{
    if (figure == UNKNOWN_FIGURE)
        json_null(json, key);
    else
        json_integer(json, key, figure);
}

static void write_argument(struct json *json, const struct metadata_node *argument)
{
    json_begin_object(json, NULL);
    for (unsigned i = 0; i < COUNT_OF(argument_texts); i++) {
        const struct metadata_node *text =
            metadata_of_kind(argument, argument_texts[i].metadata_key, METADATA_STRING);
        if (text)
            json_text(json, argument_texts[i].json_key, text->text, text->count);
        else
            json_null(json, argument_texts[i].json_key);
    }
    write_figure(json, "offset", summary_number(argument, ".offset"));
    write_figure(json, "size", summary_number(argument, ".size"));
    json_end_object(json);
}

static void write_kernel(struct json *json, const struct kernel_summary *kernel)
{
    json_begin_object(json, NULL);
    json_text(json, "name", kernel->name, kernel->name_length);
    for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
        write_figure(json, figure_rows[figure].json_key, kernel->figures[figure]);
    json_begin_array(json, "arguments");
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        write_argument(json, &kernel->arguments[i]);
    json_end_array(json);
    json_end_object(json);
}

void listing_info_json(struct program *program, struct json *json)
{
    const struct target *target = &program->target;
    struct buffer id = {.arena = &program->job->arena};
    target_print_id(target, &id);
    json_string(json, "target", buffer_string(&id));
    json_string(json, "processor", target->processor->name);
    write_figure(json, "code_object_version",
                 target->os == OS_AMDHSA ? target->code_object_version : UNKNOWN_FIGURE);
    const kernel_summaries kernels = summarize_kernels(program);
    json_begin_array(json, "kernels");
    VEC_EACH (kernel, &kernels)
        write_kernel(json, kernel);
    json_end_array(json);
}
