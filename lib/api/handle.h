/* What is behind the handle of gfxas.h. */
#ifndef LIB_API_HANDLE_H
#define LIB_API_HANDLE_H

#include <fenv.h>
#include <locale.h>

#include "lib/pipeline.h"

/* All else is compiled as hidden. */
#pragma GCC visibility push(default)
#include "include/gfxas.h"
#pragma GCC visibility pop

/* What of the calling thread's state would change how numbers are read, rounded and printed. */
struct thread_modes {
    locale_t locale;
    fenv_t arithmetic;
};

/* The first call that failed since the last job began. */
struct failure {
    gfxas_status status;
    const char *reason; /* unless memory ran out */
};

struct gfxas {
    /* Until the handle is freed. A setting that is replaced gives its memory back. */
    struct arena settings;
    struct request request; /* without inputs */
    struct launch launch;   /* its arguments and prints are inputs */
    struct names symbols;   /* numbered as in `request.definitions` */
    VEC(const char *) silenced_rules;
    bool warnings_are_errors, permissive, shows_untidy, skips_sanitizer;
    uint32_t error_limit;
    gfxas_include_callback *include;
    void *include_context;
    locale_t plain_locale;

    /* Until the end of the next job. */
    struct arena input_memory;
    VEC(struct file_contents) inputs;
    struct failure failure;

    /* While a job runs. */
    struct thread_modes host_modes;
    struct file_contents *wanted_include; /* only during the callback */

    /* Until the start of the next job. */
    struct job job;
    struct buffer output;
    VEC(gfxas_diagnostic) diagnostics;
    struct launch_argument *final_arguments;
    size_t final_argument_count;
};

/* Whether the handle may be changed, or start a job. */
static inline gfxas_status handle_readiness(const gfxas *handle)
{
    return !handle ? GFXAS_OUT_OF_MEMORY : handle->wanted_include ? GFXAS_BAD_USAGE : GFXAS_OK;
}

/* Records the first failure, and returns `status`. */
gfxas_status handle_fail(gfxas *handle, gfxas_status status, const char *reason);
gfxas_status handle_set_string(gfxas *handle, const char **setting, const char *text);

#endif
