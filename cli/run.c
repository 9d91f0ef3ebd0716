#include "cli/run.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/little_endian.h"
#include "cli/input.h"
#include "cli/kernel_arguments.h"
#include "cli/output.h"

enum { QUIET_MILLISECONDS = 1000, PROGRESS_MILLISECONDS = 250 };

struct console {
    struct job *job;
    int64_t next_progress; /* when it is due */
    bool shows_progress;
};

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void show_progress(void *context, struct progress progress)
{
    struct console *console = context;
    const int64_t now = milliseconds();
    if (now < console->next_progress)
        return;
    fprintf(stderr, "\rwork-group %" PRIu64 " of %" PRIu64 ", %" PRIu64 " instructions",
            progress.groups_done + 1, progress.groups, progress.instructions);
    console->next_progress = now + PROGRESS_MILLISECONDS;
    console->shows_progress = true;
}

static bool flush(void *context, struct buffer *text)
{
    struct console *console = context;
    if (console->shows_progress)
        fputs("\r\033[K", stderr);
    console->shows_progress = false;
    const bool is_written = !text->size || write_output(console->job, "-", text);
    text->size = 0;
    return is_written;
}

static bool writes_file(const struct kernel_argument *argument)
{
    return argument->out && !is_standard_stream(argument->out);
}

/* A buffer may go back to its own file, and to no other that is read or written. */
static bool check_destinations(const struct settings *settings, const struct kernel_argument *arguments,
                               uint32_t count)
{
    struct job *job = settings->job;
    for (const struct kernel_argument *argument = arguments; argument < arguments + count; argument++) {
        if (!writes_file(argument))
            continue;
        const bool is_own = argument->in && would_overwrite(argument->out, argument->in);
        bool is_input = false;
        VEC_EACH (file, &settings->dependencies.files)
            is_input |= would_overwrite(argument->out, *file);
        VEC_EACH (file, &settings->dependencies.unlisted)
            is_input |= would_overwrite(argument->out, *file);
        for (const struct kernel_argument *other = arguments; other < arguments + count; other++) {
            is_input |= !is_own && other->in && would_overwrite(argument->out, other->in);
            if (other < argument && writes_file(other) &&
                outputs_collide(&job->arena, other->out, argument->out))
                return diag_error(&job->diags, NO_LOCATION, "arguments %td and %td would both go to %s",
                                  other - arguments, argument - arguments, argument->out);
        }
        if (is_input)
            return diag_error(&job->diags, NO_LOCATION,
                              "argument %td would replace the input %s; name another file",
                              argument - arguments, argument->out);
    }
    return true;
}

static void print_array(const struct array *array, uint32_t index, struct buffer *out)
{
    buffer_printf(out, "argument %u:", index);
    for (size_t at = 0; at < array->size; at += array->type->size) {
        buffer_add_char(out, ' ');
        number_print(array->type, load_little_endian(array->bytes + at, array->type->size), out);
    }
    buffer_add_char(out, '\n');
}

static bool write_buffers(struct job *job, const struct kernel_argument *arguments, uint32_t count)
{
    struct output *outputs = ARENA_ARRAY(&job->arena, struct output, count + 1);
    struct buffer printed = {.arena = &job->arena};
    size_t output_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct array *array = &arguments[i].array;
        if (writes_file(&arguments[i])) {
            struct buffer *contents = ARENA_NEW(&job->arena, struct buffer);
            contents->arena = &job->arena;
            if (names_npy(arguments[i].out))
                npy_write(array, contents);
            else
                *contents = (struct buffer){.data = (char *)array->bytes, .size = array->size};
            outputs[output_count++] = (struct output){arguments[i].out, contents, NULL};
        } else if (arguments[i].out) {
            print_array(array, i, &printed);
        }
    }
    if (printed.size)
        outputs[output_count++] = (struct output){"-", &printed, NULL};
    return write_outputs(job, outputs, output_count);
}

/* The operands after the first. NULL after an error. */
static struct kernel_argument *take_arguments(struct settings *settings)
{
    struct job *job = settings->job;
    const uint32_t count = settings->inputs.count - 1;
    if (count > MAX_LAUNCH_ARGUMENTS) {
        diag_error(&job->diags, NO_LOCATION, "a launch has at most %d arguments", MAX_LAUNCH_ARGUMENTS);
        return NULL;
    }
    struct kernel_argument *arguments = ARENA_ARRAY(&job->arena, struct kernel_argument, count + 1);
    for (struct kernel_argument *argument = arguments; argument < arguments + count; argument++) {
        if (!read_kernel_argument(job, settings->inputs.at[1 + argument - arguments].path, argument))
            return NULL;
        *VEC_PUSH(&job->arena, &settings->launch.arguments) =
            (struct launch_argument){argument->array.bytes, argument->array.size, argument->is_buffer};
    }
    settings->inputs.count = 1;
    return arguments;
}

enum outcome run_file(struct settings *settings)
{
    struct job *job = settings->job;
    struct launch *launch = &settings->launch;
    if (!settings->inputs.count) {
        diag_error(&job->diags, NO_LOCATION, "no input file; try '%s', or --help",
                   settings->command->example);
        return OUTCOME_BAD_REQUEST;
    }
    const struct kernel_argument *arguments = take_arguments(settings);
    if (!arguments || !load_inputs(settings) ||
        !check_destinations(settings, arguments, launch->arguments.count))
        return OUTCOME_BAD_INPUT;

    struct console console = {job, milliseconds() + QUIET_MILLISECONDS, false};
    struct result result;
    launch->context = &console;
    launch->flush = flush;
    launch->show_progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    settings->request.launch = launch;
    const enum outcome outcome = pipeline_run(job, &settings->request, &result);
    launch->context = NULL;
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        return outcome;
    if (!flush(&console, &result.output))
        return OUTCOME_BAD_INPUT;
    write_all(STDERR_FILENO, &result.printed);
    if (outcome != OUTCOME_SUCCESS)
        return outcome;
    /* Only now are the included files known. */
    return check_destinations(settings, arguments, launch->arguments.count) &&
                   write_buffers(job, arguments, launch->arguments.count)
               ? outcome
               : OUTCOME_BAD_INPUT;
}
