/* The quoting is GNU's: white space separates arguments, ' and " keep it in one, and a backslash takes the
 * next character as it is, even inside quotes. */
#include "cli/options/response_file.h"

#include <ctype.h>

#include "cli/input.h"

/* For all of one command line's response files together, which may name one another over and over. */
enum { MOST_FILES = 1000, MOST_MEBIBYTES = 64 };

struct expansion {
    struct job *job;
    VEC(char *) arguments;
    path_list *paths;
    size_t bytes;
};

struct response_file {
    const char *path;
    const char *text; /* terminated */
    const struct response_file *named_in;
};

static bool add_argument(struct expansion *expansion, char *argument, const struct response_file *named_in);

/* A backslash that ends a line joins it to the next, as in a shell. */
static const char *skip_continuations(const char *text)
{
    while (text[0] == '\\' && (text[1] == '\n' || text[1] == '\r'))
        text += text[1] == '\r' && text[2] == '\n' ? 3 : 2;
    return text;
}

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*(text = skip_continuations(text))))
        text++;
    return text;
}

/* Moves `*cursor` past one argument, which goes to `out`. Returns a quote that is left open, or NULL. */
static const char *read_argument(const char **cursor, struct buffer *out)
{
    const char *text = *cursor, *quote = NULL;
    for (; *(text = skip_continuations(text)) && (quote || !isspace((unsigned char)*text)); text++) {
        if (*text == '\\' && text[1])
            buffer_add_char(out, *++text);
        else if (quote ? *text == *quote : *text == '"' || *text == '\'')
            quote = quote ? NULL : text;
        else
            buffer_add_char(out, *text);
    }
    *cursor = text;
    return quote;
}

static bool add_contents(struct expansion *expansion, const struct response_file *file)
{
    struct job *job = expansion->job;
    struct buffer word = {.arena = &job->arena};
    for (const char *cursor = file->text; *(cursor = skip_space(cursor)); word.size = 0) {
        const char *quote = read_argument(&cursor, &word);
        if (quote)
            return diag_error(&job->diags, NO_LOCATION, "the %s%s never closes the quote in %.*s",
                              *file->path ? "response file " : "command", file->path,
                              (int)strcspn(quote, "\r\n"), quote);
        if (!add_argument(expansion, arena_string(&job->arena, buffer_string(&word), word.size), file))
            return false;
    }
    return true;
}

/* Sets the file's text. Returns NULL, or why it cannot. */
static const char *load(struct expansion *expansion, struct response_file *file)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    struct arena *arena = &expansion->job->arena;
    for (const struct response_file *outer = file->named_in; outer; outer = outer->named_in) {
        if (strcmp(outer->path, file->path) == 0)
            return "it would include itself";
    }
    struct file_contents contents;
    int error = read_file(arena, file->path, &contents);
    if (error)
        return strerror(error);
    expansion->bytes += contents.size;
    *VEC_PUSH(arena, expansion->paths) = file->path;
    if (expansion->paths->count > MOST_FILES || expansion->bytes > (size_t)MOST_MEBIBYTES << 20)
        return arena_format(arena, "the limit is %d response files, of %d MiB in all", MOST_FILES,
                            MOST_MEBIBYTES);
    if (strlen(contents.data) != contents.size)
        return "it has a zero byte, so it is UTF-16 or not text; save it as UTF-8";
    file->text = contents.data;
    if (strncmp(file->text, utf8_mark, strlen(utf8_mark)) == 0)
        file->text += strlen(utf8_mark);
    return NULL;
}

/* NULL if the argument names no response file. */
static const char *response_path(const char *argument)
{
    static const char *const prefixes[] = {"@", "-Wa,@", "-Wl,@"};
    for (size_t index = 0; index < COUNT_OF(prefixes); index++) {
        size_t length = strlen(prefixes[index]);
        if (strncmp(argument, prefixes[index], length) == 0 && argument[length])
            return argument + length;
    }
    return NULL;
}

static bool add_argument(struct expansion *expansion, char *argument, const struct response_file *named_in)
{
    struct job *job = expansion->job;
    struct response_file file = {.path = response_path(argument), .text = "", .named_in = named_in};
    if (!file.path) {
        *VEC_PUSH(&job->arena, &expansion->arguments) = argument;
        return true;
    }
    const char *problem = load(expansion, &file);
    if (!problem)
        return add_contents(expansion, &file);
    return diag_error(
        &job->diags, NO_LOCATION, "cannot read the response file %s%s: %s", file.path,
        named_in && *named_in->path ? arena_format(&job->arena, ", which %s names", named_in->path) : "",
        problem);
}

char *const *expand_response_files(struct job *job, char *const *arguments, path_list *paths)
{
    struct expansion expansion = {.job = job, .paths = paths};
    for (; *arguments; arguments++) {
        if (!add_argument(&expansion, *arguments, NULL))
            return NULL;
    }
    *VEC_PUSH(&job->arena, &expansion.arguments) = NULL;
    return expansion.arguments.at;
}

char *const *split_command(struct job *job, const char *command, path_list *paths)
{
    struct expansion expansion = {.job = job, .paths = paths};
    if (!add_contents(&expansion, &(struct response_file){.path = "", .text = command}))
        return NULL;
    *VEC_PUSH(&job->arena, &expansion.arguments) = NULL;
    return expansion.arguments.at;
}
