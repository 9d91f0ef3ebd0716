/* Which bits of a result depend on unwritten bits?
 *
 * The operation is run again with those bits changed, and whatever changes with them is unwritten. So no
 * instruction needs a rule of its own, and a bit that is masked away, shifted out or not selected passes
 * nothing on. A product, comparison or minimum might hide a dependence behind the value of another source, so
 * there the written bits are replaced too. */
#include "sim/alu.h"

/* The sources, and then the destination's earlier value. */
struct trial_input {
    const lane_row *values;
    lane_row *unwritten, *trial; /* NULL if every bit is written */
    unsigned dwords;
    unsigned twin; /* the first input that is the same register */
};

struct trials {
    struct machine *machine;
    struct computation *computation;
    struct trial_input inputs[MAX_SOURCES + 1];
    unsigned count, lanes;
};

static bool read_unwritten(const struct trials *trials, const struct wave *wave, struct reg reg,
                           const uint8_t *origins, lane_row *rows)
{
    const uint64_t lanes = trials->computation->lanes;
    const uint64_t scalar = is_vector(reg) ? 0 : read_scalar(wave, reg).unwritten;
    if (is_vector(reg) ? !(doubted_lanes(wave, reg) & (origins ? UINT64_MAX : lanes)) : !scalar)
        return false;
    for (unsigned dword = 0; dword < reg.count; dword++) {
        memset(rows[dword], 0, trials->lanes * sizeof(uint32_t));
        EACH_LANE (lane, lanes) {
            const uint64_t origin = origins ? origins[lane] : lane;
            rows[dword][lane] = !is_vector(reg) ? (uint32_t)(scalar >> dword % 2 * 32)
                                : origin == NO_LANE
                                    ? 0
                                    : unwritten_bits(wave, reg.first - REG_V0 + dword, origin);
        }
    }
    return true;
}

static void add_input(struct trials *trials, const struct wave *wave, struct reg reg, bool is_constant,
                      const lane_row *values)
{
    const struct computation *computation = trials->computation;
    const unsigned index = trials->count++;
    struct trial_input *input = &trials->inputs[index];
    *input = (struct trial_input){values, trials->machine->unwritten_sources[index],
                                  trials->machine->trial_sources[index], reg.count, index};
    if (is_constant ||
        !read_unwritten(trials, wave, reg, index ? NULL : computation->origins, input->unwritten))
        input->unwritten = NULL;
    for (unsigned i = index; i-- && !computation->origins;) {
        if (trials->inputs[i].values == values)
            input->twin = i;
    }
}

/* `base` replaces the written bits, unless it is 0. Inputs take the two `fills` in turn. */
static uint64_t run_trial(struct trials *trials, uint32_t base, const uint32_t fills[2], lane_row *result)
{
    const struct operation *operation = trials->computation->operation;
    struct lane_values values = trials->computation->values;
    for (unsigned i = 0; i < trials->count; i++) {
        const struct trial_input *input = &trials->inputs[i];
        if (!input->unwritten && !base)
            continue;
        for (unsigned dword = 0; dword < input->dwords; dword++) {
            for (unsigned lane = 0; lane < trials->lanes; lane++) {
                const uint32_t unwritten = input->unwritten ? input->unwritten[dword][lane] : 0;
                input->trial[dword][lane] = ((base ? base : input->values[dword][lane]) & ~unwritten) |
                                            (fills[input->twin % 2] & unwritten);
            }
        }
        *(i < operation->source_count ? &values.sources[i] : &values.previous) =
            (const lane_row *)input->trial;
    }
    values.result = result;
    operation->run(operation, &values);
    return values.flags_out;
}

static void compare_trial(struct trials *trials, uint32_t base, const uint32_t fills[2], lane_row *expected,
                          uint64_t expected_flags)
{
    struct computation *computation = trials->computation;
    lane_row *result = trials->machine->trial_results[0];
    computation->unwritten_flags |= run_trial(trials, base, fills, result) ^ expected_flags;
    for (unsigned dword = 0; dword < computation->operation->result.count; dword++) {
        for (unsigned lane = 0; lane < trials->lanes; lane++)
            computation->unwritten[dword][lane] |= result[dword][lane] ^ expected[dword][lane];
    }
}

static void vary_unwritten_bits(struct trials *trials)
{
    static const uint32_t fills[][2] = {
        {0, 0}, {UINT32_MAX, UINT32_MAX}, {UINT32_MAX, 0}, {0, UINT32_MAX}, {0x5b6a4d35, 0xcad5b6cb}};
    const struct lane_values *values = &trials->computation->values;
    for (unsigned i = 0; i < COUNT_OF(fills); i++)
        compare_trial(trials, 0, fills[i], values->result, values->flags_out);
}

/* The bases are ordinary numbers in every float format, one positive and one negative. */
static void vary_all_bits(struct trials *trials)
{
    static const uint32_t bases[] = {0x3f9d3c55, 0xc062c3aa};
    static const uint32_t fills[][2] = {{0, UINT32_MAX}, {UINT32_MAX, 0}, {0x7b6a7a36, 0x7b6a7a36}};
    lane_row *expected = trials->machine->trial_results[1];
    for (const uint32_t *base = bases; base < bases + COUNT_OF(bases); base++) {
        const uint64_t flags = run_trial(trials, *base, (uint32_t[]){*base, *base}, expected);
        for (unsigned i = 0; i < COUNT_OF(fills); i++)
            compare_trial(trials, *base, fills[i], expected, flags);
    }
}

/* A copy keeps padding, and a write to part of an unwritten register leaves some. */
static uint64_t padded_lanes(const struct trials *trials, const struct wave *wave, bool is_move)
{
    const struct operation *operation = trials->computation->operation;
    if (is_move && trials->inputs[0].unwritten && is_vector(operation->sources[0].reg))
        return wave->doubts[operation->sources[0].reg.first - REG_V0].padded;
    for (unsigned i = 0; i < operation->source_count; i++) {
        if (trials->inputs[i].unwritten)
            return 0;
    }
    return trials->machine->step->traits & (TRAIT_PARTIAL_WRITE | TRAIT_SDWA) ? UINT64_MAX : 0;
}

void find_unwritten(struct machine *machine, const struct wave *wave, struct computation *computation)
{
    const struct operation *operation = computation->operation;
    struct trials trials = {machine, computation, .lanes = computation->values.lanes};
    for (unsigned i = 0; i < operation->source_count; i++)
        add_input(&trials, wave, operation->sources[i].reg, operation->sources[i].is_constant,
                  computation->values.sources[i]);
    if (operation->reads_result)
        add_input(&trials, wave, operation->result, false, computation->values.previous);

    /* An unwritten carry or condition spoils all of its lane. */
    const uint64_t spoiled = operation->flags_in.count ? read_scalar(wave, operation->flags_in).unwritten : 0;
    for (unsigned dword = 0; dword < operation->result.count; dword++) {
        for (unsigned lane = 0; lane < trials.lanes; lane++)
            computation->unwritten[dword][lane] = spoiled >> lane & 1 ? UINT32_MAX : 0;
    }
    computation->has_unwritten = true;
    computation->unwritten_flags = spoiled;
    computation->padded =
        padded_lanes(&trials, wave, isa_action(&machine->step->instruction) == DOES_MOVE) & ~spoiled;
    if (operation->absorbs)
        vary_all_bits(&trials);
    else
        vary_unwritten_bits(&trials);
}
