/* What the command line asks for. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "cli/dependencies.h"
#include "cli/options/reader.h"
#include "cli/report.h"
#include "lib/pipeline.h"

/* Each group in the tables of options names the commands that have it. */
enum command_bit {
    FOR_ASSEMBLE = 1,
    FOR_DIS = 2,
    FOR_INFO = 4,
    FOR_LINT = 8,
    FOR_LSP = 1 << 8,
    FOR_REPLACE = 32,
    FOR_RUN = 64,
    FOR_ALL = ~FOR_LSP /* that take files */
};

struct command {
    const char *name; /* its first argument; NULL for the default command */
    enum command_bit bit;
    enum output_kind output; /* unless an option says otherwise */
    enum outcome (*run)(struct settings *settings);
    int failure_status;
    const char *operands, *purpose, *example, *statuses; /* for --help */
    const char *details;                                 /* more lines for it, or NULL */
};

/* The default command is the last. */
extern const struct command commands[];

/* The default command, if the argument is NULL or names no other. */
const struct command *find_command(const char *first_argument);

struct option_warning {
    const char *rule, *message;
};

enum language { LANGUAGE_BY_NAME, LANGUAGE_ASSEMBLER, LANGUAGE_WITH_CPP };

struct input_path {
    const char *path;
    enum language language; /* of the last -x before it */
};

struct preprocessor_option {
    const char *name, *value;
};

struct preprocessor_settings {
    const char *program; /* NULL for the default */
    VEC(struct preprocessor_option) options;
    bool only; /* -E */
};

struct settings {
    const struct command *command;
    struct job *job;     /* the warning options go straight into its `diags` */
    option_list options; /* those that the command has */
    struct request request;
    struct launch launch;
    VEC(struct input_path) inputs;
    path_list include_directories;
    enum language language;
    struct preprocessor_settings preprocessor;
    VEC(const char *) prefix_maps; /* each OLD=NEW */
    VEC(struct option_warning) option_warnings;
    const char *output_path;
    struct buffer *held_output; /* if set, it takes the output, and no file is written */
    struct dependencies dependencies;
    const char *explained_rule;
    bool acts_as_filter; /* llvm-mc's spellings bring its defaults: standard input and output */
    bool discard_output, show_encoding, disassembles, wave64;
    VEC(const char *) offload_processors; /* the last is also the request's */
    bool bundles, compresses_bundle;
    uint32_t workers;               /* -j */
    bool acts_as_clang;             /* by the name that it was started under */
    struct lint_counts lint_counts; /* once the command has run */
    enum colour colour;
    /* Text to print instead of working, as for --help. */
    void (*describe)(const struct settings *settings, struct buffer *out);
};

void settings_init(struct settings *settings, struct job *job, const struct command *command);

void add_input_path(struct settings *settings, const char *path);

/* `arguments` ends with NULL, and must live as long as the job. Reports the first mistake. */
bool read_command_options(struct settings *settings, char *const *arguments);

#endif
