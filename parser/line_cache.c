/* Half of a compiler's lines repeat one shortly before them, and nearly all lines in macros do. So recent
 * lines are remembered by their text, and a repeat is not scanned or parsed again:
 *
 *   an instruction      has the same bits; if it names symbols, only until the next assignment
 *   a macro call        has the same expansion, unless that counts or computes
 *   another statement   takes the same actions, which are recorded when it is seen again
 */
#include "base/number_map.h"
#include "parser/reader.h"

/* With the index they fill one huge page. When they are full, the cache starts afresh. */
enum { ENTRY_BYTES = 1900 << 10, SLOTS = 32 << 10 };
_Static_assert((int)ENTRY_BYTES <= (int)MOST_TEXT_TABLE_BYTES, "a slot reaches every entry");

/* For a source of a thousand lines, that memory would add a fifth to the time. */
enum { STATEMENTS_BEFORE_IT_PAYS = 4096 };
enum { LONGEST_LINE = 1024, MOST_RECORDED_STEPS = 64 << 10, RECENT_MISSES = 16 << 10 };

/* A miss costs a tenth of what a line does, so the cache rests after a trial in which it seldom hit. */
enum { TRIAL_LINES = 1024, FEWEST_HITS = TRIAL_LINES / 10, RESTING_LINES = 16 * TRIAL_LINES };

enum memory { OF_NOTHING, OF_INSTRUCTION, OF_CALL, OF_ACTIONS };

struct remembered {
    struct name *head; /* which may have become a macro since; NULL for an assignment */
    union {
        struct instruction instruction;
        struct expansion expansion;
        struct {
            struct recording recording;
            struct name *assigned;
        };
    };
    uint32_t assignments; /* for an instruction that names symbols, the program's at the time; else 0 */
    uint8_t memory;
    bool is_condition, alternate_macros;
};

/* Expansions that are alike share their text, so their lines are known by their addresses. With the
 * same in lexer/lines.c for skipped branches, that takes a tenth off the time of macros. */
struct known_place {
    const char *start, *end;
    const struct remembered *entry;
};

enum { KNOWN_PLACES = 512 };

/* A repeat skips the counting of its registers, which is safe while the counters can only have risen. */
static bool counters_only_rise(const struct reader *reader)
{
    const struct symbol *scalars = reader->counters[FILE_SGPR].name->symbol;
    const struct symbol *vectors = reader->counters[FILE_VGPR].name->symbol;
    return reader->parser.program->target.os == OS_AMDHSA && scalars && scalars->builtin && vectors &&
           vectors->builtin;
}

static inline bool still_holds(const struct reader *reader, const struct remembered *entry)
{
    const struct lexer *lexer = &reader->lexer;
    if (entry->is_condition != lexer_at_condition(lexer))
        return false;
    switch (entry->memory) {
    case OF_INSTRUCTION:
        return !entry->head->macro && counters_only_rise(reader) &&
               (!entry->assignments || entry->assignments == reader->parser.program->assignments) &&
               entry->instruction.wave_size == reader->parser.program->target.wave_size;
    case OF_CALL:
        return entry->head->macro == entry->expansion.macro && !lexer->ignores_macros &&
               entry->alternate_macros == lexer->alternate_macros;
    case OF_ACTIONS:
        return !entry->head || !entry->head->macro;
    default:
        return false;
    }
}

static inline void repeat(struct reader *reader, const struct remembered *entry, const char *start,
                          const char *end)
{
    struct lexer *lexer = &reader->lexer;
    const location where = lexer_location(lexer, start);
    lexer_skip_line(lexer, end);
    lexer_begin_statement(lexer, entry->head, where);
    if (entry->memory == OF_ACTIONS) {
        lexer->assigned = entry->assigned;
        play_recording(reader, entry->recording);
        return;
    }
    if (entry->memory == OF_CALL)
        lexer_expand_again(lexer, &entry->expansion);
    else
        section_append_instruction(reader->parser.program, reader->parser.section, &entry->instruction, NULL,
                                   where);
    end_statement(reader);
}

static void forget_lines(struct reader *reader)
{
    struct line_cache *cache = &reader->line_cache;
    text_table_clear(&cache->table);
    memset(cache->recent_misses, 0, RECENT_MISSES * sizeof *cache->recent_misses);
    memset(cache->places, 0, KNOWN_PLACES * sizeof *cache->places);
    reader->recorder.steps.count = reader->recorder.tokens.count = 0;
}

static bool is_full(const struct reader *reader)
{
    return !text_table_has_room(&reader->line_cache.table, LONGEST_LINE, sizeof(struct remembered)) ||
           reader->recorder.steps.count > MOST_RECORDED_STEPS;
}

static void note_miss(struct reader *reader, struct text_slot *slot, struct remembered *entry, uint32_t hash)
{
    struct line_cache *cache = &reader->line_cache;
    if (cache->line.text.size > LONGEST_LINE)
        return;
    cache->missed = slot;
    cache->entry = entry;
    cache->hash = hash;
    cache->is_condition = lexer_at_condition(&reader->lexer);
    cache->reports = count_reports(reader);
    cache->assignments = reader->parser.program->assignments;
    uint16_t *missed = &cache->recent_misses[hash % RECENT_MISSES];
    if (*missed == text_tag(hash))
        start_recording(&reader->recorder);
    *missed = (uint16_t)text_tag(hash);
}

