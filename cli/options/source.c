/* The options that change how a source is read. */
#include "cli/options/tables.h"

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
    static const char *const names[] = {[LANGUAGE_BY_NAME] = "none",
                                        [LANGUAGE_ASSEMBLER] = "assembler",
                                        [LANGUAGE_WITH_CPP] = "assembler-with-cpp"};
    for (settings->language = 0; settings->language < COUNT_OF(names); settings->language++) {
        if (strcmp(value, names[settings->language]) == 0)
            return true;
    }
    return bad_value(settings, option, value, "assembler, assembler-with-cpp or none");
}

OPTION_HANDLER(add_preprocessor_option)
{
    struct arena *arena = &settings->job->arena;
    *VEC_PUSH(arena, &settings->preprocessor.options) =
        (struct preprocessor_option){arena_string(arena, option->usage, strcspn(option->usage, " ")), value};
    return *value || bad_value(settings, option, value, "a name");
}

OPTION_HANDLER(set_preprocessor)
{
    settings->preprocessor.program = value;
    return *value || bad_value(settings, option, value, "a program");
}

OPTION_HANDLER(lengthen_branches)
{
    settings->request.long_branches = true;
    return true;
}

OPTION_HANDLER(preprocess_only)
{
    settings->preprocessor.only = true;
    return true;
}

OPTION_HANDLER(insert_waits)
{
    settings->request.inserts_waits = true;
    return true;
}

const struct option source_options[] = {
    GROUP("Source", FOR_ASSEMBLE | FOR_LINT | FOR_RUN | FOR_INFO),
    {"-I DIR", add_include_directory, .joined_after = 1,
     .help = "search DIR for .include, .incbin and #include"},
    {"--defsym NAME=VALUE", define_symbol, .help = "define a symbol as an integer"},
    {"--compat=VERSION", set_compatibility, .help = "llvm14: .altmacro leaves bare parameter names"},
    {"--long-branches", lengthen_branches, .help = "let branches beyond 16 bits go by islands of s_branch"},
    {"--insert-waits", insert_waits, .help = "write the waits and wait states that the code lacks"},
    {"-x LANGUAGE", set_language, .joined_after = 1,
     .help = "of the next inputs: assembler or assembler-with-cpp"},

    GROUP("C preprocessor, for sources named *.S", FOR_ASSEMBLE | FOR_LINT | FOR_RUN | FOR_INFO),
    {"-D NAME=VALUE", add_preprocessor_option, .joined_after = 1,
     .help = "define a macro; VALUE is 1 if left out"},
    {"-U NAME", add_preprocessor_option, .joined_after = 1, .help = "undefine one"},
    {"-include FILE", add_preprocessor_option, .help = "start with #include \"FILE\""},
    {"-imacros FILE", add_preprocessor_option, .unlisted = true},
    {"-isystem DIR", add_preprocessor_option, .joined_after = 7, .help = "search DIR for #include only"},
    {"-iquote DIR", add_preprocessor_option, .joined_after = 6, .unlisted = true},
    {"-idirafter DIR", add_preprocessor_option, .joined_after = 9, .unlisted = true},
    {"--cpp=PROGRAM", set_preprocessor, .help = "run PROGRAM, not cpp"},
    GROUP(NULL, FOR_ASSEMBLE),
    {"-E", preprocess_only, .help = "write the preprocessed text, and stop"},
    {0},
};
