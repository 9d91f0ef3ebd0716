#include "tests/instructions.h"

#include <check.h>

#include "lib/pipeline.h"
#include "passes/flow/function.h"

uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

void fill_form(unsigned form, uint64_t *state, uint32_t words[MAX_INSTRUCTION_WORDS])
{
    static const uint32_t likely[] = {0, 0, 1, 2, 3, 4, 8, 15, 124, 128, 193, 256, 260, 264, 288};
    const struct encoding *encoding = form_encoding(form);
    memcpy(words, encoding->preset, sizeof encoding->preset);
    words[3] = words[4] = 0;
    for (unsigned i = 0; i < encoding->slot_count; i++) {
        const struct slot *slot = &isa_slots[encoding->first_slot + i];
        if (!(slot->flags & SLOT_MODIFIER) || slot->flags & SLOT_REQUIRED || next_random(state) % 4 == 0)
            set_bits(words, slot->bits, likely[next_random(state) % COUNT_OF(likely)]);
        if (slot->word == WORD_DPP_CTRL)
            set_bits(words, slot->bits, next_random(state) % 2 * 0x151);
    }
    uint64_t fixed = encoding->fixed_mask,
             bits = isa_forms[form].op_bits | encoding->preset[0] | (uint64_t)encoding->preset[1] << 32;
    for (unsigned word = 0; word < 2; word++)
        words[word] =
            (words[word] & ~(uint32_t)(fixed >> 32 * word)) | (uint32_t)((bits & fixed) >> 32 * word);
}

static void bind_first(struct function *function, void *operation)
{
    const struct instruction *instruction = function->nodes[0].code;
    ck_assert_msg(operation_bind(&function->target, instruction, instruction->partner, operation),
                  "%s has no semantics", isa_name(instruction));
}

struct operation operation_from_text(const char *processor, const char *text)
{
    struct job job;
    job_init(&job);
    const char *source = arena_format(&job.arena, "%s\ns_endpgm\n", text), *features = strchr(processor, ' ');
    struct request request = {
        .output = OUTPUT_RELOCATABLE,
        .target = {.processor = arena_format(&job.arena, "%.*s", (int)strcspn(processor, " "), processor),
                   .features = features ? features + 1 : NULL}};
    *VEC_PUSH(&job.arena, &request.inputs) =
        (struct file_contents){"example.s", source, .size = strlen(source)};
    struct result result = {0};
    const enum outcome outcome = pipeline_run(&job, &request, &result);
    ck_assert_msg(outcome == OUTCOME_SUCCESS, "%s: %s", text, VEC_LAST(&job.diags.all)->message);
    struct operation operation = {0};
    visit_functions(result.programs[0], bind_first, &operation);
    arena_reset(&job.arena);
    return operation;
}

void prepare_rows(const struct operation *operation, unsigned wave_size, struct operation_rows *rows)
{
    const struct reg written = operation->result.count ? operation->result : operation->flags_out;
    const bool is_scalar = operation->result.count ? written.first < REG_V0 : written.first == REG_SCC;
    memset(rows, 0, sizeof *rows);
    rows->values = (struct lane_values){.previous = (const lane_row *)rows->previous,
                                        .result = rows->result,
                                        .lanes = is_scalar ? 1 : wave_size,
                                        .mode = USUAL_MODE};
    for (unsigned i = 0; i < operation->source_count; i++) {
        const struct operation_source *source = &operation->sources[i];
        rows->values.sources[i] = (const lane_row *)rows->sources[i];
        for (unsigned dword = 0; source->is_constant && dword < source->reg.count; dword++) {
            for (unsigned lane = 0; lane < MAX_LANES; lane++)
                rows->sources[i][dword][lane] = (uint32_t)(source->constant >> dword % 2 * 32);
        }
    }
}

bool are_alike(const struct instruction *a, const struct instruction *b)
{
    const struct footprint x = a->footprint, y = b->footprint;
    return memcmp(a->words, b->words, sizeof a->words) == 0 && a->form == b->form &&
           a->partner == b->partner && a->size == b->size && a->wave_size == b->wave_size &&
           a->address_dwords == b->address_dwords && a->pending == b->pending && x.sgprs == y.sgprs &&
           x.vgprs == y.vgprs && x.agprs == y.agprs && x.vcc == y.vcc && x.flat_scratch == y.flat_scratch;
}