/* The next line's slot is fetched while this line is read. */
static void look_ahead(struct line_cache *cache)
{
    cache->next_hash = hash_text(cache->line.next.at, cache->line.next.size);
    __builtin_prefetch(text_table_home(&cache->table, cache->next_hash));
}

static struct known_place *place_of(const struct line_cache *cache, const char *start)
{
    return &cache->places[hash_number((uintptr_t)start) % KNOWN_PLACES];
}

static bool recall_by_place(struct reader *reader)
{
    const char *start = lexer_inner_line(&reader->lexer);
    const struct known_place *place = place_of(&reader->line_cache, start);
    if (!start || place->start != start || !still_holds(reader, place->entry))
        return false;
    repeat(reader, place->entry, start, place->end);
    return true;
}

static bool recall_by_text(struct reader *reader)
{
    struct line_cache *cache = &reader->line_cache;
    struct line *line = &cache->line;
    const char *expected = line->next.at;
    if (!lexer_peek_line(&reader->lexer, line))
        return false;
    const uint32_t hash =
        line->text.at == expected ? cache->next_hash : hash_text(line->text.at, line->text.size);
    look_ahead(cache);
    struct text_slot *slot;
    struct remembered *entry = text_table_find(&cache->table, line->text, hash, &slot);
    if (!entry || !still_holds(reader, entry)) {
        note_miss(reader, slot, entry, hash);
        return false;
    }
    if (lexer_is_nested(&reader->lexer))
        *place_of(cache, line->text.at) = (struct known_place){line->text.at, line->end, entry};
    repeat(reader, entry, line->text.at, line->end);
    return true;
}

void recall_next_lines(struct reader *reader)
{
    struct line_cache *cache = &reader->line_cache;
    if (cache->lines_to_rest) {
        cache->lines_to_rest--;
        return;
    }
    if (reader->statement_count < STATEMENTS_BEFORE_IT_PAYS)
        return;
    if (!cache->table.slots) {
        text_table_start(&cache->table, reader->arena, SLOTS, ENTRY_BYTES);
        cache->recent_misses = ARENA_ARRAY(reader->arena, uint16_t, RECENT_MISSES);
        cache->places = ARENA_ARRAY(reader->arena, struct known_place, KNOWN_PLACES);
    } else if (is_full(reader)) {
        forget_lines(reader);
    }
    /* In a managed function, a declaration can change what `x%y` means. */
    while (!reader->managed &&
           ((lexer_is_nested(&reader->lexer) && recall_by_place(reader)) || recall_by_text(reader)))
        cache->hits++;
    if (++cache->tries == TRIAL_LINES) {
        cache->lines_to_rest = cache->hits < FEWEST_HITS ? RESTING_LINES : 0;
        cache->tries = cache->hits = 0;
    }
}

/* The entry for the statement that has just been read, if that was the line last missed. Else NULL. */
static struct remembered *new_entry(struct reader *reader, enum memory memory)
{
    struct line_cache *cache = &reader->line_cache;
    if (!cache->missed || !lexer_has_read(&reader->lexer, &cache->line) ||
        cache->reports != count_reports(reader))
        return NULL;
    if (!cache->entry)
        cache->entry = text_table_add(&cache->table, cache->missed, cache->line.text, cache->hash,
                                      sizeof(struct remembered));
    struct remembered *entry = cache->entry;
    entry->memory = (uint8_t)memory;
    entry->is_condition = cache->is_condition;
    entry->head = reader->lexer.head;
    return entry;
}

void remember_instruction(struct reader *reader, const struct instruction *instruction)
{
    /* A line that is being recorded has outlived its symbols' values before. */
    if (!reader->line_cache.missed || instruction->pending ||
        (reader->lexer.named_symbol && reader->recorder.is_on) || !counters_only_rise(reader))
        return;
    struct remembered *entry = new_entry(reader, OF_INSTRUCTION);
    if (entry) {
        entry->instruction = *instruction;
        entry->assignments = reader->lexer.named_symbol ? reader->line_cache.assignments : 0;
    }
}

void remember_recording(struct reader *reader, struct recording recording)
{
    struct remembered *entry = new_entry(reader, OF_ACTIONS);
    if (entry) {
        entry->recording = recording;
        entry->assigned = reader->lexer.assigned;
    }
}

void read_call(struct reader *reader)
{
    struct remembered *entry = new_entry(reader, OF_CALL);
    const struct expansion expansion = lexer_expand_call(&reader->lexer);
    if (entry) {
        entry->memory = expansion.macro ? OF_CALL : OF_NOTHING;
        entry->expansion = expansion;
        entry->alternate_macros = reader->lexer.alternate_macros;
    }
    end_statement(reader);
}
