#include "lib/bare.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/allowances.h"
#include "lift/lift.h"
#include "listing/source.h"

static bool is_separator(char letter)
{
    return isspace((unsigned char)letter) || letter == ',' || letter == '[' || letter == ']';
}

static bool read_byte(const char *text, size_t length, uint8_t *byte)
{
    char digits[16] = {0}, *end;
    if (length >= sizeof digits || !isdigit((unsigned char)*text))
        return false;
    memcpy(digits, text, length);
    const bool is_binary = digits[0] == '0' && tolower(digits[1]) == 'b' && length > 2;
    const unsigned long value = is_binary ? strtoul(digits + 2, &end, 2) : strtoul(digits, &end, 0);
    *byte = (uint8_t)value;
    return end == digits + length && value <= UINT8_MAX;
}

/* Numbers between blanks, commas and brackets. `#` starts a comment. */
static bool read_bytes(struct job *job, const struct file_contents *input, struct buffer *bytes)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *text = input->data, *end = text + input->size, *at = text;
    const location start = sources_add(
        &job->sources, (struct source){.name = input->path, .text = text, .size = (uint32_t)input->size});
    if (input->size >= strlen(byte_order_mark) && memcmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        at += strlen(byte_order_mark);
    for (bool in_comment = false; at < end;) {
        in_comment = *at == '#' || (in_comment && *at != '\n');
        size_t length = 0;
        while (!in_comment && at + length < end && !is_separator(at[length]) && at[length] != '#')
            length++;
        uint8_t byte;
        if (length && !read_byte(at, length, &byte))
            return diag_error(&job->diags, start + (location)(at - text),
                              "expected a byte, such as 0x7e, with the lowest of each word first; 'gfxas "
                              "dis' reads a binary file");
        if (length)
            buffer_add_char(bytes, (char)byte);
        at += length ? length : 1;
    }
    return true;
}

static void list_bytes(struct program *program, const struct request *request, struct buffer *out)
{
    struct job *job = program->job;
    struct buffer bytes = {.arena = &job->arena};
    if (!read_bytes(job, &request->inputs.at[0], &bytes))
        return;
    const size_t left = listing_bare_code(program, (const uint8_t *)bytes.data, bytes.size,
                                          request->bare == BARE_TEXT_WITH_ENCODINGS, out);
    if (left)
        diag_remark(&job->diags, NULL, NO_LOCATION, "%zu of the %zu bytes %s no instruction of %s", left,
                    bytes.size, left == 1 ? "is" : "are", program->target.processor->name);
}

/* As the only section of an object, so that branches get labels. */
static void list_words(struct program *program, const struct request *request, struct buffer *out)
{
    const struct file_contents *input = &request->inputs.at[0];
    if (input->size > MAX_PROGRAM_BYTES) {
        program_refuse_size(program, NO_LOCATION);
        return;
    }
    struct section *text = program_add_section(program, names_intern_string(&program->names, ".text"),
                                               SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
    text->bytes = arena_copy(&program->job->arena, input->data, input->size);
    text->size = (uint32_t)input->size;
    const char *features = request->target.features;
    const struct lift_options options = {
        .file_name = input->path,
        .is_for_editing = true,
        .wave_size = features && strstr(features, "wavefrontsize") ? program->target.wave_size : 0};
    if (program_lift(program, &options))
        list_with_allowances(program, request->addresses, out);
}

void disassemble_bare(struct job *job, const struct request *request, const struct target *target,
                      struct buffer *out)
{
    if (!target->processor)
        diag_error(&job->diags, NO_LOCATION, "bare code names no processor; give one, such as -mcpu=gfx1100");
    else if (request->function || request->has_index)
        diag_error(&job->diags, NO_LOCATION, "bare code has no parts for --function or --index to choose");
    else
        (request->bare == BARE_WORDS ? list_words : list_bytes)(
            program_new(job, request->inputs.at[0].path, target), request, out);
}
