/* Half of a compiler's lines repeat one shortly before them. A line that names no symbol always gives the
 * same instruction, so the last few thousand are remembered, and a repeat is not read again. */
#include "parser/reader.h"

enum { REMEMBERED_LINES = 4096 };

/* A miss costs a tenth of what a line does, so the cache rests after a trial in which it seldom hit. */
enum { TRIAL_LINES = 1024, FEWEST_HITS = TRIAL_LINES / 10, RESTING_LINES = 16 * TRIAL_LINES };

struct remembered {
    struct text line;
    const struct name *mnemonic; /* which may have become a macro since */
    uint32_t hash;
    struct instruction instruction;
};

/* A repeat skips the counting of its registers, which is safe while the counters can only have risen. */
static bool counters_only_rise(const struct reader *reader)
{
    const struct symbol *scalars = reader->counters[FILE_SGPR].name->symbol;
    const struct symbol *vectors = reader->counters[FILE_VGPR].name->symbol;
    return reader->parser.program->target.os == OS_AMDHSA && scalars && scalars->builtin && vectors &&
           vectors->builtin;
}

static bool recall_line(struct reader *reader)
{
    struct line_cache *cache = &reader->line_cache;
    struct program *program = reader->parser.program;
    struct text line = cache->line = lexer_peek_line(&reader->lexer, &cache->where);
    cache->hash = hash_text(line.at, line.size);
    struct remembered *entry = &cache->table[cache->hash % REMEMBERED_LINES];
    if (!entry->mnemonic || entry->hash != cache->hash || entry->line.size != line.size ||
        entry->mnemonic->macro || entry->instruction.wave_size != program->target.wave_size ||
        memcmp(entry->line.at, line.at, line.size) != 0)
        return false;
    entry->line = line; /* the older text may have left memory */
    section_append(
        program, reader->parser.section,
        &(struct item){.kind = ITEM_INSTRUCTION, .where = cache->where, .instruction = entry->instruction});
    lexer_skip_line(&reader->lexer, line);
    return !program->too_large;
}

void recall_next_lines(struct reader *reader)
{
    struct line_cache *cache = &reader->line_cache;
    if (cache->lines_to_rest) {
        cache->lines_to_rest--;
        cache->where = NO_LOCATION;
        return;
    }
    if (reader->parser.program->item_count < LINES_BEFORE_CACHES_PAY || !counters_only_rise(reader))
        return;
    if (!cache->table)
        cache->table = ARENA_ARRAY(reader->arena, struct remembered, REMEMBERED_LINES);
    cache->warnings = count_reports(reader);
    while (recall_line(reader))
        cache->hits++;
    if (++cache->tries == TRIAL_LINES) {
        cache->lines_to_rest = cache->hits < FEWEST_HITS ? RESTING_LINES : 0;
        cache->tries = cache->hits = 0;
    }
}

void remember_instruction(struct reader *reader, const struct instruction *instruction)
{
    struct line_cache *cache = &reader->line_cache;
    if (cache->where == reader->lexer.where && !instruction->pending &&
        cache->warnings == count_reports(reader) && lexer_was_plain(&reader->lexer, cache->line))
        cache->table[cache->hash % REMEMBERED_LINES] =
            (struct remembered){cache->line, reader->lexer.head, cache->hash, *instruction};
}
