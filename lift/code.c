/* Decodes each function in its own wave size, and tells the padding between functions from code. */
#include "base/bisect.h"
#include "isa/effects/operands.h"
#include "lift/lifter.h"
#include "program/layout.h"

enum { SHORTEST_FILL_WORDS = 4, WAVE32 = 32, WAVE64 = 64, MAX_RESERVED = 1 << 20 };

/* The bytes from one function's start to the next one's. */
struct code_range {
    struct draft *draft;
    struct symbol *symbol; /* NULL for code before the first function */
    uint32_t start, end;
    uint32_t first_symbol, first_instruction; /* in the draft */
    location where;
};

static bool starts_function(const struct lifter *lifter, const struct symbol *symbol)
{
    return symbol->type == STT_FUNC || lifter->kernel_waves[symbol->index];
}

bool lift_starts_function(const struct lifter *lifter, const struct draft *draft, uint32_t offset)
{
    uint32_t at = 0;
    BISECT(at, draft->symbols.count, i, draft->symbols.at[i]->value < offset);
    return at < draft->symbols.count && draft->symbols.at[at]->value == offset &&
           starts_function(lifter, draft->symbols.at[at]);
}

uint32_t lift_function_start(const struct draft *draft, uint32_t offset)
{
    uint32_t next = 0;
    BISECT(next, draft->function_starts.count, i, draft->function_starts.at[i] <= offset);
    return next ? draft->function_starts.at[next - 1] : 0;
}

static void decode_range(struct lifter *lifter, const struct code_range *function,
                         const struct target *target, uint32_t at, uint32_t end, struct decoding_tally *tally)
{
    lift_decode(lifter, target, (struct byte_range){function->draft, at, end},
                function->where ? function->where + at - function->start : NO_LOCATION, tally);
}

/* Decoding starts afresh at each symbol, and skips those that are data. */
static struct decoding_tally decode(struct lifter *lifter, const struct code_range *function,
                                    unsigned wave_size)
{
    struct draft *draft = function->draft;
    struct target target = lifter->program->target;
    target.wave_size = (uint8_t)wave_size;
    draft->code.count = function->first_instruction;
    struct decoding_tally tally = {0};
    uint32_t at = function->start;
    for (uint32_t i = function->first_symbol; i < draft->symbols.count; i++) {
        const struct symbol *symbol = draft->symbols.at[i];
        uint32_t offset = (uint32_t)symbol->value;
        if (offset >= function->end)
            break;
        decode_range(lifter, function, &target, at, offset, &tally);
        uint32_t data_end = offset;
        if (symbol->type == STT_OBJECT && !lifter->kernel_waves[symbol->index])
            data_end =
                symbol->size < function->end - offset ? offset + (uint32_t)symbol->size : function->end;
        at = data_end > at ? data_end : at;
    }
    decode_range(lifter, function, &target, at, function->end, &tally);
    return tally;
}

static void decode_by_evidence(struct lifter *lifter, const struct code_range *function)
{
    unsigned usual = lifter->usual_wave_size ? lifter->usual_wave_size : WAVE32;
    unsigned other = usual == WAVE32 ? WAVE64 : WAVE32;
    const struct decoding_tally tally = decode(lifter, function, usual);
    const uint32_t failures = tally.failures;
    const int64_t evidence = tally.mask_evidence;
    lifter->wave64_majority += (evidence > 0) - (evidence < 0);
    if (!evidence && !failures)
        *VEC_PUSH(lifter->arena, &lifter->undecided) =
            (struct byte_range){function->draft, function->start, function->end};
    if (evidence && (evidence > 0 ? WAVE64 : WAVE32) == other)
        decode(lifter, function, other);
    else if (!evidence && failures && decode(lifter, function, other).failures >= failures)
        decode(lifter, function, usual);
}

