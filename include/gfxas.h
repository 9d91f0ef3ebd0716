/* libgfxas: assemble, link, lint, disassemble and run AMD GPU code, from memory to memory.
 *
 *     gfxas *as = gfxas_new();
 *     gfxas_set_processor(as, "gfx1100");
 *     gfxas_add_input(as, "kernel.s", source, strlen(source));
 *     if (gfxas_link(as) == GFXAS_OK)
 *         load(gfxas_output(as), gfxas_output_size(as));
 *     for (size_t i = 0; i < gfxas_diagnostic_count(as); i++)
 *         fputs(gfxas_diagnostic_at(as, i)->text, stderr);
 *     gfxas_free(as);
 *
 * Memory    Every string and buffer that you pass is copied before the call returns. All that a job gives
 *           back belongs to the handle, and lasts until its next job or gfxas_free.
 * Failure   A setter or gfxas_add_input that fails changes nothing, and makes the next job fail with the same
 *           status, so it is enough to check the job. A NULL handle counts as one that ran out of memory.
 * Threads   Handles share nothing. Each may be used by one thread at a time.
 * Growth    Later versions may add functions, options, statuses, and fields at the end of gfxas_diagnostic.
 *           The wording of messages may change; the names of rules do not.
 *
 * The library opens no path, prints nothing and never exits. Build with `pkg-config --cflags --libs gfxas`.
 */
#ifndef GFXAS_H
#define GFXAS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "MAJOR.MINOR.PATCH". */
const char *gfxas_version(void);

/* Take a status that you do not know for a failure. */
typedef int gfxas_status;
enum {
    GFXAS_OK = 0,           /* there may be warnings */
    GFXAS_FINDINGS = 1,     /* only from gfxas_lint and gfxas_run */
    GFXAS_BAD_INPUT = 2,    /* the diagnostics say why */
    GFXAS_BAD_USAGE = 3,    /* a wrong argument or setting; after a job, the diagnostics say which */
    GFXAS_OUT_OF_MEMORY = 4 /* there are no diagnostics; the handle stays usable */
};

/* ---- Handles ---- */

typedef struct gfxas gfxas;

/* NULL if memory is short. */
gfxas *gfxas_new(void);
void gfxas_free(gfxas *handle);

/* ---- Settings. Each holds for all later jobs, and means what its option means to gfxas(1). ---- */

/* NULL brings back the default. The next job checks the value. */
gfxas_status gfxas_set_processor(gfxas *handle, const char *processor); /* -mcpu: "gfx90a:xnack-" */
gfxas_status gfxas_set_features(gfxas *handle, const char *features);   /* -mattr: "+wavefrontsize64" */
gfxas_status gfxas_set_triple(gfxas *handle, const char *triple);       /* -triple: "amdgcn-amd-amdpal" */

/* --defsym. Setting a name again replaces its value. */
gfxas_status gfxas_set_symbol(gfxas *handle, const char *name, int64_t value);

/* -Wno-RULE, if `enabled` is 0, which also silences its errors. Every rule starts enabled. */
gfxas_status gfxas_set_warning(gfxas *handle, const char *rule, int enabled);

typedef int gfxas_option;
enum {
    /* Switches: 0 (the default) or 1. */
    GFXAS_OPTION_WARNINGS_ARE_ERRORS = 1, /* -Werror */
    GFXAS_OPTION_LINT = 2,                /* --lint */
    GFXAS_OPTION_LINE_TABLE = 3,          /* -g */
    GFXAS_OPTION_COMPAT_LLVM14 = 4,       /* --compat=llvm14 */
    GFXAS_OPTION_PERMISSIVE = 8,          /* -fpermissive */
    GFXAS_OPTION_EXTRA_WARNINGS = 9,      /* -Wextra */
    GFXAS_OPTION_INSERT_WAITS = 10,       /* --insert-waits */
    GFXAS_OPTION_NO_SANITIZE = 11,        /* --no-sanitize; gfxas_set_warning turns off one rule */
    GFXAS_OPTION_TRACE = 12,              /* --trace */
    /* Numbers. */
    GFXAS_OPTION_LDS = 13,                /* --lds */
    GFXAS_OPTION_STACK = 14,              /* --stack; 16384 by default */
    GFXAS_OPTION_MAX_INSTRUCTIONS = 15,   /* --max-instructions; 100000000 by default */
    GFXAS_OPTION_CODE_OBJECT_VERSION = 5, /* -mcode-object-version; 0 brings back the default */
    GFXAS_OPTION_ERROR_LIMIT = 6,         /* -ferror-limit; 20 by default, and 0 for none */
    GFXAS_OPTION_INDEX = 7                /* --index; -1 brings back the default */
};

/* An unknown option or a value out of range is GFXAS_BAD_USAGE. */
gfxas_status gfxas_set_option(gfxas *handle, gfxas_option option, int64_t value);

