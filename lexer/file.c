/* From a file as it was saved to a text that the scanner can read, or to the reason why it is no source. */
#include "lexer/input.h"
#include "lexer/limits.h"

#define UTF8_MARK "\xef\xbb\xbf"

enum { CONTROL_Z = 0x1a, SAMPLE_SIZE = 512, BLOCK_SIZE = 16 << 10 };
/* Such a text stays in memory until it is scanned, since mapping it twice adds a twentieth to the time. */
enum { LARGEST_KEPT = 32 << 20 };

#define BINARY(what) "this is " what ", not assembly text"

static const struct signature {
    const char *start, *verdict;
} signatures[] = {
    {"\177ELF", BINARY("an ELF object")},
    {"!<arch>\n", BINARY("an archive")},
    {"!<thin>\n", BINARY("an archive")},
    {"BC\xc0\xde", BINARY("LLVM bitcode") "; compile it with clang or llc"},
    {"\xde\xc0\x17\x0b", BINARY("LLVM bitcode") "; compile it with clang or llc"},
    {"CCOB\1", BINARY("an offload bundle") "; read it with 'gfxas dis'"},
    {"CCOB\2", BINARY("an offload bundle") "; read it with 'gfxas dis'"},
    {"CCOB\3", BINARY("an offload bundle") "; read it with 'gfxas dis'"},
    {"__CLANG_OFFLOAD_BUNDLE__", BINARY("an offload bundle") "; read it with 'gfxas dis'"},
    {"\3\2\x23\7", BINARY("a SPIR-V binary")},
    {"\x1f\x8b", BINARY("a binary file, compressed with gzip")},
    {"PK\3\4", BINARY("a binary file, compressed with zip")},
    {"%PDF-", BINARY("a PDF document")},
    {"{\\rtf", BINARY("an RTF document") "; save it as plain text"},
    {"\xff\xfe", "this file is in UTF-16; save it as UTF-8"},
    {"\xfe\xff", "this file is in UTF-16; save it as UTF-8"},
};

static bool starts_with(const char *data, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(data, mark, strlen(mark)) == 0;
}

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' && !(byte && strchr("\t\n\v\f\r\032\033", byte));
}

/* Whether most of the sample is ASCII in units of `width` bytes, in either byte order. */
static bool is_wide_text(const char *data, size_t size, size_t width)
{
    static const char zeros[3] = {0};
    size_t characters = 0;
    for (size_t at = 0; at + width <= size; at++) {
        characters += data[at] > 0 && !is_control(data[at]) && memcmp(data + at + 1, zeros, width - 1) == 0 &&
                      (at + width == size || data[at + width]);
    }
    return 2 * characters * width > size;
}

static size_t sample_size(size_t size)
{
    return size < SAMPLE_SIZE ? size : SAMPLE_SIZE;
}

/* Generators sometimes write a string's terminator too, so zeros at the very end are harmless. */
static bool is_padding(const char *at, const char *end)
{
    while (at < end && (!*at || *at == '\n' || *at == '\r'))
        at++;
    return at == end;
}

static bool is_binary(const char *data, size_t size)
{
    size_t controls = 0;
    for (size_t at = 0; at < size; at++)
        controls += is_control(data[at]);
    return controls >= 4 && controls > size / 20;
}

/* `zero` is the first zero byte, if there is one. */
static const char *why_not_source(const char *data, size_t size, const char *zero)
{
    if (size >= 4 && (memcmp(data, "\xff\xfe\0\0", 4) == 0 || memcmp(data, "\0\0\xfe\xff", 4) == 0))
        return "this file is in UTF-32; save it as UTF-8";
    for (const struct signature *known = signatures; known < signatures + COUNT_OF(signatures); known++) {
        if (starts_with(data, size, known->start))
            return known->verdict;
    }
    /* Wide text may have been appended to plain text. */
    const char *sample = zero && zero > data ? zero - 1 : data;
    size_t length = zero && !is_padding(zero, data + size) ? sample_size(size - (size_t)(sample - data)) : 0;
    if (is_wide_text(sample, length, 4))
        return "this file is in UTF-32; save it as UTF-8";
    if (is_wide_text(sample, length, 2))
        return "this file is in UTF-16; save it as UTF-8";
    return is_binary(data, sample_size(zero && is_padding(zero, data + size) ? (size_t)(zero - data) : size))
               ? BINARY("a binary file")
               : NULL;
}

/* Copies the text with '\n' at the end of every line, and returns the size of the copy, which may be
 * in the same place. */
