/* The whole job, from memory to memory. This header is private to the project. */
#ifndef LIB_PIPELINE_H
#define LIB_PIPELINE_H

#include "elf/object.h"
#include "parser/parse.h"
#include "passes/lint/lint.h"
#include "sim/launch.h"

enum { MAX_INPUT_SIZE = 1 << 30, ERROR_LIMIT_DEFAULT = 20, CODE_OBJECT_OLDEST = 4, CODE_OBJECT_NEWEST = 6 };

enum output_kind {
    OUTPUT_CODE_OBJECT, /* links any number of inputs; each of the next three takes one source */
    OUTPUT_RELOCATABLE,
    OUTPUT_SOURCE,
    OUTPUT_ENCODINGS,   /* made even after an error */
    OUTPUT_DISASSEMBLY, /* this and the next take one binary */
    OUTPUT_INFO,
    OUTPUT_REPLACED, /* a file with code objects, and one to put into it */
    OUTPUT_FINDINGS, /* of any number of sources and binaries; they are diagnostics, and also SARIF if asked
                      */
    OUTPUT_RUN, /* of a kernel in a code object, or in what is linked first; the output is what it prints */
};

enum text_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF, FORMAT_ANNOTATED, FORMAT_GRAPH };

/* Machine code without a file around it. */
enum bare_code { BARE_NONE, BARE_WORDS, BARE_TEXT, BARE_TEXT_WITH_ENCODINGS };

/* The target as the user spelt it. What is NULL or 0 comes from the source, or is the default. */
struct target_request {
    const char *triple, *processor, *features;
    uint8_t code_object_version;
};

/* Whether the archives from this input on are linked whole. */
struct archive_mode {
    uint32_t first_input;
    bool whole;
};

struct request {
    enum output_kind output;
    struct target_request target;
    VEC(struct file_contents) inputs;
    VEC(struct definition) definitions;
    bool llvm14_macros;
    bool long_branches;
    bool inserts_waits;
    bool line_table;       /* -g */
    uint8_t dwarf_version; /* 0 for the default */
    const char *directory; /* the current one, for the line table; may be NULL */
    bool lints;            /* each source, while it is assembled */
    struct lint_options lint;
    bool skips_kernel_checks;
    bool drops_items;       /* the caller will not look at the items of the result's programs */
    const char *dump_after; /* a pass, after which managed functions are listed in `printed` */
    struct elf_options elf;
    VEC(struct archive_mode) archive_modes;

    const struct launch *launch; /* for OUTPUT_RUN */

    /* For binary input, where `target.processor` also chooses among a file's code objects. */
    bool has_index;
    uint32_t index;
    const char *function; /* the only one to disassemble, or NULL */
    bool addresses;
    enum bare_code bare;
    enum text_format format;

    /* As in `struct parse_options`. */
    const char *(*find_file)(void *context, const char *name, const char *includer,
                             struct file_contents *found);
    void *context;
};

struct result {
    struct buffer output;
    struct buffer printed;     /* by `.print` */
    struct program **programs; /* for each input; NULL if it could not be read */
    struct lint_counts lint;
};

enum outcome {
    OUTCOME_SUCCESS,
    OUTCOME_FINDINGS,      /* of lint, or of the sanitizer */
    OUTCOME_BAD_INPUT,     /* the job's diagnostics say why */
    OUTCOME_BAD_REQUEST,   /* likewise */
    OUTCOME_OUT_OF_MEMORY, /* the job is only fit to be ended */
};

/* The result lives in the job's arena. */
enum outcome pipeline_run(struct job *job, const struct request *request, struct result *result);

/* The last line of a lint run. */
void report_lint_counts(struct diags *diags, const struct lint_counts *counts, bool all_read);

/* Calls `work`, and cuts it short if the job's arena is exhausted. Calls may nest. */
enum outcome run_guarded(struct job *job, enum outcome (*work)(void *context), void *context);

#endif
