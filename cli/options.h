/* What the command line asks for. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/report.h"
#include "lib/pipeline.h"

struct settings {
    struct job *job; /* the warning options go straight into its `diags` */
    struct request request;
    VEC(const char *) input_paths, include_directories;
    const char *output_path;
    bool acts_as_filter; /* llvm-mc's spellings bring its defaults: standard input and output */
    bool discard_output, show_encoding, wave64;
    enum colour colour;
    void (*describe)(struct buffer *out); /* text to print instead of working, as for --help */
};

void settings_init(struct settings *settings, struct job *job);

/* `arguments` ends with NULL, and must live as long as the job. Reports the first mistake. */
bool read_assemble_options(struct settings *settings, char *const *arguments);

#endif
