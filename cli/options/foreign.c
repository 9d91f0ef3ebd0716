/* What build scripts pass to clang, llvm-mc and ld.lld, and gfxas has no use for. An option is ignored if the
 * code object is the same without it, draws a warning if it loads and runs the same, and else is refused. */
#include "cli/options/tables.h"

OPTION_HANDLER(read_comma_list)
{
    struct arena *arena = &settings->job->arena;
    VEC(char *) pieces = {0};
    char *rest;
    char *piece = strtok_r(arena_string(arena, value, strlen(value)), ",", &rest);
    for (; piece; piece = strtok_r(NULL, ",", &rest))
        *VEC_PUSH(arena, &pieces) = piece;
    *VEC_PUSH(arena, &pieces) = NULL;
    return read_arguments(settings, pieces.at);
}

OPTION_HANDLER(ignore)
{
    return true;
}

/* The warning waits, since a later option may silence it. */
OPTION_HANDLER(note_unused)
{
    *VEC_PUSH(&settings->job->arena, &settings->option_warnings) = (struct option_warning){
        WARNING_UNUSED_COMMAND_LINE_ARGUMENT,
        arena_format(&settings->job->arena, "'%s' has no effect; %s", option->usage, option->advice)};
    return true;
}

OPTION_HANDLER(silence_unused)
{
    *VEC_PUSH(&settings->job->arena, &settings->job->diags.silenced_rules) =
        WARNING_UNUSED_COMMAND_LINE_ARGUMENT;
    return true;
}

void report_option_warnings(struct settings *settings)
{
    VEC_EACH (warning, &settings->option_warnings)
        diag_warning(&settings->job->diags, warning->rule, NO_LOCATION, "%s", warning->message);
}

// clang-format off
#define IGNORED(...)           {.apply = ignore, .unlisted = true, .usage = __VA_ARGS__}
#define UNUSED(spelling, ...)  {spelling, note_unused, .unlisted = true, .advice = __VA_ARGS__}
#define REFUSED(spelling, ...) {spelling, NULL, .unlisted = true, .advice = __VA_ARGS__}
// clang-format on

static const char plain_dwarf[] = "the line table is plain 32-bit DWARF, in the output itself";
static const char keeps_all[] = "gfxas keeps every section and symbol";
static const char newer_code_object[] = "remove it: gfxas writes code object v4 to v6, from .amdhsa_kernel";
static const char only_with_output[] = "write -MD, or for the rule alone -MF - -filetype=null";
static const char other_linker[] = "assemble with -c, and link with ld.lld";

const struct option foreign_options[] = {
    GROUP("For build scripts written for clang, llvm-mc or ld.lld", FOR_ASSEMBLE | FOR_LINT),
    {"-Wa,OPTIONS", read_comma_list, .joined_after = 3, .help = "options joined by commas: -Wa,-defsym,N=1"},
    {"-Wl,OPTIONS", read_comma_list, .joined_after = 3},
    {"-mllvm", .passes_on = true, .help = "the next argument is read as it stands"},
    {"-Xassembler", .passes_on = true},
    {"-Xclangas", .passes_on = true},
    {"-Xlinker", .passes_on = true},
    {"-Xclang", .passes_on = true, .unlisted = true},
    {"-fPIC", ignore, .help = "accepted, with no effect, like many others"},
    {"-O[LEVEL]", ignore, .joined_after = 1},
    {"-shared", ignore, .help = NULL},
    {"-Qunused-arguments", silence_unused, .unlisted = true},

    IGNORED("-fpic"),
    IGNORED("-fPIE"),
    IGNORED("-fpie"),
    IGNORED("-fno-pic"),
    IGNORED("-pipe"),
    IGNORED("-v"),
    IGNORED("-integrated-as"),
    IGNORED("-fintegrated-as"),
    IGNORED("-no-canonical-prefixes"),
    IGNORED("-pedantic"),
    IGNORED("-nogpulib"),
    IGNORED("-nogpuinc"),
    IGNORED("-nostdlib"),
    IGNORED("-nostdinc"),
    IGNORED("-nodefaultlibs"),
    IGNORED("-nostartfiles"),
    IGNORED("--rocm-path=DIR"),
    IGNORED("--rocm-device-lib-path=DIR"),
    IGNORED("--hip-path=DIR"),
    IGNORED("--sysroot=DIR"),
    IGNORED("-fuse-ld=NAME"),
    IGNORED("--ld-path=FILE"),
    IGNORED("-std=NAME"),
    IGNORED("-fvisibility=KIND"),
    IGNORED("-ffunction-sections"),
    IGNORED("-fdata-sections"),
    IGNORED("-gcolumn-info"),
    IGNORED("-gno-column-info"),
    IGNORED("-gdwarf32"),
    IGNORED("-assemble"),
    IGNORED("--noexecstack"),
    IGNORED("--no-exec-stack"),
    IGNORED("-main-file-name=NAME"),
    IGNORED("--no-undefined"),
    IGNORED("-L DIR", .joined_after = 1),

    UNUSED("-save-temps[=WHERE]", "there are no temporary files, but -S shows the expanded source"),
    UNUSED("-amdgpu-OPTION", "it is for LLVM's code generator", .joined_after = 7),
    UNUSED("-gdwarf64", plain_dwarf),
    UNUSED("-gsplit-dwarf[=MODE]", plain_dwarf),
    UNUSED("-z KEYWORD", "gfxas always links as -shared --no-undefined"),
    UNUSED("--gc-sections", keeps_all),
    UNUSED("--strip-all", keeps_all),
    UNUSED("-s", keeps_all),

    REFUSED("-Wp,OPTIONS", "write -D, -U, -I or -MF itself", .joined_after = 3),
    REFUSED("-M", only_with_output),
    REFUSED("-MM", only_with_output),
    REFUSED("-fsyntax-only", "write -filetype=null"),
    REFUSED("-march=NAME", "name the processor with -mcpu"),
    REFUSED("-mwavefrontsize32",
            "that is the default where there is a choice, or write -mno-wavefrontsize64"),
    REFUSED("-mcode-object-v3", newer_code_object),
    REFUSED("-mno-code-object-v3", newer_code_object),
    REFUSED("-no-integrated-as", "remove it: gfxas runs no other assembler"),
    REFUSED("-fno-integrated-as", "remove it: gfxas runs no other assembler"),
    REFUSED("-emit-llvm", "gfxas takes only assembly, so keep clang for this step"),
    REFUSED("-show-inst", "write -show-encoding for the bytes of each instruction"),
    REFUSED("-output-asm-variant=N", "remove it: there is one syntax"),
    REFUSED("-r", other_linker),
    REFUSED("-Bsymbolic", "mark the symbols .protected, or link with ld.lld"),
    REFUSED("-T SCRIPT", other_linker),
    REFUSED("--version-script=FILE", other_linker),
    GROUP(NULL, FOR_LSP),
    IGNORED("--stdio"),
    {0},
};
