/* The options, by topic. Each table is in a file of its name, with what its options do to the settings. */
#ifndef CLI_OPTIONS_TABLES_H
#define CLI_OPTIONS_TABLES_H

#include "cli/options/options.h"
#include "cli/options/reader.h"

/* Each starts with a GROUP, and ends with a zeroed row. */
extern const struct option output_options[], target_options[], source_options[], link_options[],
    diagnostic_options[], foreign_options[], run_options[];

/* The rows up to the next group are for these commands. Without a title they go on under the last heading. */
#define GROUP(title, commands)                                                                               \
    {                                                                                                        \
        .variant = (commands), .help = (title)                                                               \
    }

/* All options share one signature, and few need all of it. */
#define OPTION_HANDLER(name)                                                                                 \
    static bool name(__attribute__((unused)) struct settings *settings,                                      \
                     __attribute__((unused)) const struct option *option,                                    \
                     __attribute__((unused)) const char *value)

/* Reports that the option takes `expected`, and returns false. */
bool bad_value(struct settings *settings, const struct option *option, const char *value,
               const char *expected);

/* As llvm-mc reads one: decimal, or after 0x, 0b, 0o or 0. */
bool parse_integer(const char *text, int64_t *value);

/* For an option that holds others. `arguments` ends with NULL. */
bool read_arguments(struct settings *settings, char *const *arguments);

/* Adds to what -mattr has given. */
void append_features(struct settings *settings, const char *more);

/* Once all options are read. */
void report_option_warnings(struct settings *settings);

#endif
