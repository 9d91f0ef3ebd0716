/* The directives that describe a program to a debugger. */
#include "parser/directive.h"

// clang-format off
const struct directive debug_directives[] = {
    {".file",  ignore_directive, .syntax = SYNTAX_IGNORED},
    {".line",  ignore_directive, .syntax = SYNTAX_IGNORED},
    {".loc",   ignore_directive, .syntax = SYNTAX_IGNORED},
    {".cfi_*", ignore_directive, .syntax = SYNTAX_IGNORED},
    {0},
};
// clang-format on
