#include "cli/paths.h"

#include <limits.h>
#include <unistd.h>

#include "cli/input.h"
#include "cli/output.h"

static bool is_binary(enum output_kind kind)
{
    return kind == OUTPUT_CODE_OBJECT || kind == OUTPUT_RELOCATABLE || kind == OUTPUT_REPLACED;
}

static const char *with_extension(struct arena *arena, const char *path, const char *extension)
{
    const char *old = strrchr(path + directory_length(path), '.');
    return arena_format(arena, "%.*s%s", (int)(old ? (size_t)(old - path) : strlen(path)), path, extension);
}

/* As compilers do, an object is named after the first input and goes into the current directory. */
static const char *object_name(const struct settings *settings)
{
    const char *input = settings->inputs.at[0].path;
    const bool linked = settings->request.output == OUTPUT_CODE_OBJECT;
    if (linked && is_standard_stream(input))
        return "a.out";
    return with_extension(&settings->job->arena, input + directory_length(input), linked ? ".hsaco" : ".o");
}

static const char *default_output_path(const struct settings *settings)
{
    /* Tensile pipes a line to `clang -x assembler -`, and takes any output to mean that it was refused. */
    bool piped = is_standard_stream(settings->inputs.at[0].path) && settings->language == LANGUAGE_BY_NAME;
    return !is_binary(settings->request.output) || settings->acts_as_filter || piped ? "-"
                                                                                     : object_name(settings);
}

static bool choose_rule(struct settings *settings)
{
    struct job *job = settings->job;
    struct dependencies *dependencies = &settings->dependencies;
    const char *output = settings->output_path;
    const char *target = is_standard_stream(output) ? object_name(settings) : output;
    if (!dependencies->targets.count)
        *VEC_PUSH(&job->arena, &dependencies->targets) = (struct make_target){target, .needs_escapes = true};
    if (!dependencies->path)
        dependencies->path = with_extension(&job->arena, target, ".d");
    if (settings->discard_output || !outputs_collide(&job->arena, dependencies->path, output))
        return true;
    return diag_error(&job->diags, NO_LOCATION,
                      "the output and its dependencies would both go to %s; name another file with -MF",
                      is_standard_stream(output) ? "standard output" : output);
}

/* Of the maps that fit, the last counts. */
static const char *debug_directory(const struct settings *settings)
{
    struct arena *arena = &settings->job->arena;
    const char *directory = settings->request.directory;
    if (!directory)
        directory = getcwd(arena_alloc(arena, PATH_MAX), PATH_MAX);
    const char *mapped = directory;
    VEC_EACH (map, &settings->prefix_maps) {
        size_t length = strcspn(*map, "=");
        if (directory && strncmp(directory, *map, length) == 0)
            mapped = arena_format(arena, "%s%s", *map + length + 1, directory + length);
    }
    return mapped;
}

bool choose_paths(struct settings *settings)
{
    struct diags *diags = &settings->job->diags;
    if (!settings->inputs.count) {
        if (!settings->acts_as_filter)
            return diag_error(diags, NO_LOCATION, "no input file; try '%s', or --help",
                              settings->command->example);
        add_input_path(settings, "-");
    }
    if (!settings->output_path)
        settings->output_path = default_output_path(settings);
    settings->request.directory = debug_directory(settings);
    if (!settings->discard_output && is_standard_stream(settings->output_path) &&
        is_binary(settings->request.output) && isatty(STDOUT_FILENO))
        return diag_error(diags, NO_LOCATION, "an object is not for a terminal; name a file with -o");
    return !settings->dependencies.wanted || choose_rule(settings);
}

static bool check_no_shared_output(const struct settings *settings)
{
    const char *option = settings->output_path && !settings->discard_output      ? "-o"
                         : settings->acts_as_filter && !settings->discard_output ? "-filetype=obj"
                         : settings->dependencies.path                           ? "-MF"
                         : settings->dependencies.targets.count                  ? "-MT"
                                                                                 : NULL;
    return !option ||
           diag_error(&settings->job->diags, NO_LOCATION,
                      "%s is for one output, but %u sources give an object each; write -c without it", option,
                      settings->inputs.count);
}

bool check_separate_paths(struct settings *settings)
{
    struct job *job = settings->job;
    if (!check_no_shared_output(settings))
        return false;
    const bool writes = !settings->discard_output || settings->dependencies.wanted;
    struct dependencies objects = {0};
    VEC_EACH (input, &settings->inputs) {
        const char *name = input->path + directory_length(input->path);
        const char *object = with_extension(&job->arena, name, ".o");
        const uint32_t earlier = objects.files.count;
        if (is_standard_stream(input->path))
            return diag_error(&job->diags, NO_LOCATION,
                              "standard input has no name for its object; assemble it alone");
        add_dependency(&objects, &job->arena, object);
        if (writes && objects.files.count == earlier)
            return diag_error(&job->diags, NO_LOCATION,
                              "%s and an earlier input would both go to %s; assemble one apart, with -o",
                              input->path, object);
    }
    return true;
}

static bool spares(const struct settings *settings, const path_list *files)
{
    struct diags *diags = &settings->job->diags;
    const struct dependencies *dependencies = &settings->dependencies;
    VEC_EACH (file, files) {
        const char *name = is_standard_stream(*file) ? "<stdin>" : *file;
        if (!settings->discard_output && would_overwrite(settings->output_path, *file))
            return diag_error(diags, NO_LOCATION,
                              "the output would replace the input %s; name another with -o", name);
        if (dependencies->wanted && would_overwrite(dependencies->path, *file))
            return diag_error(diags, NO_LOCATION,
                              "the dependencies would replace the input %s; name another file with -MF",
                              name);
    }
    return true;
}

bool check_outputs(const struct settings *settings)
{
    return spares(settings, &settings->dependencies.files) &&
           spares(settings, &settings->dependencies.unlisted);
}
