/* The preprocessor sees the GPU's macros and none of the host's, and no system directory. Its line markers
 * stay in the text, where they place messages and tell which files it read. */
#include "cli/preprocess.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/line_markers.h"
#include "cli/input.h"
#include "cli/process.h"
#include "lib/target.h"

struct preprocessing {
    struct settings *settings;
    struct arena *arena;
    const struct file_contents *source;
    struct target target;
    VEC(const char *) arguments;
    struct process process;
    struct names headers;
    bool has_requests; /* some file has a comment such as `gfxas: allow(...)` */
};

bool is_preprocessed(const struct settings *settings, const struct input_path *input)
{
    const char *extension = strrchr(input->path, '.');
    if (!(settings->command->bit & (FOR_ASSEMBLE | FOR_LINT | FOR_INFO)) ||
        input->language == LANGUAGE_ASSEMBLER)
        return false;
    return input->language == LANGUAGE_WITH_CPP || settings->preprocessor.only ||
           (extension && strcmp(extension, ".S") == 0);
}

void note_unused_preprocessor_options(struct settings *settings)
{
    struct arena *arena = &settings->job->arena;
    bool used =
        !settings->inputs.count && is_preprocessed(settings, &(struct input_path){"-", settings->language});
    VEC_EACH (input, &settings->inputs)
        used |= is_preprocessed(settings, input);
    VEC_EACH (option, &settings->preprocessor.options) {
        if (!used)
            *VEC_PUSH(arena, &settings->option_warnings) = (struct option_warning){
                WARNING_UNUSED_COMMAND_LINE_ARGUMENT,
                arena_format(arena,
                             "'%s %s' has no effect, since no input is named *.S or follows -x "
                             "assembler-with-cpp; the assembler itself takes --defsym NAME=VALUE and -I DIR",
                             option->name, option->value)};
    }
}

static void add_argument(struct preprocessing *run, const char *argument)
{
    *VEC_PUSH(run->arena, &run->arguments) = argument;
}

/* So that no path is taken for an option, a response file or a place in the system root. */
static void add_path(struct preprocessing *run, const char *path)
{
    add_argument(run, strchr("-@=$", path[0]) ? arena_format(run->arena, "./%s", path) : path);
}

static void define_setting(struct preprocessing *run, const char *name, enum setting setting)
{
    if (setting == SETTING_ON || setting == SETTING_OFF)
        add_argument(run,
                     arena_format(run->arena, "-D__amdgcn_feature_%s__=%d", name, setting == SETTING_ON));
}

static void define_processor(struct preprocessing *run)
{
    const struct target *target = &run->target;
    char *name = arena_format(run->arena, "%s", target->processor->name);
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    struct buffer id = {.arena = run->arena};
    target_print_id(target, &id);
    add_argument(run, arena_format(run->arena, "-D__%s__", name));
    add_argument(run, arena_format(run->arena, "-D__GFX%d__", target->processor->major));
    add_argument(run, arena_format(run->arena, "-D__amdgcn_processor__=\"%s\"", name));
    add_argument(run, arena_format(run->arena, "-D__amdgcn_target_id__=\"%s\"",
                                   strstr(buffer_string(&id), target->processor->name)));
    add_argument(run, arena_format(run->arena, "-D__AMDGCN_CUMODE__=%d",
                                   target->cumode || !target_has(target, FEATURE_WAVE32)));
    define_setting(run, "sramecc", target->sramecc);
    define_setting(run, "xnack", target->xnack);
}

static void add_options(struct preprocessing *run)
{
    static const char *const fixed[] = {
        "-E",
        "-x",
        "assembler-with-cpp",
        "-undef",
        "-nostdinc",
        "-Wno-trigraphs",
        "-D__AMD__",
        "-D__AMDGPU__",
        "-D__AMDGCN__",
        "-D__ELF__",
        "-D__HAS_FMAF__",
        "-D__HAS_FP64__",
        "-D__HAS_LDEXPF__",
    };
    const struct settings *settings = run->settings;
    const struct diags *diags = &settings->job->diags;
    add_argument(run, settings->preprocessor.program ? settings->preprocessor.program : "cpp");
    for (size_t index = 0; index < COUNT_OF(fixed); index++)
        add_argument(run, fixed[index]);
    if (run->target.processor)
        define_processor(run);
    if (diags->silence_warnings || diags->warnings_are_errors)
        add_argument(run, diags->silence_warnings ? "-w" : "-Werror");
    if (settings->colour != COLOUR_AUTO)
        add_argument(run,
                     settings->colour == COLOUR_ALWAYS ? "-fdiagnostics-color" : "-fno-diagnostics-color");
    VEC_EACH (directory, &settings->include_directories) {
        add_argument(run, "-I");
        add_path(run, *directory);
    }
    VEC_EACH (option, &settings->preprocessor.options) {
        add_argument(run, option->name);
        add_path(run, option->value);
    }
}

