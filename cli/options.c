/* The options, as one table, and what each does to the settings. */
#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "cli/option_reader.h"
#include "config.h"
#include "passes/lint_comments.h"
#include "passes/managed/managed.h"

enum { DEFAULT_ERROR_LIMIT = 20, OLDEST_CODE_OBJECT = 4, NEWEST_CODE_OBJECT = 6 };

static bool read_arguments(struct settings *settings, char *const *arguments);
static void describe_usage(const struct settings *settings, struct buffer *out);

static bool bad_value(struct settings *settings, const struct option *option, const char *value,
                      const char *expected)
{
    return diag_error(&settings->job->diags, NO_LOCATION, "'%s' takes %s, not '%s'", option->usage, expected,
                      value);
}

/* As llvm-mc reads one: decimal, or after 0x, 0b, 0o or 0. */
static bool parse_integer(const char *text, int64_t *value)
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

/* All options share one signature, and few need all of it. */
#define OPTION_HANDLER(name)                                                                                 \
    static bool name(__attribute__((unused)) struct settings *settings,                                      \
                     __attribute__((unused)) const struct option *option,                                    \
                     __attribute__((unused)) const char *value)

OPTION_HANDLER(set_output_path)
{
    settings->output_path = value;
    return *value || bad_value(settings, option, value, "a path");
}

OPTION_HANDLER(set_output_kind)
{
    settings->request.output = option->variant;
    return true;
}

OPTION_HANDLER(set_file_type)
{
    bool text = strcmp(value, "asm") == 0;
    settings->discard_output = strcmp(value, "null") == 0;
    settings->request.output = text ? OUTPUT_SOURCE : OUTPUT_RELOCATABLE;
    settings->acts_as_filter = true;
    return text || settings->discard_output || strcmp(value, "obj") == 0 ||
           bad_value(settings, option, value, "obj, asm or null");
}

OPTION_HANDLER(show_encoding)
{
    settings->show_encoding = settings->acts_as_filter = true;
    return true;
}

OPTION_HANDLER(set_processor)
{
    settings->request.target.processor = value;
    return true;
}

OPTION_HANDLER(set_triple)
{
    settings->request.target.triple = value;
    return true;
}

OPTION_HANDLER(check_architecture)
{
    return strcmp(value, "amdgcn") == 0 || bad_value(settings, option, value, "only amdgcn");
}

static void append_features(struct settings *settings, const char *more)
{
    const char **features = &settings->request.target.features;
    if (*more)
        *features = *features ? arena_format(&settings->job->arena, "%s,%s", *features, more) : more;
}

OPTION_HANDLER(add_features)
{
    append_features(settings, value);
    return true;
}

/* -mNAME is +NAME, and -mno-NAME is -NAME. */
OPTION_HANDLER(switch_feature)
{
    const char *name = option->usage + strlen(option->variant ? "-m" : "-mno-");
    append_features(settings, arena_format(&settings->job->arena, "%c%s", option->variant ? '+' : '-', name));
    return true;
}

OPTION_HANDLER(set_wave64)
{
    settings->wave64 = option->variant;
    return true;
}

OPTION_HANDLER(set_code_object_version)
{
    int64_t version;
    if (!parse_integer(value, &version) || version < OLDEST_CODE_OBJECT || version > NEWEST_CODE_OBJECT)
        return bad_value(settings, option, value, "4, 5 or 6");
    settings->request.target.code_object_version = (uint8_t)version;
    return true;
}

OPTION_HANDLER(add_include_directory)
{
    *VEC_PUSH(&settings->job->arena, &settings->include_directories) = value;
    return true;
}

OPTION_HANDLER(define_symbol)
{
    struct arena *arena = &settings->job->arena;
    size_t length = strcspn(value, "=");
    struct definition definition = {.name = arena_string(arena, value, length)};
    if (!length || !value[length] || !parse_integer(value + length + 1, &definition.value))
        return bad_value(settings, option, value, "a name, '=' and a 64-bit integer");
    *VEC_PUSH(arena, &settings->request.definitions) = definition;
    return true;
}

OPTION_HANDLER(set_compatibility)
{
    settings->request.llvm14_macros = strcmp(value, "llvm14") == 0;
    return settings->request.llvm14_macros || strcmp(value, "llvm22") == 0 ||
           bad_value(settings, option, value, "llvm14 or llvm22");
}

