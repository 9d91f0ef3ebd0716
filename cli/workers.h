/* One command for each of many inputs, each in a process of its own, several at a time. What they print is
 * held back, and comes out whole and in the order of the inputs. */
#ifndef CLI_WORKERS_H
#define CLI_WORKERS_H

#include "cli/options/options.h"

/* Runs in a worker, and sees settings with one input. */
typedef enum outcome worker_job(struct settings *settings, struct buffer *handover);
/* Gets, in the order of the inputs, what each job that ran to its end has added to its `handover`. */
typedef void worker_receiver(void *context, const struct input_path *input, enum outcome outcome,
                             const struct buffer *handover);

/* Returns the worst outcome. */
enum outcome run_for_each_input(struct settings *settings, worker_job *work, worker_receiver *receive,
                                void *context);

static inline void narrow_to_input(struct settings *settings, const struct input_path *input)
{
    settings->inputs.at += input - settings->inputs.at;
    settings->inputs.count = 1;
}

#endif
