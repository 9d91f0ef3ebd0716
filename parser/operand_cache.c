/* Lines that differ are still made of the same few operands, such as `v[tile+4:tile+7]` or `row_mask:0xf`. So
 * what the grammar made of an operand's text is remembered, with the values of its symbols. While those hold,
 * a run of such operands is one token. That halves the time for a generated kernel. */
#include "parser/operand.h"

/* When they are full, the cache starts afresh. */
enum { SLOTS = 16 << 10, ENTRY_BYTES = 640 << 10 };
enum { STATEMENTS_BEFORE_IT_PAYS = 256, MOST_ITEMS = 8 };

enum meaning { NO_VALUE, NUMBER, PATTERN, UNSTEADY };

struct name_value {
    const struct name *name;
    int64_t value;
    enum meaning meaning;
};

struct remembered_operand {
    struct argument argument;
    uint32_t assignments; /* the program's, when it was last found to hold */
    uint8_t item_count, name_count;
    bool names_symbol;
    struct argument items[]; /* with `where` counted from the argument's; its names come after them */
};

static size_t entry_size(unsigned item_count, unsigned name_count)
{
    return sizeof(struct remembered_operand) + item_count * sizeof(struct argument) +
           name_count * sizeof(struct name_value);
}

static struct name_value *names_of(struct remembered_operand *entry)
{
    return (struct name_value *)(entry->items + entry->item_count);
}

static struct name_value present_value(const struct reader *reader, const struct name *name)
{
    const struct symbol *symbol = name->symbol;
    if (!symbol || (symbol->kind != SYMBOL_CONSTANT && symbol->kind != SYMBOL_VARIABLE))
        return (struct name_value){name, 0, NO_VALUE};
    /* A counter of registers changes in the middle of a statement. */
    if (symbol->kind == SYMBOL_VARIABLE || is_counter(reader, name))
        return (struct name_value){name, 0, UNSTEADY};
    return (struct name_value){name, symbol->value, symbol->is_pattern ? PATTERN : NUMBER};
}

/* Its symbols, and the counters that a repeat leaves as they are, change only by assignment. */
static inline bool still_holds(const struct reader *reader, struct remembered_operand *entry)
{
    if (entry->assignments == reader->parser.program->assignments)
        return true;
    const struct name_value *names = names_of(entry);
    for (const struct name_value *then = names; then < names + entry->name_count; then++) {
        const struct name_value now = present_value(reader, then->name);
        if (now.meaning != then->meaning || now.value != then->value)
            return false;
    }
    if (entry->argument.kind == ARG_REGISTER && raises_counter(reader, entry->argument.reg))
        return false;
    entry->assignments = reader->parser.program->assignments;
    return true;
}

static void repeat(struct reader *reader, const struct remembered_operand *entry, location where,
                   bool after_comma)
{
    struct argument *argument = VEC_PUSH(reader->arena, &reader->arguments);
    *argument = entry->argument;
    argument->where = where;
    argument->after_comma = after_comma;
    reader->lexer.named_symbol |= entry->names_symbol;
    if (!entry->item_count)
        return;
    struct argument *items = new_items(reader, entry->item_count);
    for (unsigned index = 0; index < entry->item_count; index++) {
        items[index] = entry->items[index];
        items[index].where += where;
    }
    argument->items = items;
}

static void note_miss(struct reader *reader, const struct operand_text *operand, struct text_slot *slot)
{
    struct operand_cache *cache = &reader->operand_cache;
    cache->missed = slot;
    cache->operand = *operand;
    cache->index = reader->arguments.count;
    cache->reports = count_reports(reader);
    lexer_note_names_in(&reader->lexer, operand);
}

const char *recall_operands(struct lexer *lexer, const char *at)
{
    struct reader *reader = reader_of_lexer(lexer);
    struct operand_cache *cache = &reader->operand_cache;
    /* In a managed function, a declaration can change what `x%y` means. A recording needs the tokens. */
    if (reader->statement_count < STATEMENTS_BEFORE_IT_PAYS || reader->managed || reader->recorder.is_on ||
        lexer_failed(lexer))
        return NULL;
    if (!cache->table.slots)
        text_table_start(&cache->table, reader->arena, SLOTS, ENTRY_BYTES);
    if (cache->missed)
        remember_operand(reader, lexer_location(lexer, at));

    const char *end = NULL;
    bool after_comma = reader->arguments.count > 0;
    for (struct operand_text operand; at && lexer_peek_operand(lexer, at, &operand); at = operand.next) {
        struct text_slot *slot;
        struct remembered_operand *entry = text_table_find(&cache->table, operand.text, operand.hash, &slot);
        if (!entry || !still_holds(reader, entry)) {
            note_miss(reader, &operand, slot);
            break;
        }
        repeat(reader, entry, operand.where, after_comma);
        after_comma = operand.has_comma;
        end = at + operand.text.size - operand.has_comma;
    }
    return end;
}