OPTION_HANDLER(check_language)
{
    return strcmp(value, "assembler") == 0 ||
           bad_value(settings, option, value, "only assembler (gfxas has no C preprocessor)");
}

OPTION_HANDLER(set_index)
{
    int64_t index;
    if (!parse_integer(value, &index) || index < 0 || index > UINT32_MAX)
        return bad_value(settings, option, value, "a number from 0 up");
    settings->request.has_index = true;
    settings->request.index = (uint32_t)index;
    return true;
}

OPTION_HANDLER(set_function)
{
    settings->request.function = value;
    return true;
}

OPTION_HANDLER(show_addresses)
{
    settings->request.addresses = true;
    return true;
}

OPTION_HANDLER(choose_format)
{
    enum text_format *format = &settings->request.format;
    if (*format != FORMAT_TEXT && *format != (enum text_format)option->variant)
        return diag_error(&settings->job->diags, NO_LOCATION,
                          "--annotate, --cfg and --format=sarif each fill the output; choose one");
    *format = option->variant;
    return true;
}

OPTION_HANDLER(set_format)
{
    const bool sarif = option->variant == FORMAT_SARIF;
    if (strcmp(value, sarif ? "sarif" : "json") == 0)
        return choose_format(settings, option, value);
    if (settings->request.format == (enum text_format)option->variant)
        settings->request.format = FORMAT_TEXT;
    return strcmp(value, "text") == 0 ||
           bad_value(settings, option, value, sarif ? "text or sarif" : "text or json");
}

OPTION_HANDLER(enable_lint)
{
    settings->request.lints = true;
    return true;
}

OPTION_HANDLER(set_line_table)
{
    settings->request.line_table = option->variant;
    return true;
}

OPTION_HANDLER(set_dump)
{
    struct buffer names = {.arena = &settings->job->arena};
    settings->request.dump_after = value;
    for (unsigned i = 0; managed_pass_name(i); i++) {
        if (strcmp(value, managed_pass_name(i)) == 0)
            return true;
        buffer_printf(&names, "%s%s",
                      !i                         ? ""
                      : managed_pass_name(i + 1) ? ", "
                                                 : " or ",
                      managed_pass_name(i));
    }
    return bad_value(settings, option, value, buffer_string(&names));
}

OPTION_HANDLER(set_stage)
{
    settings->request.lint.stage = stage_named(value, strlen(value));
    return settings->request.lint.stage || bad_value(settings, option, value, "kernel, ps or func");
}

OPTION_HANDLER(explain_rule)
{
    settings->explained_rule = value;
    return true;
}

OPTION_HANDLER(silence_warnings)
{
    settings->job->diags.silence_warnings = true;
    return true;
}

OPTION_HANDLER(silence_rule)
{
    *VEC_PUSH(&settings->job->arena, &settings->job->diags.silenced_rules) = value;
    return true;
}

OPTION_HANDLER(set_warnings_are_errors)
{
    settings->job->diags.warnings_are_errors = option->variant;
    return true;
}

OPTION_HANDLER(set_error_limit)
{
    int64_t limit;
    if (!parse_integer(value, &limit) || limit < 0 || limit > UINT32_MAX)
        return bad_value(settings, option, value, "a count, or 0 for no limit");
    settings->job->diags.error_limit = (uint32_t)limit;
    return true;
}

OPTION_HANDLER(set_colour)
{
    settings->colour = option->variant;
    return true;
}

OPTION_HANDLER(read_comma_list)
{
    struct arena *arena = &settings->job->arena;
    VEC(char *) arguments = {0};
    char *rest;
    char *piece = strtok_r(arena_string(arena, value, strlen(value)), ",", &rest);
    for (; piece; piece = strtok_r(NULL, ",", &rest))
        *VEC_PUSH(arena, &arguments) = piece;
    *VEC_PUSH(arena, &arguments) = NULL;
    return read_arguments(settings, arguments.at);
}

OPTION_HANDLER(ignore)
{
    return true;
}

static void describe_version(const struct settings *settings, struct buffer *out)
{
    (void)settings;
    buffer_add_string(out, PACKAGE_STRING "\n");
}

