/* Replaying a body. It is split once into runs of plain text and the slots between them, so that each use is
 * a few copies. */
#include "lexer/input.h"
#include "lexer/limits.h"

/* A slot that is not a parameter's index. */
enum { SLOT_NONE = -1, SLOT_CALL_NUMBER = -2, SLOT_USES = -3 };
enum { LONGEST_COUNTER = 10, LONGEST_SHARED_TEXT = 4096 };

struct segment {
    struct text text;
    int slot; /* what follows the text */
};

struct template
{
    const struct segment *segments;
    uint32_t count;
    bool varies, has_counter;
};

struct splitter {
    const struct macro *macro;
    bool alternate, bare_names;
    bool counts_calls; /* `.rept` leaves `\@` alone */
};

static int parameter_named(const struct macro *macro, const char *start, const char *end)
{
    for (uint32_t index = 0; index < macro->parameter_count; index++) {
        const struct name *name = macro->parameters[index].name;
        if (name->length == end - start && name->text[0] == *start &&
            memcmp(name->text, start, name->length) == 0)
            return (int)index;
    }
    return SLOT_NONE;
}

/* Whether a slot is written at `at`, which is a backslash or a name. `*next` is what follows in any case. */
static bool read_slot(const struct splitter *splitter, const char *at, int *slot, const char **next)
{
    if (*at == '\\') {
        at++;
        if (*at == '+' || (*at == '@' && splitter->counts_calls)) {
            *slot = *at == '+' ? SLOT_USES : SLOT_CALL_NUMBER;
            *next = at + 1;
            return true;
        }
        if (at[0] == '(' && at[1] == ')') {
            *slot = SLOT_NONE;
            *next = at + 2;
            return true;
        }
    }
    *next = skip_name(at);
    *slot = parameter_named(splitter->macro, at, *next);
    if (*slot == SLOT_NONE)
        return false;
    *next += splitter->alternate && **next == '&';
    return true;
}

static const char *next_candidate(const struct splitter *splitter, const char *at, const char *end)
{
    if (!splitter->bare_names)
        return memchr(at, '\\', (size_t)(end - at));
    while (at < end && *at != '\\' && !is_name_character(*at))
        at++;
    return at < end ? at : NULL;
}

static const struct template *split(struct lexer *lexer, const struct splitter *splitter)
{
    struct buffer *segments = &lexer->scratch;
    segments->size = 0;
    struct template template = {0};
    const char *plain = splitter->macro->body.at, *end = plain + splitter->macro->body.size;
    for (const char *at = plain, *next; (at = next_candidate(splitter, at, end)); at = next) {
        struct segment segment = {.text = {plain, (uint32_t)(at - plain)}};
        if (!read_slot(splitter, at, &segment.slot, &next))
            continue;
        buffer_add(segments, &segment, sizeof segment);
        template.varies |= segment.slot != SLOT_NONE;
        template.has_counter |= segment.slot < SLOT_NONE;
        plain = next;
    }
    buffer_add(segments, &(struct segment){{plain, (uint32_t)(end - plain)}, SLOT_NONE},
               sizeof(struct segment));
    template.segments = arena_copy(splitter->macro->arena, segments->data, segments->size);
    template.count = (uint32_t)(segments->size / sizeof(struct segment));
    return arena_copy(splitter->macro->arena, &template, sizeof template);
}

static const struct template *template_of(struct lexer *lexer, struct macro *macro, bool counts_calls)
{
    bool alternate = lexer->alternate_macros && !lexer->needs_backslash;
    if (!macro->templates[alternate]) {
        struct splitter splitter = {macro, alternate, alternate && macro->parameter_count, counts_calls};
        macro->templates[alternate] = split(lexer, &splitter);
    }
    return macro->templates[alternate];
}

static struct text spell_counter(uint32_t counter, char digits[LONGEST_COUNTER])
{
    uint32_t size = 0;
    do {
        digits[LONGEST_COUNTER - ++size] = (char)('0' + counter % 10);
        counter /= 10;
    } while (counter);
    return (struct text){digits + LONGEST_COUNTER - size, size};
}

static inline struct text slot_text(const struct input *input, const struct text *arguments, int slot,
                                    char digits[LONGEST_COUNTER])
{
    if (slot >= 0)
        return arguments[slot];
    if (slot == SLOT_NONE)
        return (struct text){"", 0};
    return spell_counter(slot == SLOT_USES ? input->macro->uses : input->call_number, digits);
}

static char *append(char *out, struct text text)
{
    return text.size ? (char *)memcpy(out, text.at, text.size) + text.size : out;
}

static bool charge(struct lexer *lexer, const struct input *input, uint64_t size)
{
    return input_charge(lexer, 1, size + input->template->count + EXPANSION_OVERHEAD, input->parent);
}

