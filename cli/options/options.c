/* A command line into settings: joins the tables of options that a command has, and reads or
 * describes them. */
#include "cli/options/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "cli/input.h"
#include "cli/options/tables.h"
#include "cli/preprocess.h"
#include "config.h"
#include "lib/vocabulary.h"

#define LLVM_VERSION "22.1.0" /* whose bytes gfxas writes */

static void describe_usage(const struct settings *settings, struct buffer *out);

bool bad_value(struct settings *settings, const struct option *option, const char *value,
               const char *expected)
{
    return diag_error(&settings->job->diags, NO_LOCATION, "'%s' takes %s, not '%s'", option->usage, expected,
                      value);
}

bool parse_integer(const char *text, int64_t *value)
{
    bool negative = text[0] == '-';
    text += negative;
    int base = 0;
    if (text[0] == '0' && text[1] && strchr("bBo", text[1])) {
        base = text[1] == 'o' ? 8 : 2;
        text += 2;
    }
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, base);
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return isdigit((unsigned char)text[0]) && !*end && !errno;
}

static void describe_version(const struct settings *settings, struct buffer *out)
{
    buffer_add_string(out, PACKAGE_STRING);
    buffer_add_string(out, settings->acts_as_clang ? ", in place of clang version " LLVM_VERSION "\n" : "\n");
}

static void describe_processors(const struct settings *settings, struct buffer *out)
{
    (void)settings;
    const char *name;
    for (unsigned index = 0; (name = vocabulary_word(PROCESSOR_NAMES, index)); index++)
        buffer_printf(out, "%s\n", name);
}

enum topic { TOPIC_USAGE, TOPIC_VERSION, TOPIC_PROCESSORS };

OPTION_HANDLER(describe)
{
    static void (*const describers[])(const struct settings *, struct buffer *) = {
        [TOPIC_USAGE] = describe_usage,
        [TOPIC_VERSION] = describe_version,
        [TOPIC_PROCESSORS] = describe_processors,
    };
    settings->describe = describers[option->variant];
    return true;
}

static const struct option information_options[] = {
    GROUP("Information", FOR_ALL | FOR_LSP),
    {"--help", describe, TOPIC_USAGE, .help = "print this text"},
    {"-h", describe, TOPIC_USAGE, .help = NULL},
    {"--version", describe, TOPIC_VERSION, .help = "print the version"},
    {"--print-supported-cpus", describe, TOPIC_PROCESSORS, .help = "list the names for -mcpu"},
    {0},
};

static void select_options(const struct command *command, struct arena *arena, option_list *selected)
{
    static const struct option *const tables[] = {run_options,     output_options,     target_options,
                                                  source_options,  link_options,       diagnostic_options,
                                                  foreign_options, information_options};
    bool wanted = false;
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        for (const struct option *option = tables[index]; option->usage || option->variant; option++) {
            if (!option->usage)
                wanted = option->variant & command->bit;
            if (wanted && (option->usage || option->help))
                *VEC_PUSH(arena, selected) = option;
        }
    }
}

static void describe_usage(const struct settings *settings, struct buffer *out)
{
    const struct command *command = settings->command;
    buffer_printf(out, "Usage: gfxas%s%s [OPTION...]%s%s\n%s\n\n  %s\n\n", command->name ? " " : "",
                  command->name ? command->name : "", *command->operands ? " " : "", command->operands,
                  command->purpose, command->example);
    if (command->bit != FOR_LSP)
        buffer_add_string(out, "A FILE of - is standard input. Options take one dash or two.\n"
                               "@FILE stands for the arguments that FILE holds.\n");
    if (command->details)
        buffer_add_string(out, command->details);
    if (!command->name) {
        buffer_add_string(out, "\nOther commands, each with its own --help:\n");
        for (const struct command *other = commands; other->name; other++)
            buffer_printf(out, "  %-9s%s\n", other->name, other->purpose);
    }
    describe_options(&settings->options, out);
    buffer_printf(out, "\nExit status: %s.\n", command->statuses);
}

void add_input_path(struct settings *settings, const char *path)
{
    *VEC_PUSH(&settings->job->arena, &settings->inputs) = (struct input_path){path, settings->language};
}

bool read_arguments(struct settings *settings, char *const *arguments)
{
    const struct option_reader reader = {&settings->options, add_input_path, settings, &settings->job->diags};
    return read_options(&reader, arguments);
}

void settings_init(struct settings *settings, struct job *job, const struct command *command)
{
    *settings = (struct settings){
        .command = command, .job = job, .request.output = command->output, .launch = DEFAULT_LAUNCH};
    job->diags.error_limit = ERROR_LIMIT_DEFAULT;
}

/* Scripts take any message for a refusal. A probe is a source whose output nobody has asked for, so there is
 * no harm in it either. */
static void be_as_quiet_as_clang(struct settings *settings)
{
    struct diags *diags = &settings->job->diags;
    if (settings->command->name || diags->shows_untidy || settings->request.lints)
        return;
    const bool is_piped = settings->inputs.count == 1 && is_standard_stream(settings->inputs.at[0].path);
    diags->silence_warnings = true;
    diags->permissive |= settings->output_path ? strcmp(settings->output_path, "/dev/null") == 0
                                               : is_piped && settings->language != LANGUAGE_BY_NAME;
}

bool read_command_options(struct settings *settings, char *const *arguments)
{
    select_options(settings->command, &settings->job->arena, &settings->options);
    if (!read_arguments(settings, arguments))
        return false;
    if (settings->acts_as_clang)
        be_as_quiet_as_clang(settings);
    settings->bundles |= settings->compresses_bundle || settings->offload_processors.count > 1;
    note_unused_preprocessor_options(settings);
    report_option_warnings(settings);
    const char *processor = settings->request.target.processor;
    if (processor && strcmp(processor, "help") == 0)
        settings->describe = describe_processors;
    if (settings->wave64)
        append_features(settings, "+wavefrontsize64");
    if (settings->preprocessor.only)
        settings->request.output = OUTPUT_SOURCE;
    /* As in llvm-mc, asking for an object wins. */
    if (settings->show_encoding && settings->request.output != OUTPUT_RELOCATABLE)
        settings->request.output = OUTPUT_ENCODINGS;
    if (settings->disassembles) {
        settings->request.output = OUTPUT_DISASSEMBLY;
        settings->request.bare = settings->show_encoding ? BARE_TEXT_WITH_ENCODINGS : BARE_TEXT;
    }
    return !settings->job->diags.errors;
}
