#include "cli/options/reader.h"

#include "base/suggestion.h"

enum { HELP_COLUMN = 30 };

static const char *without_dashes(const char *argument)
{
    argument += *argument == '-';
    return argument + (*argument == '-');
}

static size_t name_length(const struct option *option)
{
    return option->joined_after ? option->joined_after : strcspn(without_dashes(option->usage), " =[");
}

static bool takes_value(const struct option *option)
{
    return without_dashes(option->usage)[name_length(option)] != '\0';
}

static bool needs_value(const struct option *option)
{
    return takes_value(option) && !strchr(option->usage, '[');
}

/* A whole name wins over a name with a joined value, and of those the longest. `*value` is NULL if the
 * argument holds none. */
static const struct option *find_option(const struct option_reader *reader, const char *argument,
                                        const char **value)
{
    const char *name = without_dashes(argument);
    const struct option *joined = NULL;
    VEC_EACH (row, reader->options) {
        const struct option *option = *row;
        if (!option->usage || *name != *without_dashes(option->usage))
            continue;
        size_t length = name_length(option);
        if (strncmp(name, without_dashes(option->usage), length) != 0)
            continue;
        if (name[length] == '\0' || name[length] == '=') {
            *value = name[length] ? name + length + 1 : NULL;
            return option;
        }
        /* "--output" is a mistake, not -o with the value "utput". */
        if (option->joined_after > (joined ? joined->joined_after : 0) && argument[1] != '-')
            joined = option;
    }
    *value = joined ? name + joined->joined_after : NULL;
    return joined;
}

static bool report_unknown(const struct option_reader *reader, const char *argument)
{
    const char *name = without_dashes(argument);
    struct suggestion suggestion = suggestion_start(name, strcspn(name, "="));
    const struct option *nearest = NULL;
    VEC_EACH (row, reader->options) {
        const struct option *option = *row;
        if (option->usage && !option->advice &&
            suggestion_consider(&suggestion, without_dashes(option->usage), name_length(option)))
            nearest = option;
    }
    if (nearest)
        return diag_error(reader->diags, NO_LOCATION, "unknown option '%s'; did you mean '%s'?", argument,
                          nearest->usage);
    return diag_error(reader->diags, NO_LOCATION, "unknown option '%s'; --help lists the options", argument);
}

/* In "-Xlinker -L -Xlinker DIR", the value of -L is DIR. */
static const char *next_value(const struct option_reader *reader, char *const **cursor)
{
    const char *argument = *++*cursor, *value;
    const struct option *option =
        argument && argument[0] == '-' ? find_option(reader, argument, &value) : NULL;
    return option && option->passes_on && !value ? *++*cursor : argument;
}

/* Leaves `*cursor` at the last argument that the option uses. */
static bool read_option(const struct option_reader *reader, char *const **cursor)
{
    const char *argument = **cursor, *value;
    const struct option *option = find_option(reader, argument, &value);
    while (option && option->passes_on && value) { /* -mllvm=OPTION */
        argument = value;
        option = argument[0] == '-' ? find_option(reader, argument, &value) : NULL;
    }
    if (!option)
        return report_unknown(reader, argument);
    if (option->passes_on)
        return (*cursor)[1] ||
               diag_error(reader->diags, NO_LOCATION, "'%s' needs an option after it", argument);
    if (!option->apply)
        return diag_error(reader->diags, NO_LOCATION, "'%s' is not supported; %s", argument, option->advice);
    if (value && !takes_value(option))
        return diag_error(reader->diags, NO_LOCATION, "'%s' takes no value", option->usage);
    if (!value && needs_value(option)) {
        value = next_value(reader, cursor);
        if (!value)
            return diag_error(reader->diags, NO_LOCATION, "'%s' needs a value: write '%s'", argument,
                              option->usage);
    }
    return option->apply(reader->settings, option, value ? value : "");
}

bool read_options(const struct option_reader *reader, char *const *arguments)
{
    bool only_operands = false;
    for (; *arguments; arguments++) {
        const char *argument = *arguments;
        if (only_operands || argument[0] != '-' || argument[1] == '\0')
            reader->add_operand(reader->settings, argument);
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else if (!read_option(reader, &arguments))
            return false;
    }
    return true;
}

void describe_options(const option_list *options, struct buffer *out)
{
    for (uint32_t index = 0; index < options->count; index++) {
        const struct option *option = options->at[index];
        const char *help = option->help;
        if (!option->usage)
            buffer_printf(out, "\n%s:\n", help);
        if (!option->usage || !help)
            continue;
        size_t start = out->size;
        buffer_printf(out, "  %s", option->usage);
        for (uint32_t next = index + 1; next < options->count && !options->at[next]->help; next++) {
            if (!options->at[next]->unlisted)
                buffer_printf(out, ", %s", options->at[next]->usage);
        }
        int width = (int)(out->size - start);
        if (width + 2 > HELP_COLUMN) {
            buffer_add_char(out, '\n');
            width = 0;
        }
        buffer_printf(out, "%*s%s\n", HELP_COLUMN - width, "", help);
    }
}
