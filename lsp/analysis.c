#include "lsp/analysis.h"

#include "cli/input.h"
#include "cli/preprocess.h"
#include "lib/lookup.h"
#include "lsp/flags.h"

enum { ERROR_LIMIT = 1000 };

struct analysis {
    struct document *document;
    const char *processor; /* in place of none, or NULL */
    struct request search; /* with the command line's way to find files */
    bool lacks_processor;
};

/* An open file counts as it is in the editor. */
static const char *find_file(void *context, const char *name, const char *includer,
                             struct file_contents *found)
{
    const struct analysis *analysis = context;
    struct document *document = analysis->document;
    const char *problem = analysis->search.find_file(analysis->search.context, name, includer, found);
    const struct document *open =
        problem ? NULL
                : document_by_path(document->workspace,
                                   full_path(&document->job.arena, document->directory, found->path));
    if (open)
        *found =
            (struct file_contents){.path = found->path, .data = open->lines.text, .size = open->lines.size};
    return problem;
}

/* The preprocessor gets the text through a pipe, so it is told the name and the directory. */
static bool preprocess_text(struct document *document, struct file_contents *file)
{
    struct arena *arena = &document->job.arena;
    struct settings *settings = &document->settings;
    struct buffer text = {.arena = arena};
    buffer_add_string(&text, "#line 1 \"");
    for (const char *at = document->path; *at; at++)
        buffer_printf(&text, *at == '"' || *at == '\\' || *at == '\n' ? "\\%03o" : "%c", *at);
    buffer_add_string(&text, "\"\n");
    buffer_add(&text, file->data, file->size);
    file->data = buffer_string(&text);
    file->size = text.size;
    *VEC_PUSH(arena, &settings->include_directories) =
        arena_string(arena, document->path, (size_t)directory_length(document->path));
    /* Opening a file must not run a program that the project names. */
    settings->preprocessor.program = NULL;
    return preprocess(settings, "-", file);
}

static bool read_flags(struct document *document)
{
    struct settings *settings = &document->settings;
    char *const *flags = document_flags(document);
    if (!flags || !read_command_options(settings, flags))
        return false;
    if (settings->inputs.count)
        settings->language = settings->inputs.at->language;
    settings->inputs.count = 0;
    settings->preprocessor.only = false;
    settings->request.output = OUTPUT_FINDINGS;
    settings->request.format = FORMAT_TEXT;
    settings->request.lint.omits_summary = true;
    document->job.diags.error_limit = ERROR_LIMIT;
    return load_inputs(settings);
}

static enum outcome analyse(void *context)
{
    struct analysis *analysis = context;
    struct document *document = analysis->document;
    struct job *job = &document->job;
    struct settings *settings = &document->settings;
    struct request *request = &settings->request;
    struct file_contents file = {
        .path = document->path, .data = document->lines.text, .size = document->lines.size};
    file.path = arena_format(&job->arena, "%s", file.path);
    *VEC_PUSH(&job->arena, &document->files) = file.path;
    if (!read_flags(document))
        return OUTCOME_BAD_REQUEST;
    if (analysis->processor)
        request->target.processor = arena_format(&job->arena, "%s", analysis->processor);
    if (is_preprocessed(settings, &(struct input_path){document->path, settings->language}) &&
        !preprocess_text(document, &file)) {
        analysis->lacks_processor = !request->target.processor;
        return OUTCOME_BAD_INPUT;
    }
    *VEC_PUSH(&job->arena, &request->inputs) = file;
    analysis->search = *request;
    request->find_file = find_file;
    request->context = analysis;

    struct result result;
    const enum outcome outcome = pipeline_run(job, request, &result);
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        return outcome;
    document->program = result.programs ? result.programs[0] : NULL;
    analysis->lacks_processor = document->program && !names_processor(document->program);
    VEC_EACH (path, &settings->dependencies.files)
        *VEC_PUSH(&job->arena, &document->files) = full_path(&job->arena, document->directory, *path);
    return outcome;
}

static void forget_analysis(struct document *document)
{
    arena_reset(&document->job.arena);
    job_init(&document->job);
    settings_init(&document->settings, &document->job, find_command(NULL));
    document->program = NULL;
    document->directory = "";
    memset(&document->files, 0, sizeof document->files);
}

/* Returns whether it has a processor. */
static bool run_analysis(struct document *document, const char *processor)
{
    struct analysis analysis = {.document = document, .processor = processor};
    forget_analysis(document);
    if (run_guarded(&document->job, analyse, &analysis) == OUTCOME_OUT_OF_MEMORY)
        forget_analysis(document);
    /* Later questions allocate here too. */
    document->job.arena.on_exhaustion = document->workspace->arena->on_exhaustion;
    return !analysis.lacks_processor;
}

void refresh_documents(struct workspace *workspace)
{
    for (struct document *document = workspace->documents; document; document = document->next) {
        if (!document->is_stale)
            continue;
        if (!run_analysis(document, NULL) && fallback_processor(workspace))
            run_analysis(document, fallback_processor(workspace));
    }
    for (struct document *document = workspace->documents; document; document = document->next)
        document->is_unpublished |= outermost_document(document)->is_stale;
    for (struct document *document = workspace->documents; document; document = document->next)
        document->is_stale = false;
}
