/* The words that a request may hold, for a front end to list and to check. */
#ifndef LIB_VOCABULARY_H
#define LIB_VOCABULARY_H

#include "lib/pipeline.h"

enum vocabulary {
    PROCESSOR_NAMES, /* for `target.processor` */
    PASS_NAMES,      /* for `dump_after` */
    WARNING_NAMES,
    RULE_NAMES,
};

/* From 0 on, and then NULL. */
const char *vocabulary_word(enum vocabulary vocabulary, unsigned index);

/* Sets the stage of functions that state none. Returns false unless `name` is kernel, ps or func. */
bool request_stage(struct request *request, const char *name);

#endif
