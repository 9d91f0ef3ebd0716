/* A job's diagnostics as a SARIF 2.1.0 log, for editors and code review. */
#ifndef LIB_SARIF_H
#define LIB_SARIF_H

#include "lib/pipeline.h"

/* `completed` says that every input was read. */
void write_sarif(struct job *job, const struct request *request, bool completed, struct buffer *out);

#endif
