/* The options that choose what is written, and where. */
#include <unistd.h>

#include "cli/options/tables.h"
#include "lib/vocabulary.h"

enum { OLDEST_DWARF = 2, NEWEST_DWARF = 5 };

OPTION_HANDLER(set_output_path)
{
    settings->output_path = value;
    return *value || bad_value(settings, option, value, "a path");
}

OPTION_HANDLER(set_output_kind)
{
    settings->request.output = option->variant;
    settings->discard_output = false;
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

OPTION_HANDLER(read_spelt_bytes)
{
    settings->disassembles = settings->acts_as_filter = true;
    return true;
}

OPTION_HANDLER(read_bare_words)
{
    settings->request.bare = BARE_WORDS;
    return true;
}

OPTION_HANDLER(set_workers)
{
    enum { MOST_WORKERS = 256 };
    int64_t count;
    if (!parse_integer(value, &count) || count < 0)
        return bad_value(settings, option, value, "a count, or 0 for one on each core");
    count = count ? count : sysconf(_SC_NPROCESSORS_ONLN);
    settings->workers = count < 1 ? 1 : count > MOST_WORKERS ? MOST_WORKERS : (uint32_t)count;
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

OPTION_HANDLER(explain_rule)
{
    settings->explained_rule = value;
    return true;
}

OPTION_HANDLER(enable_lint)
{
    settings->request.lints = true;
    return true;
}

OPTION_HANDLER(set_dump)
{
    struct buffer names = {.arena = &settings->job->arena};
    settings->request.dump_after = value;
    const char *name;
    for (unsigned i = 0; (name = vocabulary_word(PASS_NAMES, i)); i++) {
        if (strcmp(value, name) == 0)
            return true;
        if (i)
            buffer_add_string(&names, vocabulary_word(PASS_NAMES, i + 1) ? ", " : " or ");
        buffer_add_string(&names, name);
    }
    return bad_value(settings, option, value, buffer_string(&names));
}

OPTION_HANDLER(set_stage)
{
    return request_stage(&settings->request, value) ||
           bad_value(settings, option, value, "kernel, ps or func");
}

OPTION_HANDLER(write_dependencies)
{
    settings->dependencies.wanted = true;
    return true;
}

OPTION_HANDLER(set_dependency_path)
{
    settings->dependencies.wanted = true;
    settings->dependencies.path = value;
    return *value || bad_value(settings, option, value, "a path");
}

OPTION_HANDLER(add_dependency_target)
{
    *VEC_PUSH(&settings->job->arena, &settings->dependencies.targets) =
        (struct make_target){.name = value, .needs_escapes = option->variant};
    return *value || bad_value(settings, option, value, "a name");
}

OPTION_HANDLER(add_empty_rules)
{
    settings->dependencies.empty_rules = true;
    return true;
}

OPTION_HANDLER(set_line_table)
{
    settings->request.line_table = option->variant;
    return true;
}

OPTION_HANDLER(set_dwarf_version)
{
    int64_t version;
    if (!parse_integer(value, &version) || version < OLDEST_DWARF || version > NEWEST_DWARF)
        return bad_value(settings, option, value, "2, 3, 4 or 5");
    settings->request.dwarf_version = (uint8_t)version;
    settings->request.line_table |= option->variant;
    return true;
}

OPTION_HANDLER(set_debug_directory)
{
    settings->request.directory = value;
    return true;
}

OPTION_HANDLER(add_prefix_map)
{
    *VEC_PUSH(&settings->job->arena, &settings->prefix_maps) = value;
    return strchr(value, '=') || bad_value(settings, option, value, "two paths joined by '='");
}

const struct option output_options[] = {
    GROUP("Output", FOR_ALL & ~FOR_RUN),
    {"-o FILE", set_output_path, .joined_after = 1, .help = "write to FILE; - is standard output"},
    GROUP(NULL, FOR_ASSEMBLE),
    {"-c", set_output_kind, OUTPUT_RELOCATABLE,
     .help = "write a relocatable object for each source; do not link"},
    {"-S", set_output_kind, OUTPUT_SOURCE, .help = "write plain assembly, with macros expanded"},
    {"-show-encoding", show_encoding, .help = "list each instruction with its bytes"},
    {"-filetype=TYPE", set_file_type, .help = "obj is -c, asm is -S, and null only checks"},
    {"--disassemble", read_spelt_bytes, .help = "read bytes such as 0x7e, and list their instructions"},
    GROUP(NULL, FOR_ASSEMBLE | FOR_LINT),
    {"-j N", set_workers, .joined_after = 1, .help = "with -c or lint, work on N files at a time"},
    GROUP(NULL, FOR_DIS),
    {"--addresses", show_addresses, .help = "show each instruction's address and encoding"},
    {"--raw", read_bare_words, .help = "the file is bare machine code, for -mcpu"},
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

    GROUP("Dependencies, for Make and Ninja", FOR_ASSEMBLE),
    {"-MD", write_dependencies, .help = "also write a rule that lists each file read"},
    {"-MMD", write_dependencies, .help = NULL},
    {"-MF FILE", set_dependency_path, .joined_after = 2,
     .help = "write it to FILE, not to the output's name with .d"},
    {"-MT TARGET", add_dependency_target, false, .joined_after = 2,
     .help = "the rule's target, if not the output"},
    {"-MQ TARGET", add_dependency_target, true, .joined_after = 2, .help = "the same, escaped for Make"},
    {"-MP", add_empty_rules, .help = "let Make go on when an included file is deleted"},

    GROUP("Debugging", FOR_ASSEMBLE | FOR_LINT),
    {"-g", set_line_table, true, .help = "write a DWARF line table"},
    {"-g1", set_line_table, true, .unlisted = true},
    {"-g2", set_line_table, true, .unlisted = true},
    {"-g3", set_line_table, true, .unlisted = true},
    {"-ggdb", set_line_table, true, .unlisted = true},
    {"-ggdb1", set_line_table, true, .unlisted = true},
    {"-ggdb2", set_line_table, true, .unlisted = true},
    {"-ggdb3", set_line_table, true, .unlisted = true},
    {"-glldb", set_line_table, true, .unlisted = true},
    {"-gdwarf", set_line_table, true, .unlisted = true},
    {"-gline-tables-only", set_line_table, true, .unlisted = true},
    {"-gmlt", set_line_table, true, .unlisted = true},
    {"-g0", set_line_table, false, .help = "undo -g"},
    {"-ggdb0", set_line_table, false, .unlisted = true},
    {"-gdwarf-N", set_dwarf_version, true, .joined_after = 7, .help = "-g, in DWARF version 2, 3, 4 or 5"},
    {"-dwarf-version=N", set_dwarf_version, false, .help = "the version alone"},
    {"-fdebug-default-version=N", set_dwarf_version, false, .unlisted = true},
    {"-fdebug-compilation-dir=DIR", set_debug_directory, .help = "record DIR as the current directory"},
    {"-ffile-compilation-dir=DIR", set_debug_directory, .unlisted = true},
    {"-fdebug-prefix-map=OLD=NEW", add_prefix_map,
     .help = "record that directory with NEW for a leading OLD"},
    {"-ffile-prefix-map=OLD=NEW", add_prefix_map, .unlisted = true},
    {0},
};
