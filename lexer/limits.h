/* How far a source may go. Each limit stops a runaway quickly, and lies far above what real kernels need. */
#ifndef LEXER_LIMITS_H
#define LEXER_LIMITS_H

enum {
    MAX_FILE_MIB = 1024,
    /* Macro calls, repetitions and included files, inside one another. */
    MAX_INPUT_DEPTH = 1000,
    /* All the text that they produce for one source. Each also counts for its bookkeeping. */
    MAX_EXPANDED_MIB = 512,
    EXPANSION_OVERHEAD = 64,
    ROUND_OVERHEAD = 32,
    INCLUDE_OVERHEAD = 1024,
    MAX_CONDITIONAL_DEPTH = 100000,
    MAX_PARAMETERS = 1000,
    MAX_PARENTHESES = 10000,
    /* Operators and brackets that wait for their operands. */
    MAX_GRAMMAR_DEPTH = 8 * MAX_PARENTHESES,
};

#endif
