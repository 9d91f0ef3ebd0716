#include "listing/info.h"

#include <inttypes.h>

#include "listing/summary.h"

enum { FIGURE_WIDTH = 7, KIND_WIDTH = 26 };

static const struct {
    const char *json_key, *metadata_key;
} argument_texts[] = {
    {"name", ".name"}, {"type", ".type_name"}, {"kind", ".value_kind"}, {"address_space", ".address_space"}};

static const struct {
    const char *text, *json_text;
} resource_names[RESOURCE_COUNT] = {[RESOURCE_VGPRS] = {"VGPRs", "vgprs"},
                                    [RESOURCE_SGPRS] = {"SGPRs", "sgprs"},
                                    [RESOURCE_LDS] = {"LDS", "lds"},
                                    [RESOURCE_GROUP_SIZE] = {"the work-group size", "group_size"}};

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

static void print_occupancy(const struct kernel_summary *kernel, struct buffer *out)
{
    const struct occupancy *occupancy = &kernel->occupancy;
    buffer_add_string(out, "\nwaves per SIMD of ");
    print_text(kernel->name, kernel->name_length, out);
    buffer_printf(out, ": %u", occupancy->waves);
    unsigned limits = 0;
    for (unsigned i = 0; i < RESOURCE_COUNT; i++) {
        if (occupancy->is_limit[i])
            buffer_printf(out, "%s%s", limits++ ? " and " : ", limited by ", resource_names[i].text);
    }
    buffer_add_string(out, limits ? "" : ", the most that the processor runs");
    const int64_t fewer[] = {
        [RESOURCE_VGPRS] = occupancy->fewer_vgprs, [RESOURCE_SGPRS] = occupancy->fewer_sgprs};
    unsigned savings = 0;
    for (unsigned i = 0; i < COUNT_OF(fewer); i++) {
        if (fewer[i])
            buffer_printf(out, "%s%" PRId64 " %.4s%s", savings++ ? " and " : "; ", fewer[i],
                          resource_names[i].text, fewer[i] == 1 ? "" : "s");
    }
    buffer_add_string(out, savings ? " fewer would raise it\n" : "\n");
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
        if (kernel->occupancy.waves)
            print_occupancy(kernel, out);
        if (kernel->argument_count)
            print_arguments(kernel, out);
    }
}

static json_t *figure_json(int64_t figure)
{
    return figure == UNKNOWN_FIGURE ? json_null() : json_integer(figure);
}

static json_t *argument_json(const struct metadata_node *argument)
{
    json_t *object = json_object();
    for (unsigned i = 0; i < COUNT_OF(argument_texts); i++) {
        const struct metadata_node *text =
            metadata_of_kind(argument, argument_texts[i].metadata_key, METADATA_STRING);
        json_put(&object, argument_texts[i].json_key,
                 text ? json_from_text(text->text, text->count) : json_null());
    }
    json_put(&object, "offset", figure_json(summary_number(argument, ".offset")));
    json_put(&object, "size", figure_json(summary_number(argument, ".size")));
    return object;
}

static json_t *count_json(int64_t count)
{
    return figure_json(count ? count : UNKNOWN_FIGURE);
}

static void put_occupancy(json_t **object, const struct occupancy *occupancy)
{
    json_t *limits = json_array();
    for (unsigned i = 0; i < RESOURCE_COUNT; i++) {
        if (occupancy->is_limit[i])
            json_put(&limits, NULL, json_string(resource_names[i].json_text));
    }
    json_put(object, "waves_per_simd", count_json(occupancy->waves));
    json_put(object, "limited_by", limits);
    json_put(object, "fewer_vgprs", count_json(occupancy->fewer_vgprs));
    json_put(object, "fewer_sgprs", count_json(occupancy->fewer_sgprs));
}

static json_t *kernel_json(const struct kernel_summary *kernel)
{
    json_t *object = json_pack("{s:o}", "name", json_from_text(kernel->name, kernel->name_length));
    for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
        json_put(&object, figure_rows[figure].json_key, figure_json(kernel->figures[figure]));
    put_occupancy(&object, &kernel->occupancy);
    json_t *arguments = json_array();
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        json_put(&arguments, NULL, argument_json(&kernel->arguments[i]));
    json_put(&object, "arguments", arguments);
    return object;
}

json_t *listing_info_json(struct program *program, uint32_t index)
{
    const struct target *target = &program->target;
    struct buffer id = {.arena = &program->job->arena};
    target_print_id(target, &id);
    const kernel_summaries summaries = summarize_kernels(program);
    json_t *kernels = json_array();
    VEC_EACH (kernel, &summaries)
        json_put(&kernels, NULL, kernel_json(kernel));
    return json_pack("{s:I, s:s, s:s, s:o, s:o}", "index", (json_int_t)index, "target", buffer_string(&id),
                     "processor", target->processor->name, "code_object_version",
                     figure_json(target->os == OS_AMDHSA ? target->code_object_version : UNKNOWN_FIGURE),
                     "kernels", kernels);
}
