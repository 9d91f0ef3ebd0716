#define _XOPEN_SOURCE 700 /* NOLINT: for realpath */
#include "lsp/workspace.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/uri.h"
#include "cli/input.h"

const char *full_path(struct arena *arena, const char *directory, const char *path)
{
    char resolved[PATH_MAX];
    const char *joined = path[0] == '/' ? path : arena_format(arena, "%s/%s", directory, path);
    return arena_format(arena, "%s", realpath(joined, resolved) ? resolved : joined);
}

const char *path_of_uri(struct arena *arena, const char *uri)
{
    const char *path = uri_path(arena, uri);
    return full_path(arena, "", path ? path : uri);
}

struct document *document_by_uri(const struct workspace *workspace, const char *uri)
{
    struct document *document = uri ? workspace->documents : NULL;
    while (document && strcmp(document->uri, uri) != 0)
        document = document->next;
    return document;
}

struct document *document_by_path(const struct workspace *workspace, const char *path)
{
    struct document *document = workspace->documents;
    while (document && strcmp(document->path, path) != 0)
        document = document->next;
    return document;
}

static bool has_read(const struct document *reader, const struct document *document)
{
    VEC_EACH (path, &reader->files) {
        if (strcmp(*path, document->path) == 0)
            return true;
    }
    return false;
}

/* What it included may have been shown through it, and may be no longer. */
static void invalidate(struct document *changed)
{
    for (struct document *each = changed->workspace->documents; each; each = each->next) {
        each->is_stale |= each == changed || has_read(each, changed);
        each->is_unpublished |= has_read(changed, each);
    }
}

struct document *set_document(struct workspace *workspace, const char *uri, const char *text, size_t size)
{
    struct document *document = document_by_uri(workspace, uri);
    struct arena memory = {.on_exhaustion = workspace->arena->on_exhaustion};
    if (!document) {
        document = arena_resize(workspace->arena, NULL, sizeof *document);
        *document = (struct document){.next = workspace->documents, .workspace = workspace};
        job_init(&document->job);
        workspace->documents = document;
    }
    document->uri = arena_format(&memory, "%s", uri);
    document->path = path_of_uri(&memory, uri);
    document->lines = split_lines(&memory, arena_string(&memory, text, size), size);
    arena_reset(&document->memory);
    document->memory = memory;
    invalidate(document);
    return document;
}

void close_document(struct document *document)
{
    invalidate(document);
    for (struct document **link = &document->workspace->documents; *link; link = &(*link)->next) {
        if (*link == document) {
            *link = document->next;
            break;
        }
    }
    arena_reset(&document->memory);
    arena_reset(&document->job.arena);
    arena_release(document->workspace->arena, document);
}

struct document *outermost_document(struct document *document)
{
    struct document *outermost = document;
    for (struct document *each = document->workspace->documents; each; each = each->next) {
        if (has_read(each, outermost) && !has_read(outermost, each))
            outermost = each;
    }
    return outermost;
}

bool open_file(const struct workspace *workspace, struct arena *arena, const char *path,
               struct open_file *file)
{
    const struct document *document = document_by_path(workspace, path);
    struct file_contents contents;
    struct stat status;
    if (document)
        *file = (struct open_file){document->uri, document->lines};
    else if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && read_file(arena, path, &contents) == 0)
        *file =
            (struct open_file){uri_of_path(arena, path), split_lines(arena, contents.data, contents.size)};
    else
        return false;
    return true;
}
