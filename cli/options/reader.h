/* Reads a command line by a table of options, and prints the same table as help. It knows no option itself.
 *
 * llvm-mc and clang spell options differently, so any option takes one dash or two, and a value follows `=`
 * or is the next argument. */
#ifndef CLI_OPTIONS_READER_H
#define CLI_OPTIONS_READER_H

#include "base/buffer.h"
#include "base/diag.h"

struct settings;

struct option {
    /* As help shows it: "-c" takes no value, "-o FILE" and "-mcpu=NAME" take one, and "-Werror[=RULE]" may
     * have one in the same argument. NULL in a heading. */
    const char *usage;
    /* Reports a bad value and returns false. `value` is "" if there is none. NULL refuses the option. */
    bool (*apply)(struct settings *settings, const struct option *option, const char *value);
    /* For a function that serves several options; in a heading, the commands that have the group. */
    int variant;
    const char *help;   /* NULL to share the line of the row before */
    const char *advice; /* what to do instead */
    /* For an option whose value may follow with nothing between, the length of its name: 1 in "-Idir". */
    uint8_t joined_after;
    bool unlisted;  /* left out of help */
    bool passes_on; /* like -Xlinker, it only says whom the next argument is for, and is skipped */
};

typedef VEC(const struct option *) option_list;

struct option_reader {
    const option_list *options;
    void (*add_operand)(struct settings *settings, const char *argument);
    struct settings *settings;
    struct diags *diags;
};

/* `arguments` ends with NULL. Stops at the first mistake, and reports it. */
bool read_options(const struct option_reader *reader, char *const *arguments);

void describe_options(const option_list *options, struct buffer *out);

#endif