static void describe_processors(const struct settings *settings, struct buffer *out)
{
    (void)settings;
    for (size_t index = 0; index < COUNT_OF(processors); index++)
        buffer_printf(out, "%s\n", processors[index].name);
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

#define GROUP(title, commands)                                                                               \
    {                                                                                                        \
        .variant = (commands), .help = (title)                                                               \
    }

static const struct option options[] = {
    GROUP("Output", FOR_ALL),
    {"-o FILE", set_output_path, .joined_after = 1, .help = "write to FILE; - is standard output"},
    GROUP(NULL, FOR_ASSEMBLE),
    {"-c", set_output_kind, OUTPUT_RELOCATABLE, .help = "write a relocatable object; do not link"},
    {"-S", set_output_kind, OUTPUT_SOURCE, .help = "write plain assembly, with macros expanded"},
    {"-show-encoding", show_encoding, .help = "list each instruction with its bytes"},
    {"-filetype=TYPE", set_file_type, .help = "obj is -c, asm is -S, and null only checks"},
    GROUP(NULL, FOR_DIS),
    {"--addresses", show_addresses, .help = "show each instruction's address and encoding"},
    {"--function=NAME", set_function, .help = "show only this function"},
    GROUP(NULL, FOR_INFO),
    {"--format=FORMAT", set_format, FORMAT_JSON, .help = "text (default) or json"},
    GROUP(NULL, FOR_LINT),
    {"--format=FORMAT", set_format, FORMAT_SARIF, .help = "text (default), or sarif to write a log as well"},
    {"--annotate", choose_format, FORMAT_ANNOTATED, .help = "list the code with its mode, depth and exec"},
    {"--cfg", choose_format, FORMAT_GRAPH, .help = "write each function's graph, for Graphviz"},
    {"--explain RULE", explain_rule, .help = "describe RULE with examples; 'all' for every rule"},

    GROUP("Exec checks", FOR_ASSEMBLE | FOR_LINT),
    GROUP(NULL, FOR_ASSEMBLE),
    {"--lint", enable_lint, .help = "warn of what 'gfxas lint' finds in each source"},
    {"--dump-after=PASS", set_dump, .help = "list each managed function as PASS leaves it"},
    GROUP(NULL, FOR_ASSEMBLE | FOR_LINT),
    {"--stage=STAGE", set_stage, .help = "kernel, ps or func, for functions that state none"},
    GROUP(NULL, FOR_LINT),
    {"--index=N", set_index, .help = "take only a binary's Nth code object, from 0"},

    GROUP("Input", FOR_DIS | FOR_INFO),
    {"-mcpu=NAME", set_processor, .help = "take only code objects for this processor"},
    {"--offload-arch=NAME", set_processor, .help = NULL},
    {"--index=N", set_index, .help = "take only the file's Nth code object, from 0"},
    GROUP(NULL, FOR_DIS),
    {"-mattr=FEATURES", add_features, .help = "+wavefrontsize32 or 64, where no descriptor tells"},

    GROUP("Target", FOR_ASSEMBLE | FOR_LINT),
    {"-mcpu=NAME", set_processor, .help = "the processor, such as gfx1100 or gfx90a:xnack-"},
    {"--offload-arch=NAME", set_processor, .help = NULL},
    {"-triple=TRIPLE", set_triple, .help = "amdgcn-amd-amdhsa (default), -amdpal or -mesa3d"},
    {"-target TRIPLE", set_triple, .help = NULL},
    {"-mattr=FEATURES", add_features, .help = "features, such as +wavefrontsize64,-xnack"},
    {"-mwavefrontsize64", set_wave64, true, .help = "waves of 64 lanes on gfx10 and gfx11"},
    {"-mno-wavefrontsize64", set_wave64, false, .help = NULL},
    {"-mcumode", switch_feature, true, .help = "keep a work-group on one compute unit"},
    {"-mno-cumode", switch_feature, false, .help = NULL},
    {"-mtgsplit", switch_feature, true, .help = "let a work-group span compute units"},
    {"-mno-tgsplit", switch_feature, false, .help = NULL},
    {"-mcode-object-version=N", set_code_object_version, .help = "4, 5 or 6; default 5, or 6 for -generic"},
    {"--amdhsa-code-object-version=N", set_code_object_version, .help = NULL},

    GROUP("Source", FOR_ASSEMBLE | FOR_LINT),
    {"-I DIR", add_include_directory, .joined_after = 1, .help = "search DIR for .include and .incbin"},
    {"--defsym NAME=VALUE", define_symbol, .help = "define a symbol as an integer"},
    {"--compat=VERSION", set_compatibility, .help = "llvm14: .altmacro leaves bare parameter names"},

    GROUP("Diagnostics", FOR_ALL),
    {"-w", silence_warnings, .help = "show no warnings"},
    {"--no-warn", silence_warnings, .help = NULL},
    {"-Wno-RULE", silence_rule, .joined_after = 4, .help = "do not show warnings marked [RULE]"},
    {"-Werror", set_warnings_are_errors, true, .help = "treat warnings as errors"},
    {"--fatal-warnings", set_warnings_are_errors, true, .help = NULL},
    {"-Wno-error", set_warnings_are_errors, false, .help = "undo -Werror"},
    {"-ferror-limit=N", set_error_limit, .help = "stop after N errors; default 20, 0 for no limit"},
    {"-fcolor-diagnostics", set_colour, COLOUR_ALWAYS, .help = "colour; the default is on for a terminal"},
    {"-fno-color-diagnostics", set_colour, COLOUR_NEVER, .help = NULL},

    GROUP("For build scripts written for llvm-mc or clang", FOR_ASSEMBLE | FOR_LINT),
    {"-Wa,OPTIONS", read_comma_list, .joined_after = 3, .help = "options joined by commas: -Wa,-defsym,N=1"},
    {"-mllvm OPTION", read_comma_list, .help = "the same as OPTION"},
    {"-arch=ARCH", check_architecture, .help = "must be amdgcn"},
    {"-x LANGUAGE", check_language, .joined_after = 1, .help = "must be assembler"},
    {"-g", set_line_table, true, .help = "write a line table"},
    {"-fPIC", ignore, .help = "accepted, with no effect"},
    {"-fpic", ignore, .help = NULL},
    {"-shared", ignore, .help = NULL},
    {"-nogpulib", ignore, .help = NULL},
    {"-assemble", ignore, .help = NULL},
    {"-Wall", ignore, .help = NULL},
    {"-Wextra", ignore, .help = NULL},
    {"-OLEVEL", ignore, .joined_after = 1, .help = NULL},

    GROUP("Information", FOR_ALL),
    {"--help", describe, TOPIC_USAGE, .help = "print this text"},
    {"-h", describe, TOPIC_USAGE, .help = NULL},
    {"--version", describe, TOPIC_VERSION, .help = "print the version"},
    {"--print-supported-cpus", describe, TOPIC_PROCESSORS, .help = "list the names for -mcpu"},
};

/* The rows that the command has. A group without a title goes on under the heading before it. */
static size_t select_options(const struct command *command, struct option *selected)
{
    size_t count = 0;
    bool wanted = false;
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        if (!option->usage)
            wanted = option->variant & command->bit;
        if (wanted && (option->usage || option->help))
            selected[count++] = *option;
    }
    return count;
}

