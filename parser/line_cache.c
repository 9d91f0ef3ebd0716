/* Half of a compiler's lines repeat one shortly before them, and nearly all lines in macros do. So recent
 * lines are remembered by their text, and a repeat is not scanned or parsed again:
 *
 *   an instruction that names no symbol   always has the same bits
 *   a macro call                          has the same expansion, unless that counts or computes
 *   another statement                     takes the same actions, which are recorded when it is seen again
 */
#include "parser/reader.h"

/* With a quarter as many lines, a quarter more of a compiler's would be parsed. */
enum { REMEMBERED_LINES = 15 << 10, LONGEST_COPY = 72, MOST_RECORDED_STEPS = 64 << 10 };

/* A miss costs a tenth of what a line does, so the cache rests after a trial in which it seldom hit. */
enum { TRIAL_LINES = 1024, FEWEST_HITS = TRIAL_LINES / 10, RESTING_LINES = 16 * TRIAL_LINES };

enum memory { OF_NOTHING, OF_INSTRUCTION, OF_CALL, OF_ACTIONS };

struct remembered {
    const char *text;
    uint32_t size;
    uint8_t memory;
    bool is_condition, alternate_macros;
    struct name *head; /* which may have become a macro since; NULL for an assignment */
    union {
        struct instruction instruction;
        struct expansion expansion;
        struct {
            struct recording recording;
            struct name *assigned;
        };
    };
    char copy[LONGEST_COPY]; /* of a short line, since a large source leaves memory */
};

struct line_table {
    /* Parts of hashes, apart from the entries so that a miss touches little memory. 0 is none. */
    struct {
        uint16_t held;
        uint16_t missed; /* the last that was looked for here in vain */
    } tags[REMEMBERED_LINES];
    struct remembered entries[REMEMBERED_LINES];
};

static uint16_t tag_of(uint32_t hash)
{
    return (uint16_t)(hash >> 16 | 1);
}

/* A repeat skips the counting of its registers, which is safe while the counters can only have risen. */
static bool counters_only_rise(const struct reader *reader)
{
    const struct symbol *scalars = reader->counters[FILE_SGPR].name->symbol;
    const struct symbol *vectors = reader->counters[FILE_VGPR].name->symbol;
    return reader->parser.program->target.os == OS_AMDHSA && scalars && scalars->builtin && vectors &&
           vectors->builtin;
}

static bool still_holds(const struct reader *reader, const struct remembered *entry)
{
    const struct lexer *lexer = &reader->lexer;
    switch (entry->memory) {
    case OF_INSTRUCTION:
        return !entry->head->macro && counters_only_rise(reader) &&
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

static bool is_line(const struct remembered *entry, const struct line *line)
{
    return entry->size == line->text.size && entry->is_condition == line->is_condition &&
           memcmp(entry->size <= LONGEST_COPY ? entry->copy : entry->text, line->text.at, line->text.size) ==
               0;
}

static void repeat(struct reader *reader, const struct remembered *entry, location where)
{
    struct lexer *lexer = &reader->lexer;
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

/* Now and then, which gives back the room of the lines that were displaced. */
static void forget_lines(struct reader *reader)
{
    struct line_table *table = reader->line_cache.table;
    memset(table->tags, 0, sizeof table->tags);
    reader->recorder.steps.count = reader->recorder.tokens.count = 0;
}

static void note_miss(struct reader *reader, uint32_t hash)
{
    struct line_cache *cache = &reader->line_cache;
    if (reader->recorder.steps.count > MOST_RECORDED_STEPS)
        forget_lines(reader);
    cache->has_missed = true;
    cache->hash = hash;
    cache->reports = count_reports(reader);
    uint16_t *missed = &cache->table->tags[hash % REMEMBERED_LINES].missed;
    if (*missed == tag_of(hash))
        start_recording(&reader->recorder);
    *missed = tag_of(hash);
}

/* The next line's entry is fetched while this line is read, which saves a twentieth. */
static void look_ahead(struct line_cache *cache)
{
    const struct text next = lexer_line_after(&cache->line);
    cache->ahead = next.at;
    cache->ahead_hash = hash_text(next.at, next.size);
    const uint32_t slot = cache->ahead_hash % REMEMBERED_LINES;
    __builtin_prefetch(&cache->table->tags[slot]);
    __builtin_prefetch(&cache->table->entries[slot]);
    __builtin_prefetch(cache->table->entries[slot].copy + LONGEST_COPY / 2);
}

static bool recall_line(struct reader *reader)
{
    struct line_cache *cache = &reader->line_cache;
    const struct line_table *table = cache->table;
    struct line *line = &cache->line;
    if (!lexer_peek_line(&reader->lexer, line))
        return false;
    const uint32_t hash =
        line->text.at == cache->ahead ? cache->ahead_hash : hash_text(line->text.at, line->text.size);
    const uint32_t slot = hash % REMEMBERED_LINES;
    const struct remembered *entry = &table->entries[slot];
    look_ahead(cache);
    if (table->tags[slot].held != tag_of(hash) || !is_line(entry, line) || !still_holds(reader, entry)) {
        note_miss(reader, hash);
        return false;
    }
    lexer_skip_line(&reader->lexer, line);
    repeat(reader, entry, line->where);
    return true;
}

void recall_next_lines(struct reader *reader)
{
    struct line_cache *cache = &reader->line_cache;
    if (cache->lines_to_rest) {
        cache->lines_to_rest--;
        return;
    }
    if (reader->statement_count < LINES_BEFORE_CACHES_PAY)
        return;
    if (!cache->table) {
        cache->table = arena_resize(reader->arena, NULL, sizeof *cache->table);
        forget_lines(reader);
    }
    /* In a managed function, a declaration can change what `x%y` means. */
    while (!reader->managed && recall_line(reader))
        cache->hits++;
    if (++cache->tries == TRIAL_LINES) {
        cache->lines_to_rest = cache->hits < FEWEST_HITS ? RESTING_LINES : 0;
        cache->tries = cache->hits = 0;
    }
}

/* The entry for the statement that has just been read, if that was the line last missed. Else NULL. */
static struct remembered *new_entry(struct reader *reader, enum memory memory)
{
    const struct line_cache *cache = &reader->line_cache;
    if (!cache->has_missed || !lexer_has_read(&reader->lexer, &cache->line) ||
        cache->reports != count_reports(reader))
        return NULL;
    struct line_table *table = cache->table;
    const uint32_t slot = cache->hash % REMEMBERED_LINES;
    struct remembered *entry = &table->entries[slot];
    table->tags[slot].held = tag_of(cache->hash);
    entry->text = cache->line.text.at;
    entry->size = cache->line.text.size;
    if (entry->size <= LONGEST_COPY)
        memcpy(entry->copy, entry->text, entry->size);
    entry->memory = (uint8_t)memory;
    entry->is_condition = cache->line.is_condition;
    entry->head = reader->lexer.head;
    return entry;
}

void remember_instruction(struct reader *reader, const struct instruction *instruction)
{
    if (instruction->pending || reader->lexer.named_symbol || !reader->line_cache.has_missed ||
        !counters_only_rise(reader))
        return;
    struct remembered *entry = new_entry(reader, OF_INSTRUCTION);
    if (entry) {
        entry->instruction = *instruction;
        /* It needs no recording if it is displaced and comes again. */
        reader->line_cache.table->tags[reader->line_cache.hash % REMEMBERED_LINES].missed = 0;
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
