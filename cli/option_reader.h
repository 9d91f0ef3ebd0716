/* Reads a command line by a table of options, and prints the same table as help. It knows no option itself.
 *
 * llvm-mc and clang spell options differently, so any option takes one dash or two, and a value follows `=`
 * or is the next argument. */
#ifndef CLI_OPTION_READER_H
#define CLI_OPTION_READER_H

#include "base/buffer.h"
#include "base/diag.h"

struct settings;

struct option {
    /* As help shows it: "-c" takes no value, "-o FILE" and "-mcpu=NAME" take one. NULL in a heading. */
    const char *usage;
    /* Reports a bad value and returns false. */
    bool (*apply)(struct settings *settings, const struct option *option, const char *value);
    int variant; /* for a function that serves several options; in a heading, the commands that have the group
                  */
    const char *help; /* NULL for another spelling of the row before */
    /* For an option whose value may follow with nothing between, the length of its name: 1 in "-Idir". */
    uint8_t joined_after;
};

struct option_reader {
    const struct option *options;
    size_t count;
    void (*add_operand)(struct settings *settings, const char *argument);
    struct settings *settings;
    struct diags *diags;
};

/* `arguments` ends with NULL. Stops at the first mistake, and reports it. */
bool read_options(const struct option_reader *reader, char *const *arguments);

void describe_options(const struct option *options, size_t count, struct buffer *out);

#endif