/* A pipe cannot be read twice, so its text is handed over. */
static void add_source(struct preprocessing *run, const char *path)
{
    struct stat status;
    if (!is_standard_stream(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        add_path(run, path);
    } else {
        add_argument(run, "-");
        run->process.input = run->source;
    }
}

static bool run_preprocessor(struct preprocessing *run)
{
    struct diags *diags = &run->settings->job->diags;
    const char *program = run->arguments.at[0], *path = run->source->path;
    add_argument(run, NULL);
    run->process.arguments = run->arguments.at;
    const int error = run_process(run->arena, &run->process);
    run->arguments.count--;
    if (error == EFBIG)
        return diag_error(diags, NO_LOCATION, "%s is larger than the limit of 1 GiB once preprocessed", path);
    if (error)
        return diag_error(
            diags, NO_LOCATION,
            "cannot run the C preprocessor '%s' for %s: %s; install it, or name another with --cpp", program,
            path, strerror(error));
    return (WIFEXITED(run->process.status) && WEXITSTATUS(run->process.status) == 0) ||
           diag_error(diags, NO_LOCATION, "the C preprocessor '%s' failed on %s", program, path);
}

/* As for the lexer, zeros at the very end are harmless. */
static bool is_text(const struct file_contents *file)
{
    for (size_t at = strlen(file->data); at < file->size; at++) {
        if (!strchr("\r\n", file->data[at]))
            return false;
    }
    return true;
}

/* `.amdgcn_target` is read too late to define the processor's macros, and `#ifdef` would miss them in
 * silence. */
static bool inspect(struct preprocessing *run, const struct file_contents *file)
{
    static const char *const stems[] = {"__gfx", "__GFX", "__amdgcn_", "__AMDGCN_CUMODE__"};
    struct diags *diags = &run->settings->job->diags;
    if (!is_text(file))
        return diag_error(diags, NO_LOCATION,
                          "%s has a zero byte, so it is UTF-16 or not text; save it as UTF-8", file->path);
    run->has_requests |= strstr(file->data, "gfxas:") != NULL;
    for (size_t index = 0; index < COUNT_OF(stems) && !run->target.processor; index++) {
        if (strstr(file->data, stems[index]))
            return diag_error(
                diags, NO_LOCATION,
                "%s uses the processor's macros, which .amdgcn_target cannot define; give -mcpu", file->path);
    }
    return true;
}

/* A marker that the source itself holds may name a file that does not exist. */
static bool inspect_header(struct preprocessing *run, const char *path)
{
    const uint32_t known = run->headers.count;
    struct stat status;
    struct file_contents header;
    if (names_intern_string(&run->headers, path)->number < known || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || read_file(run->arena, path, &header) != 0)
        return true;
    add_dependency(&run->settings->dependencies, run->arena, path);
    return inspect(run, &header);
}

static bool inspect_headers(struct preprocessing *run)
{
    const struct file_contents *text = &run->process.output;
    for (const char *line = text->data; (line = strstr(line, "\n#"));) {
        struct line_marker marker;
        if (read_line_marker(run->arena, ++line, text->data + text->size, &marker) &&
            marker.step == MARKER_ENTERS && !inspect_header(run, marker.path))
            return false;
    }
    return true;
}

/* Kept comments get in the way of `##`, and of a directive after one, so they are kept only where needed. */
static bool run_again_with_comments(struct preprocessing *run)
{
    add_argument(run, "-C");
    add_argument(run, "-w");
    return run_preprocessor(run);
}

bool preprocess(struct settings *settings, const char *path, struct file_contents *file)
{
    struct arena *arena = &settings->job->arena;
    struct preprocessing run = {settings, arena, file, .headers.arena = arena};
    /* The pipeline takes an object, and says what is wrong with other such files, or with the target. */
    struct diags unheard = {.arena = arena};
    if (!settings->preprocessor.only && !is_text(file))
        return true;
    if (!target_from_request(&run.target, &settings->request.target, &unheard))
        return !settings->preprocessor.only ||
               target_from_request(&run.target, &settings->request.target, &settings->job->diags);

    add_options(&run);
    add_source(&run, path);
    if (!inspect(&run, file) || !run_preprocessor(&run) || !inspect_headers(&run) ||
        (run.has_requests && !run_again_with_comments(&run)))
        return false;
    run.process.output.path = file->path;
    *file = run.process.output;
    return true;
}
