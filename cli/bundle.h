/* The same inputs built for each processor, and put into one offload bundle. */
#ifndef CLI_BUNDLE_H
#define CLI_BUNDLE_H

#include "cli/options/options.h"

/* Stops at the first processor that fails. */
enum outcome build_bundle(struct settings *settings, struct result *result);

#endif