static void describe_usage(const struct settings *settings, struct buffer *out)
{
    const struct command *command = settings->command;
    buffer_printf(out, "Usage: gfxas%s%s [OPTION...] %s\n%s\n\n  %s\n\n", command->name ? " " : "",
                  command->name ? command->name : "", command->operands, command->purpose, command->example);
    buffer_add_string(out, "A FILE of - is standard input. Options take one dash or two.\n");
    if (!command->name) {
        buffer_add_string(out, "\nOther commands, each with its own --help:\n");
        for (const struct command *other = commands; other->name; other++)
            buffer_printf(out, "  %-6s%s\n", other->name, other->purpose);
    }
    struct option selected[COUNT_OF(options)];
    describe_options(selected, select_options(command, selected), out);
    buffer_printf(out, "\nExit status: %s.\n", command->statuses);
}

static void add_input_path(struct settings *settings, const char *path)
{
    *VEC_PUSH(&settings->job->arena, &settings->input_paths) = path;
}

static bool read_arguments(struct settings *settings, char *const *arguments)
{
    struct option selected[COUNT_OF(options)];
    const struct option_reader reader = {selected, select_options(settings->command, selected),
                                         add_input_path, settings, &settings->job->diags};
    return read_options(&reader, arguments);
}

void settings_init(struct settings *settings, struct job *job, const struct command *command)
{
    *settings = (struct settings){.command = command, .job = job, .request.output = command->output};
    job->diags.error_limit = DEFAULT_ERROR_LIMIT;
}

bool read_command_options(struct settings *settings, char *const *arguments)
{
    if (!read_arguments(settings, arguments))
        return false;
    if (settings->wave64)
        append_features(settings, "+wavefrontsize64");
    /* As in llvm-mc, asking for an object wins. */
    if (settings->show_encoding && settings->request.output != OUTPUT_RELOCATABLE)
        settings->request.output = OUTPUT_ENCODINGS;
    return true;
}
