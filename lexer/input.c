/* The stack of inputs, and its limits. */
#include "lexer/input.h"

#include <stdarg.h>

#include "lexer/limits.h"

enum { LONGEST_QUOTATION = 60 };

void lexer_start(struct lexer *lexer)
{
    lexer->scratch.arena = &lexer->job->arena;
    lexer->earlier_errors = lexer->job->diags.errors;
    scanner_create(lexer);
}

void lexer_stop(struct lexer *lexer)
{
    lexer->stopped = true;
    lexer->inputs.count = 0;
    scanner_seek(lexer, input_allocate(lexer, 0), SCAN_STATEMENT);
}

bool lexer_error(struct lexer *lexer, location where, const char *format, ...)
{
    if (lexer_failed(lexer))
        return false;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&lexer->job->arena, format, arguments);
    va_end(arguments);
    return diag_error(&lexer->job->diags, where, "%s", message);
}

const char *lexer_describe(struct lexer *lexer, location where)
{
    const char *start = skip_blanks(text_at(lexer, where));
    if (strchr(";\n\r", *start) || strncmp(start, "//", 2) == 0)
        return "the end of the line";
    if (*start == '"')
        return "a string";
    bool is_word = is_name_character(*start) || *start == '\\' || *start == '@';
    ptrdiff_t length = is_word ? skip_name(start + 1) - start : 1;
    if (length > LONGEST_QUOTATION)
        return arena_format(&lexer->job->arena, "'%.*s...'", LONGEST_QUOTATION, start);
    return arena_format(&lexer->job->arena, "'%.*s'", (int)length, start);
}

struct name *lexer_name_at(struct lexer *lexer, location where)
{
    const char *start = text_at(lexer, where);
    struct name *name = names_intern(lexer->names, start, (size_t)(skip_name(start) - start));
    lexer_note_name(lexer, name, where);
    lexer->named_symbol = true; /* or it may become one */
    return name;
}

char *input_allocate(struct lexer *lexer, size_t size)
{
    char *text = arena_alloc(&lexer->job->arena, size + sizeof END_OF_TEXT);
    memcpy(text + size, END_OF_TEXT, sizeof END_OF_TEXT);
    return text;
}

bool input_charge(struct lexer *lexer, uint64_t count, uint64_t size, location where)
{
    uint64_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes) &&
        bytes <= ((uint64_t)MAX_EXPANDED_MIB << 20) - lexer->expanded_bytes) {
        lexer->expanded_bytes += bytes;
        return true;
    }
    diag_error(&lexer->job->diags, where, "macros, repetitions and included files expand to more than %d MiB",
               MAX_EXPANDED_MIB);
    lexer_stop(lexer);
    return false;
}

bool input_has_room(struct lexer *lexer)
{
    if (lexer->inputs.count <= MAX_INPUT_DEPTH)
        return true;
    lexer_error(
        lexer, lexer->where,
        "macros, repetitions and included files nest more than %d deep; does a recursion lack its end?",
        MAX_INPUT_DEPTH);
    lexer_stop(lexer);
    return false;
}

bool input_refuse_size(struct lexer *lexer, location where)
{
    diag_error(&lexer->job->diags, where, "the sources and their expansions come to more than 4 GiB");
    lexer_stop(lexer);
    return false;
}

static void read_from(struct lexer *lexer, const struct input *input, const char *at)
{
    lexer->origin = (uintptr_t)input->text - input->start;
    scanner_seek(lexer, at, SCAN_STATEMENT);
}

void input_push(struct lexer *lexer, const struct input *input)
{
    if (lexer->inputs.count)
        VEC_LAST(&lexer->inputs)->resume = scanner_cursor(lexer);
    struct input *pushed = VEC_PUSH(&lexer->job->arena, &lexer->inputs);
    *pushed = *input;
    pushed->first_start = input->start;
    if (!input->path)
        pushed->path = pushed[-1].path;
    read_from(lexer, pushed, pushed->text);
}

static void pop(struct lexer *lexer)
{
    lexer->inputs.count--;
    const struct input *input = VEC_LAST(&lexer->inputs);
    read_from(lexer, input, input->resume);
}

bool input_advance(struct lexer *lexer)
{
    if (lexer->inputs.count <= 1)
        return false;
    struct input *input = VEC_LAST(&lexer->inputs);
    if (!input->rounds_left)
        pop(lexer);
    else if (expand_next_round(lexer, input))
        read_from(lexer, input, input->text);
    return true;
}

location lexer_leave_expansion(struct lexer *lexer)
{
    uint32_t count = lexer->inputs.count;
    while (count && !lexer->inputs.at[count - 1].macro)
        count--;
    if (!count)
        return NO_LOCATION;
    lexer->inputs.count = count;
    location start = VEC_LAST(&lexer->inputs)->first_start;
    pop(lexer);
    return start;
}

const char *lexer_current_file(const struct lexer *lexer)
{
    return VEC_LAST(&lexer->inputs)->path;
}
