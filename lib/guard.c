/* Where a failed allocation lands. */
#include "lib/pipeline.h"

enum outcome run_guarded(struct job *job, enum outcome (*work)(void *context), void *context)
{
    jmp_buf *const outer = job->arena.on_exhaustion;
    jmp_buf here;
    if (setjmp(here)) {
        job->arena.on_exhaustion = outer;
        return OUTCOME_OUT_OF_MEMORY;
    }
    job->arena.on_exhaustion = &here;
    enum outcome outcome = work(context);
    job->arena.on_exhaustion = outer;
    return outcome;
}