static bool count_use(struct lexer *lexer, struct input *input)
{
    input->macro->uses++;
    return input_register(lexer, input,
                          (struct source){.kind = SOURCE_EXPANSION,
                                          .name = input->macro->name->text,
                                          .body = input->macro->body_where});
}

/* Equal expansions share one text. That saves its memory, and lets its lines be known by their addresses. */
static const char *shared_text(struct lexer *lexer, const char *text, uint32_t size)
{
    struct text *known = &lexer->recent_texts[hash_text(text, size) % RECENT_TEXTS];
    if (!known->at || known->size != size || memcmp(known->at, text, size) != 0)
        *known = (struct text){memcpy(input_allocate(lexer, size), text, size), size};
    return known->at;
}

/* Gives `input` its next text. */
static bool fill(struct lexer *lexer, struct input *input, const struct text *arguments)
{
    const struct segment *first = input->template->segments, *end = first + input->template->count;
    char digits[LONGEST_COUNTER];
    uint64_t size = 0;
    for (const struct segment *segment = first; segment < end; segment++)
        size += (uint64_t)segment->text.size + slot_text(input, arguments, segment->slot, digits).size;
    if (!charge(lexer, input, size))
        return false;

    char draft[LONGEST_SHARED_TEXT];
    char *text = size <= sizeof draft ? draft : input_allocate(lexer, size), *out = text;
    for (const struct segment *segment = first; segment < end; segment++)
        out = append(append(out, segment->text), slot_text(input, arguments, segment->slot, digits));
    input->size = (uint32_t)size;
    input->text = text == draft ? shared_text(lexer, draft, input->size) : text;
    return count_use(lexer, input);
}

static struct input new_expansion(struct lexer *lexer, struct macro *macro, bool counts_calls)
{
    return (struct input){.parent = lexer->where,
                          .macro = macro,
                          .template = template_of(lexer, macro, counts_calls),
                          .call_number = lexer->macro_calls};
}

struct expansion expand_macro(struct lexer *lexer, struct macro *macro, const struct text *arguments)
{
    if (macro->faulty) {
        diag_error_about(&lexer->job->diags, macro, lexer->where, "this macro's definition has an error");
        return (struct expansion){0};
    }
    struct input input = new_expansion(lexer, macro, true);
    lexer->macro_calls++;
    if (!input_has_room(lexer) || !fill(lexer, &input, arguments))
        return (struct expansion){0};
    input_push(lexer, &input);
    return (struct expansion){
        input.template->has_counter ? NULL : macro, input.template, {input.text, input.size}};
}

void lexer_expand_again(struct lexer *lexer, const struct expansion *expansion)
{
    struct input input = {.text = expansion->text.at,
                          .size = expansion->text.size,
                          .parent = lexer->where,
                          .macro = expansion->macro,
                          .template = expansion->template};
    lexer->macro_calls++;
    if (input_has_room(lexer) && charge(lexer, &input, input.size) && count_use(lexer, &input))
        input_push(lexer, &input);
}

/* Rounds that are all alike share one text, and so their locations. */
bool expand_next_round(struct lexer *lexer, struct input *input)
{
    static const struct text nothing = {"", 0};
    input->rounds_left--;
    if (input->text && !input->template->varies)
        return true;
    return fill(lexer, input, input->next_value ? input->next_value++ : &nothing);
}

struct arena *lexer_repetition_arena(struct lexer *lexer)
{
    while (lexer->repetition_arenas.count <= lexer->inputs.count)
        *VEC_PUSH(&lexer->job->arena, &lexer->repetition_arenas) = arena_child(&lexer->job->arena);
    struct arena *arena = lexer->repetition_arenas.at[lexer->inputs.count];
    arena_reset(arena);
    return arena;
}

static void begin_rounds(struct lexer *lexer, struct input *input, uint64_t count)
{
    uint32_t size = input->macro->body.size;
    if (!count || !size || !input_has_room(lexer))
        return;
    /* Refuse at once what is sure to pass the limit. Rounds that differ are counted as they are made. */
    uint64_t charged = lexer->expanded_bytes;
    if (!input_charge(lexer, count, input->template->varies ? EXPANSION_OVERHEAD : size + ROUND_OVERHEAD,
                      lexer->where))
        return;
    if (input->template->varies)
        lexer->expanded_bytes = charged;
    input->rounds_left = count;
    if (expand_next_round(lexer, input))
        input_push(lexer, input);
}

void lexer_repeat(struct lexer *lexer, struct macro *body, uint64_t count)
{
    struct input input = new_expansion(lexer, body, false);
    begin_rounds(lexer, &input, count);
}

void expand_for_each(struct lexer *lexer, struct macro *body, const struct text *values, uint32_t count)
{
    struct input input = new_expansion(lexer, body, true);
    input.next_value = values;
    begin_rounds(lexer, &input, count);
}
