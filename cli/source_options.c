/* The options that change how a source is read. */
#include "cli/option_tables.h"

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

OPTION_HANDLER(set_language)
{
    settings->language_stated = strcmp(value, "assembler") == 0;
    return settings->language_stated || strcmp(value, "none") == 0 ||
           bad_value(settings, option, value, "only assembler (gfxas has no C preprocessor)");
}

const struct option source_options[] = {
    GROUP("Source", FOR_ASSEMBLE | FOR_LINT),
    {"-I DIR", add_include_directory, .joined_after = 1, .help = "search DIR for .include and .incbin"},
    {"--defsym NAME=VALUE", define_symbol, .help = "define a symbol as an integer"},
    {"--compat=VERSION", set_compatibility, .help = "llvm14: .altmacro leaves bare parameter names"},
    {"-x LANGUAGE", set_language, .joined_after = 1, .help = "must be assembler"},
    {0},
};