static unsigned stated_wave_size(const struct lifter *lifter, const struct symbol *symbol)
{
    if (!target_has(&lifter->program->target, FEATURE_WAVE32))
        return WAVE64;
    return symbol && lifter->kernel_waves[symbol->index] ? lifter->kernel_waves[symbol->index]
                                                         : lifter->options->wave_size;
}

static uint32_t word_before(const struct draft *draft, uint32_t offset)
{
    return (uint32_t)load_little_endian(draft->section->bytes + offset - DWORD_SIZE, DWORD_SIZE);
}

bool lift_is_padding(const struct lifter *lifter, const struct draft *draft, uint32_t end)
{
    const struct item *item = lift_instruction_at(draft, end - DWORD_SIZE);
    uint32_t word = word_before(draft, end);
    return !word || word == isa_nop(&lifter->program->target).words[0] ||
           (item && isa_action(&item->instruction) == DOES_END_CODE);
}

/* Where the run of one padding word starts that ends at `end`; no lower than `floor`. */
static uint32_t padding_start(const struct lifter *lifter, const struct draft *draft, uint32_t floor,
                              uint32_t end)
{
    uint32_t start = end;
    if (end % DWORD_SIZE || end < floor + DWORD_SIZE || !lift_is_padding(lifter, draft, end))
        return end;
    for (; start >= floor + DWORD_SIZE && word_before(draft, start) == word_before(draft, end);
         start -= DWORD_SIZE) {
        const struct item *item = lift_instruction_at(draft, start - DWORD_SIZE);
        if (draft->claimed[start - 1] || draft->claimed[start - DWORD_SIZE] ||
            (item && item->instruction.size > DWORD_SIZE))
            break;
    }
    return start;
}

static void replace_code(struct lifter *lifter, struct draft *draft, const struct item *padding)
{
    while (draft->code.count && VEC_LAST(&draft->code)->offset >= padding->offset)
        draft->code.count--;
    lift_mark(lifter, draft, item_size(padding, padding->offset) ? RANK_CONTENTS : RANK_EMPTY_GAP, padding);
}

/* Makes an alignment of the padding before `next`, if one gives the same bytes. Returns where that starts. */
static uint32_t lift_alignment(struct lifter *lifter, struct draft *draft, uint32_t floor,
                               const struct symbol *next)
{
    uint32_t end = (uint32_t)next->value, start = padding_start(lifter, draft, floor, end);
    bool is_kernel = lifter->kernel_waves[next->index];
    uint32_t boundary = is_kernel ? ENTRY_ALIGNMENT : DWORD_SIZE;
    while (!is_kernel && boundary <= end - start && boundary < draft->section->alignment &&
           end % (2 * boundary) == 0)
        boundary *= 2;
    if (end % boundary || boundary > draft->section->alignment || boundary == DWORD_SIZE)
        return end;
    start = end - (end - start) % boundary;
    uint32_t nop = isa_nop(&lifter->program->target).words[0];
    uint32_t pattern = start < end ? word_before(draft, end) : nop;
    struct item item = {.kind = ITEM_ALIGN, .offset = start, .align = {.boundary = boundary, .width = 1}};
    if (pattern == nop) {
        item.align.with_nops = true;
    } else {
        item.align.pattern = pattern;
        item.align.width = DWORD_SIZE;
    }
    replace_code(lifter, draft, &item);
    return start;
}

static void lift_padding(struct lifter *lifter, const struct code_range *function, uint32_t next_symbol)
{
    struct draft *draft = function->draft;
    uint32_t floor = function->start, end = function->end;
    for (uint32_t i = function->first_symbol; i < next_symbol; i++) {
        const struct symbol *symbol = draft->symbols.at[i];
        uint32_t offset = (uint32_t)symbol->value;
        uint32_t symbol_end = symbol->size < end - offset ? offset + (uint32_t)symbol->size : end;
        if (offset < end && symbol_end > floor)
            floor = symbol_end;
    }
    if (next_symbol < draft->symbols.count)
        end = lift_alignment(lifter, draft, floor, draft->symbols.at[next_symbol]);
    uint32_t start = padding_start(lifter, draft, floor, end), words = (end - start) / DWORD_SIZE;
    if (words >= SHORTEST_FILL_WORDS)
        replace_code(lifter, draft,
                     &(struct item){
                         .kind = ITEM_FILL,
                         .offset = start,
                         .fill = {.pattern = word_before(draft, end), .count = words, .width = DWORD_SIZE}});
}