static size_t copy_lines(char *copy, const char *data, size_t size)
{
    char *out = copy;
    for (const char *end = data + size; data < end;) {
        const char *stop = memchr(data, '\r', (size_t)(end - data));
        size_t length = (size_t)((stop ? stop : end) - data);
        if (out != data)
            memmove(out, data, length);
        out += length;
        data += length + (stop != NULL);
        if (stop && (data == end || *data != '\n'))
            *out++ = '\n';
    }
    if (out > copy && out[-1] != '\n')
        *out++ = '\n';
    return (size_t)(out - copy);
}

/* Drops UTF-8 marks, form feeds and Ctrl-Z where a line starts, which is where joining files leaves them.
 * Later in a line the last two are blanks, unless they are quoted. Returns the new size. */
static size_t drop_marks(char *text, uint32_t size)
{
    if (!memchr(text, UTF8_MARK[0], size) && !memchr(text, '\f', size) && !memchr(text, CONTROL_Z, size))
        return size;
    char *out = text;
    bool quoted = false, escaped = false;
    for (const char *at = text, *end = text + size; at < end; at++) {
        bool starts_line = out == text || out[-1] == '\n', is_mark = *at == '\f' || *at == CONTROL_Z;
        if (starts_line && starts_with(at, (size_t)(end - at), UTF8_MARK)) {
            at += strlen(UTF8_MARK) - 1;
        } else if (!starts_line || !is_mark) {
            quoted = *at != '\n' && quoted != (*at == '"' && !escaped);
            escaped = *at == '\\' && !escaped;
            bool is_spacing = is_mark && !quoted && at[1] != '\'';
            *out++ = (char)(is_spacing ? ' ' : *at);
        }
    }
    return (size_t)(out - text);
}

/* Whether it holds nothing to drop or refuse, as nearly all files do. Block by block, to stay in the cache.
 */
static bool is_clean(const char *data, size_t size, struct text_release *release)
{
    static const char suspects[] = {0, '\r', '\f', CONTROL_Z, '\xef'};
    for (size_t at = 0; at < size; at += BLOCK_SIZE) {
        for (size_t i = 0; i < sizeof suspects; i++) {
            if (memchr(data + at, suspects[i], size - at < BLOCK_SIZE ? size - at : BLOCK_SIZE))
                return false;
        }
        if (release && size > LARGEST_KEPT)
            release->before(release, at);
    }
    return size && data[size - 1] == '\n';
}

bool lexer_charge_file(struct lexer *lexer, size_t size)
{
    return input_charge(lexer, 1, size + INCLUDE_OVERHEAD, lexer->where);
}

void lexer_push_file(struct lexer *lexer, const struct file_contents *file)
{
    const char *path = file->path, *data = file->data;
    const size_t size = file->size;
    bool included = lexer->inputs.count > 0;
    if (included && !(input_has_room(lexer) && lexer_charge_file(lexer, size)))
        return;
    const bool clean = is_clean(data, size, file->release);
    const char *zero = size && !clean ? memchr(data, 0, size) : NULL;
    size_t length = zero ? (size_t)(zero - data) : size;
    bool cut_short = zero && !is_padding(zero, data + size);
    const char *problem =
        size > (size_t)MAX_FILE_MIB << 20
            ? arena_format(&lexer->job->arena, "this file is larger than %d MiB", MAX_FILE_MIB)
            : why_not_source(data, size, zero);
    length = problem ? 0 : length;

    char *text =
        length && file->spare > sizeof END_OF_TEXT ? (char *)data : input_allocate(lexer, length + 1);
    const bool in_place = clean && text == data;
    if (in_place && !included)
        lexer->release = file->release;
    if (length && !in_place)
        length = drop_marks(text, (uint32_t)copy_lines(text, data, length));
    memcpy(text + length, END_OF_TEXT, sizeof END_OF_TEXT);
    struct input input = {.text = text, .size = (uint32_t)length, .path = path, .parent = lexer->where};
    if (!input_register(lexer, &input, (struct source){.name = path}))
        return;
    if (problem || cut_short) {
        diag_error(&lexer->job->diags, input.start + (location)length - (length > 0), "%s",
                   problem ? problem : "a zero byte (U+0000) follows; delete it, unless this file is binary");
        lexer_stop(lexer);
    } else if (length) {
        input_push(lexer, &input);
    }
}

void lexer_release_passed(struct lexer *lexer)
{
    if (!lexer->release || !lexer->inputs.count)
        return;
    const struct input *first = lexer->inputs.at;
    const char *cursor = lexer_is_nested(lexer) ? first->resume : scanner_cursor(lexer);
    lexer->release->before(lexer->release, (size_t)(cursor - first->text));
}
