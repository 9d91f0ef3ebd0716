/* The documents that the client has open, and its settings. */
#ifndef LSP_WORKSPACE_H
#define LSP_WORKSPACE_H

#include "cli/options/options.h"
#include "lsp/text.h"

struct document {
    struct document *next;
    struct workspace *workspace;
    struct arena memory; /* for the next three */
    const char *uri, *path;
    struct lines lines;
    json_int_t version;
    bool is_stale, is_unpublished;

    /* Its analysis, which is never stale when a request is answered. */
    struct job job;
    struct settings settings;
    struct program *program; /* NULL if it was not read */
    const char *directory;   /* where the job's relative paths start */
    VEC(const char *) files; /* all that it read, itself first, as full paths */
};

struct workspace {
    struct arena *arena;
    struct document *documents;
    const char *root;
    json_t *settings;
    struct database *database; /* private to flags.c */
};

/* Without links and dots, if the file exists. */
const char *full_path(struct arena *arena, const char *directory, const char *path);
/* Any other URI than a file's stands for itself. */
const char *path_of_uri(struct arena *arena, const char *uri);

/* NULL if it is not open. */
struct document *document_by_uri(const struct workspace *workspace, const char *uri);
struct document *document_by_path(const struct workspace *workspace, const char *path);
/* Opens it, if need be. It becomes stale, with all that include it. */
struct document *set_document(struct workspace *workspace, const char *uri, const char *text, size_t size);
void close_document(struct document *document);
/* The outermost open document that includes this one, or else itself: its lines mean most there. */
struct document *outermost_document(struct document *document);

struct open_file {
    const char *uri;
    struct lines lines;
};

/* An open document's text, or else the file's. */
bool open_file(const struct workspace *workspace, struct arena *arena, const char *path,
               struct open_file *file);

#endif
