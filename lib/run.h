/* `gfxas run`, from the inputs to the simulator. */
#ifndef LIB_RUN_H
#define LIB_RUN_H

#include "lib/pipeline.h"

/* A fault is OUTCOME_FINDINGS. The output is what the launch prints, as far as it has not been flushed. */
enum outcome run_request(struct job *job, const struct request *request, struct result *result);

#endif