/* For gfxas_run. NULL, or three zeros, bring back the default: the only kernel, one work-group, and its
 * required size or one wave. */
gfxas_status gfxas_set_kernel(gfxas *handle, const char *name);                  /* --kernel */
gfxas_status gfxas_set_grid(gfxas *handle, uint32_t x, uint32_t y, uint32_t z);  /* --grid, in work-groups */
gfxas_status gfxas_set_block(gfxas *handle, uint32_t x, uint32_t y, uint32_t z); /* --block */

/* ---- Inputs ---- */

/* Adds source text or a binary to the next job; the contents tell which. They need no terminator, and may be
 * up to 1 GiB. `name` stands for them in diagnostics. `data` may be NULL if `size` is 0. */
gfxas_status gfxas_add_input(gfxas *handle, const char *name, const void *data, size_t size);

/* Asked for the file that `.include` or `.incbin` calls `name`, in the file `includer`. It passes the file to
 * gfxas_supply_include and returns NULL, or else returns a reason for the error message, such as "no such
 * file", which is copied.
 *
 * It runs on the job's thread, and must return: no exception or longjmp may leave it. It must not free the
 * handle. Setters, gfxas_add_input and jobs on this handle are refused meanwhile, without further effect. */
typedef const char *gfxas_include_callback(void *context, gfxas *handle, const char *name,
                                           const char *includer);

/* Without a callback, which is the default, `.include` and `.incbin` are errors. */
gfxas_status gfxas_set_include_callback(gfxas *handle, gfxas_include_callback *callback, void *context);

/* Only for the callback. As gfxas_add_input, but a failure fails the running job. `name` is also the
 * `includer` of what this file includes. */
gfxas_status gfxas_supply_include(gfxas *handle, const char *name, const void *data, size_t size);

/* For gfxas_run, and used up as inputs are. The first two each add the kernel's next argument: these bytes,
 * or a pointer to a copy of them. A buffer may be up to 1 GiB, and is zeros if `data` is NULL. */
gfxas_status gfxas_add_value(gfxas *handle, const void *data, size_t size);
gfxas_status gfxas_add_buffer(gfxas *handle, const void *data, size_t size);
gfxas_status gfxas_add_print(gfxas *handle, const char *print); /* --print: "loop:v1/f32,s4" */

/* ---- Jobs. Each uses up the inputs, whatever its status, and replaces the results. ---- */

/* One source to a relocatable object, as `gfxas -c`. */
gfxas_status gfxas_assemble(gfxas *handle);
/* Any number of sources and relocatable objects to a loadable code object, as `gfxas`. */
gfxas_status gfxas_link(gfxas *handle);
/* Any number of sources and binaries to diagnostics, as `gfxas lint`. There is no output. */
gfxas_status gfxas_lint(gfxas *handle);
/* One binary to source text, as `gfxas dis`. */
gfxas_status gfxas_disassemble(gfxas *handle);
/* Runs a kernel on this CPU, as `gfxas run`: one of a code object, or of the sources and objects once they
 * are linked. A fault is GFXAS_FINDINGS. The output is the text of the prints and the trace, after a fault
 * too. */
gfxas_status gfxas_run(gfxas *handle);

/* ---- Results of the last job ---- */

/* NULL and 0 unless it succeeded. The bytes are aligned to 8, and followed by a zero that the size does not
 * count, so text is a C string. They may be passed to gfxas_add_input. */
const void *gfxas_output(const gfxas *handle);
size_t gfxas_output_size(const gfxas *handle);

/* What gfxas_run left in an argument, counting all from 0. NULL and 0 unless it succeeded and that is a
 * buffer. The bytes are aligned to 8. */
const void *gfxas_buffer(const gfxas *handle, size_t index);
size_t gfxas_buffer_size(const gfxas *handle, size_t index);

typedef int gfxas_severity;
enum { GFXAS_NOTE = 0, GFXAS_WARNING = 1, GFXAS_ERROR = 2 };

/* Only the library makes these. No string is NULL; one that does not apply is empty. */
typedef struct gfxas_diagnostic {
    gfxas_severity severity; /* notes that explain an error or a warning follow it */
    uint32_t line, column;   /* from 1, and the column in bytes; 0 if the place is not in source text */
    uint32_t offset;         /* in machine code: bytes from the start of the function */
    const char *file;        /* in machine code: "FILE:FUNCTION" */
    const char *rule;        /* for gfxas_set_warning */
    const char *message;
    const char *text;    /* the lines that gfxas(1) prints, with the source and the macro and include chain */
    uint32_t end_column; /* after the word at `column`; 0 if that is */
} gfxas_diagnostic;

size_t gfxas_diagnostic_count(const gfxas *handle);
/* NULL past the last. */
const gfxas_diagnostic *gfxas_diagnostic_at(const gfxas *handle, size_t index);

#ifdef __cplusplus
}
#endif

#endif
