/* Generators name their registers, as in `v[tile+4:tile+7]`, and write the same few again and again. So the
 * text of each such range is remembered with the values of its symbols, and while those hold it is one token.
 * That takes a third off the time for a generated kernel. */
#include "parser/value.h"

enum { REMEMBERED_RANGES = 2048 };

struct remembered_range {
    uint16_t first, last;
    uint8_t name_count, size;
    char text[LONGEST_RANGE]; /* between the brackets; a copy, since the source is far away by now */
    struct {
        const struct name *name;
        int64_t value;
    } symbols[MOST_RECENT_NAMES];
};

static bool is_constant(const struct name *name)
{
    return name->symbol && name->symbol->kind == SYMBOL_CONSTANT;
}

static bool still_holds(const struct remembered_range *range, struct text text)
{
    if (range->size != text.size || memcmp(range->text, text.at, text.size) != 0)
        return false;
    for (unsigned i = 0; i < range->name_count; i++) {
        if (!is_constant(range->symbols[i].name) ||
            range->symbols[i].name->symbol->value != range->symbols[i].value)
            return false;
    }
    return true;
}

bool recall_range(struct lexer *lexer, struct text text, location where, struct token *token)
{
    struct reader *reader = reader_of_lexer(lexer);
    struct range_cache *cache = &reader->range_cache;
    /* In a managed function, a declaration can change what `x%y` means. A recording needs the symbols. */
    if (reader->statement_count < LINES_BEFORE_CACHES_PAY || reader->managed || reader->recorder.is_on ||
        !text.size)
        return false;
    if (!cache->table)
        cache->table = ARENA_ARRAY(reader->arena, struct remembered_range, REMEMBERED_RANGES);
    struct remembered_range *range = &cache->table[hash_text(text.at, text.size) % REMEMBERED_RANGES];
    if (!still_holds(range, text)) {
        *cache = (struct range_cache){cache->table, range, text, where, count_reports(reader)};
        lexer->recent_name_count = 0;
        return false;
    }
    token->first = range->first;
    token->last = range->last;
    lexer->named_symbol = true;
    return true;
}

void remember_range(struct reader *reader, const struct token *start, int64_t first, int64_t last,
                    const struct token *end)
{
    const struct range_cache *cache = &reader->range_cache;
    const struct lexer *lexer = &reader->lexer;
    if (!cache->missed || cache->where <= start->where || end->where != cache->where + cache->text.size ||
        cache->reports != count_reports(reader) || lexer->recent_name_count > MOST_RECENT_NAMES ||
        memchr(cache->text.at, '"', cache->text.size))
        return;
    struct remembered_range *range = cache->missed;
    range->size = (uint8_t)cache->text.size;
    memcpy(range->text, cache->text.at, cache->text.size);
    range->first = (uint16_t)first;
    range->last = (uint16_t)last;
    range->name_count = (uint8_t)lexer->recent_name_count;
    for (unsigned i = 0; i < range->name_count; i++) {
        range->symbols[i].name = lexer->recent_names[i];
        range->symbols[i].value =
            is_constant(lexer->recent_names[i]) ? lexer->recent_names[i]->symbol->value : 0;
    }
}
