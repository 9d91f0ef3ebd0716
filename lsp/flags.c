#include "lsp/flags.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input.h"
#include "cli/options/response_file.h"

/* The last compile_commands.json that was read. A large project's takes far longer to read than a kernel. */
struct database {
    struct stat status;
    json_t *entries_by_path;
};

void forget_database(struct workspace *workspace)
{
    if (workspace->database)
        json_decref(workspace->database->entries_by_path);
    arena_release(workspace->arena, workspace->database);
    workspace->database = NULL;
}

static bool is_unchanged(const struct stat *old, const struct stat *now)
{
    return old->st_dev == now->st_dev && old->st_ino == now->st_ino && old->st_size == now->st_size &&
           old->st_mtim.tv_sec == now->st_mtim.tv_sec && old->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static json_t *index_entries(struct arena *arena, const json_t *entries)
{
    json_t *by_path = json_object();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        const char *directory = text_at(entry, "directory"), *file = text_at(entry, "file");
        if (directory && file)
            json_object_set_nocheck(by_path, full_path(arena, directory, file), entry);
    }
    return by_path;
}

static const json_t *entry_in(struct document *document, const char *path)
{
    struct workspace *workspace = document->workspace;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    if (!workspace->database || !is_unchanged(&workspace->database->status, &status)) {
        forget_database(workspace);
        json_error_t error;
        json_t *entries = json_load_file(path, 0, &error);
        if (!entries) {
            diag_warning(&document->job.diags, WARNING_UNUSED_COMMAND_LINE_ARGUMENT, NO_LOCATION,
                         "%s is not used: on line %d, %s", path, error.line, error.text);
            return NULL;
        }
        workspace->database = arena_resize(workspace->arena, NULL, sizeof *workspace->database);
        *workspace->database = (struct database){status, index_entries(&document->job.arena, entries)};
        json_decref(entries);
    }
    return json_object_get(workspace->database->entries_by_path, document->path);
}

/* As clangd does, it looks in each directory above the file, and in their build/. */
static const json_t *find_entry(struct document *document)
{
    static const char *const places[] = {"", "build/"};
    for (int length = directory_length(document->path); length > 0; length--) {
        for (size_t i = 0; i < COUNT_OF(places) && document->path[length - 1] == '/'; i++) {
            const json_t *entry =
                entry_in(document, arena_format(&document->job.arena, "%.*s%scompile_commands.json", length,
                                                document->path, places[i]));
            if (entry)
                return entry;
        }
    }
    return NULL;
}

/* A list of strings, or one string that is split as a shell would. */
static char *const *read_words(struct document *document, const json_t *words)
{
    struct job *job = &document->job;
    path_list response_files = {0};
    if (json_is_string(words))
        return split_command(job, json_string_value(words), &response_files);
    char **arguments = ARENA_ARRAY(&job->arena, char *, json_array_size(words) + 1);
    for (size_t i = 0, count = 0; i < json_array_size(words); i++) {
        if (json_is_string(json_array_get(words, i)))
            arguments[count++] = arena_format(&job->arena, "%s", json_string_value(json_array_get(words, i)));
    }
    return expand_response_files(job, arguments, &response_files);
}

char *const *document_flags(struct document *document)
{
    const struct workspace *workspace = document->workspace;
    const json_t *entry = find_entry(document);
    document->directory =
        arena_format(&document->job.arena, "%s", entry ? text_at(entry, "directory") : workspace->root);
    if (chdir(document->directory) != 0)
        diag_warning(&document->job.diags, WARNING_UNUSED_COMMAND_LINE_ARGUMENT, NO_LOCATION,
                     "cannot enter %s: %s", document->directory, strerror(errno));
    if (!entry)
        return read_words(document, json_object_get(workspace->settings, "flags"));
    const json_t *listed = json_object_get(entry, "arguments");
    char *const *command = read_words(document, listed ? listed : json_object_get(entry, "command"));
    return command && *command ? command + 1 : command;
}

const char *fallback_processor(const struct workspace *workspace)
{
    return text_at(workspace->settings, "processor");
}
