/* Printing the diagnostics. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "base/job.h"

enum colour { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

/* To standard error. */
void print_diagnostics(struct job *job, enum colour colour);
bool is_coloured(enum colour colour);

#endif