static void lift_function(struct lifter *lifter, struct code_range *function, uint32_t next_symbol)
{
    const struct draft *draft = function->draft;
    const struct symbol *named = function->symbol;
    if (!named && draft->symbols.count && !draft->symbols.at[0]->value)
        named = draft->symbols.at[0];
    const char *file = lifter->options->file_name ? lifter->options->file_name : lifter->program->path;
    const char *name =
        arena_format(lifter->arena, "%s:%s", file, (named ? named->name : draft->section->name)->text);
    function->where = sources_add(
        &lifter->program->job->sources,
        (struct source){.name = name, .size = function->end - function->start, .kind = SOURCE_CODE});
    function->first_instruction = draft->code.count;
    *VEC_PUSH(lifter->scratch, &function->draft->function_starts) = function->start;
    lift_add_jump(lifter, function->draft, function->symbol ? FROM_CALLER : FROM_ANYWHERE, function->start);
    unsigned wave_size = stated_wave_size(lifter, function->symbol);
    if (wave_size)
        decode(lifter, function, wave_size);
    else
        decode_by_evidence(lifter, function);
    lift_padding(lifter, function, next_symbol);
}

/* Reads the instructions in the other wave size, and says whether all of them can be. */
static bool reread(struct lifter *lifter, const struct byte_range *range, const struct target *target,
                   bool keep)
{
    const struct draft *draft = range->draft;
    struct item *item = lift_instruction_at(draft, range->start);
    for (; item && item < draft->code.at + draft->code.count && item->offset < range->end; item++) {
        struct instruction again;
        if (isa_decode(lifter->decoder, target, draft->section->bytes + item->offset, item->instruction.size,
                       &again) != DECODED_EXACTLY ||
            again.size != item->instruction.size)
            return false;
        if (keep)
            item->instruction = again;
    }
    return true;
}

void lift_settle_wave_sizes(struct lifter *lifter)
{
    struct target target = lifter->program->target;
    target.wave_size = WAVE64;
    if (lifter->usual_wave_size || lifter->wave64_majority <= 0)
        return;
    VEC_EACH (range, &lifter->undecided) {
        if (reread(lifter, range, &target, false))
            reread(lifter, range, &target, true);
    }
}

void lift_code(struct lifter *lifter, struct draft *draft)
{
    if (!(draft->section->flags & SHF_EXECINSTR) || !draft->section->bytes)
        return;
    /* Room that is not used costs nothing, while an array that grows loses its huge pages. */
    VEC_RESERVE(lifter->arena, &draft->code,
                draft->section->size / DWORD_SIZE < MAX_RESERVED ? draft->section->size / DWORD_SIZE
                                                                 : MAX_RESERVED);
    draft->numbers = ARENA_ARRAY(lifter->scratch, uint32_t, draft->section->size / DWORD_SIZE + 1);
    struct code_range function = {.draft = draft};
    for (uint32_t i = 0, first_here = 0; i < draft->symbols.count; i++) {
        struct symbol *symbol = draft->symbols.at[i];
        if (symbol->value != draft->symbols.at[first_here]->value)
            first_here = i;
        if (!starts_function(lifter, symbol))
            continue;
        if (symbol->value > function.start) {
            function.end = (uint32_t)symbol->value;
            lift_function(lifter, &function, i);
            function = (struct code_range){.draft = draft, .start = function.end, .first_symbol = first_here};
        }
        if (!function.symbol || lifter->kernel_waves[symbol->index])
            function.symbol = symbol;
    }
    function.end = draft->section->size;
    lift_function(lifter, &function, draft->symbols.count);
}