static bool is_leaf(const struct argument *argument)
{
    return argument->kind == ARG_INTEGER || argument->kind == ARG_FLOAT || argument->kind == ARG_NAME;
}

static unsigned count_items(const struct argument *argument)
{
    return argument->kind == ARG_CALL || argument->kind == ARG_LIST ? argument->count : 0;
}

/* Whether a copy of the argument can stand for its text, at any place among the operands. */
static bool can_be_repeated(const struct argument *argument, const struct operand_text *operand)
{
    const struct text text = {operand->text.at, operand->text.size - operand->has_comma};
    /* A blank in a remark or in quotes cuts nothing. */
    for (uint32_t at = 0; at < text.size; at++) {
        if (text.at[at] == ';' || text.at[at] == '/' || text.at[at] == '"' || text.at[at] == '\'')
            return false;
    }
    /* `!vcc` can only come first, and `a(1) |` only before another call. */
    if (argument->modifiers & MODIFIER_NOT || (argument->kind == ARG_CALL && text.at[text.size - 1] != ')'))
        return false;
    const unsigned count = count_items(argument);
    for (unsigned index = 0; index < count; index++) {
        if (index == MOST_ITEMS || !is_leaf(&argument->items[index]))
            return false;
    }
    return count || is_leaf(argument) || argument->kind == ARG_REGISTER;
}

static bool names_are_steady(const struct reader *reader)
{
    const struct lexer *lexer = &reader->lexer;
    for (unsigned index = 0; index < lexer->noted_name_count; index++) {
        if (index == MOST_NOTED_NAMES || present_value(reader, lexer->noted_names[index]).meaning == UNSTEADY)
            return false;
    }
    return true;
}

static void add_entry(struct reader *reader, const struct argument *argument)
{
    struct operand_cache *cache = &reader->operand_cache;
    const unsigned item_count = count_items(argument), name_count = reader->lexer.noted_name_count;
    struct remembered_operand *entry =
        text_table_add(&cache->table, cache->missed, cache->operand.text, cache->operand.hash,
                       entry_size(item_count, name_count));
    *entry = (struct remembered_operand){
        .argument = *argument, .item_count = (uint8_t)item_count, .name_count = (uint8_t)name_count};
    for (unsigned index = 0; index < item_count; index++) {
        entry->items[index] = argument->items[index];
        entry->items[index].where -= argument->where;
    }
    for (unsigned index = 0; index < name_count; index++) {
        const struct name *name = reader->lexer.noted_names[index];
        names_of(entry)[index] = present_value(reader, name);
        entry->names_symbol |= name->symbol != NULL;
    }
    if (!text_table_has_room(&cache->table, LONGEST_OPERAND, entry_size(MOST_ITEMS, MOST_NOTED_NAMES)))
        text_table_clear(&cache->table);
}

/* The argument that the grammar made of just the text that was missed, or NULL if it cut the line otherwise.
 */
static const struct argument *missed_argument(const struct reader *reader, location next)
{
    const struct operand_cache *cache = &reader->operand_cache;
    if (cache->index >= reader->arguments.count)
        return NULL;
    const struct argument *argument = &reader->arguments.at[cache->index];
    if (argument != VEC_LAST(&reader->arguments))
        next = argument[1].where;
    const location expected =
        cache->operand.next ? lexer_location(&reader->lexer, cache->operand.next) : NO_LOCATION;
    return argument->where == cache->operand.where && next == expected ? argument : NULL;
}

void remember_operand(struct reader *reader, location next)
{
    struct operand_cache *cache = &reader->operand_cache;
    const struct argument *argument = missed_argument(reader, next);
    if (argument && cache->reports == count_reports(reader) && can_be_repeated(argument, &cache->operand) &&
        names_are_steady(reader))
        add_entry(reader, argument);
    cache->missed = NULL;
}
