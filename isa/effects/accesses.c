#include "isa/effects/accesses.h"

enum { MAX_POSITIONS = 5 };

static bool has_result(const struct operand *operands, unsigned count)
{
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->writes && operand->field != WORD_NONE)
            return true;
    }
    return false;
}

static struct access access_on(const struct target *target, enum counter counter, enum access_kind kind,
                               enum queue queue)
{
    return (struct access){kind, isa_counter(target, counter), queue};
}

static enum queue export_queue(const struct target *target, const struct instruction *export)
{
    const int32_t code = (int32_t)isa_field(export, WORD_TARGET);
    int32_t first;
    if (names_value(NAMES_EXPORT_TARGET, target, WORD_PARAM0, &first) && code >= first)
        return QUEUE_PARAMETER_EXPORTS;
    names_value(NAMES_EXPORT_TARGET, target, WORD_POS0, &first);
    return code >= first && code < first + MAX_POSITIONS ? QUEUE_POSITION_EXPORTS : QUEUE_OTHER_EXPORTS;
}

static struct access memory_access(const struct target *target, enum counter counter, uint64_t traits)
{
    enum access_kind kind = counter == COUNTER_SAMPLE  ? ACCESS_SAMPLE
                            : counter == COUNTER_BVH   ? ACCESS_BVH
                            : counter == COUNTER_STORE ? ACCESS_STORE
                            : traits & TRAIT_TO_LDS    ? ACCESS_LOAD_TO_LDS
                                                       : ACCESS_LOAD;
    return access_on(target, counter, kind, QUEUE_MEMORY);
}

unsigned isa_accesses(const struct target *target, const struct instruction *instruction,
                      const struct operand *operands, unsigned count, struct access out[MAX_ACCESSES])
{
    const unsigned kinds = isa_counter_kinds(instruction);
    if (!kinds)
        return 0;
    const uint64_t traits = isa_traits(instruction);
    const enum counter counter = (enum counter)__builtin_ctz(kinds);
    if (traits & TRAIT_GDS) {
        out[0] = access_on(target, COUNTER_DS, ACCESS_GDS, QUEUE_GDS);
        out[1] = access_on(target, COUNTER_EXP, ACCESS_GDS_SOURCES, QUEUE_GDS);
        return 2;
    }
    if (traits & TRAIT_FLAT && kinds >> COUNTER_DS & 1) {
        const bool is_ordered = !target_has(target, FEATURE_UNORDERED_FLAT);
        out[0] = access_on(target, counter, ACCESS_FLAT, is_ordered ? QUEUE_MEMORY : QUEUE_NONE);
        out[1] = access_on(target, COUNTER_DS, ACCESS_FLAT, is_ordered ? QUEUE_LDS : QUEUE_NONE);
        return 2;
    }
    if (traits & TRAIT_EXPORT) {
        *out = access_on(target, counter, ACCESS_EXPORT, export_queue(target, instruction));
    } else if (counter == COUNTER_EXP) {
        *out = access_on(target, counter, ACCESS_PARAMETER_LOAD, QUEUE_PARAMETER_LOADS);
    } else if (counter == COUNTER_KM) {
        *out = access_on(target, counter, ACCESS_SCALAR, QUEUE_NONE);
    } else if (counter == COUNTER_DS) {
        const bool only_writes = traits & (TRAIT_STORE | TRAIT_ATOMIC) && !has_result(operands, count);
        *out = access_on(target, counter, only_writes ? ACCESS_LDS_WRITE : ACCESS_LDS, QUEUE_LDS);
    } else {
        *out = memory_access(target, counter, traits);
    }
    return 1;
}

const char *access_name(struct access access)
{
    static const char *const names[] = {
        [ACCESS_LOAD] = "load",
        [ACCESS_SAMPLE] = "image sample",
        [ACCESS_BVH] = "ray intersection",
        [ACCESS_FLAT] = "flat access",
        [ACCESS_STORE] = "store",
        [ACCESS_LOAD_TO_LDS] = "load to LDS",
        [ACCESS_LDS] = "LDS access",
        [ACCESS_LDS_WRITE] = "write to LDS",
        [ACCESS_GDS] = "GDS access",
        [ACCESS_SCALAR] = "scalar access",
        [ACCESS_PARAMETER_LOAD] = "parameter load",
        [ACCESS_EXPORT] = "export",
        [ACCESS_GDS_SOURCES] = "GDS access",
        [ACCESS_UNKNOWN] = "caller's access",
    };
    return names[access.kind];
}

bool isa_overwrites_in_order(const struct target *target, struct access earlier, struct access later,
                             bool is_wary)
{
    if (!accesses_are_in_order(earlier, later) || earlier.kind == ACCESS_FLAT || later.kind == ACCESS_FLAT)
        return false;
    if (earlier.queue != QUEUE_MEMORY)
        return !access_holds_sources(earlier);
    /* The hardware may turn a sample into a plain load. */
    if (is_wary && later.kind == ACCESS_SAMPLE && target_has(target, FEATURE_POINT_SAMPLES))
        return false;
    if (earlier.kind == later.kind)
        return !target_has(target, FEATURE_LOADS_OVERTAKE);
    return !is_wary && !target_has(target, FEATURE_LOAD_KINDS_OVERTAKE);
}

bool isa_reads_lds(const struct instruction *instruction)
{
    return (isa_traits(instruction) & (TRAIT_LDS | TRAIT_LOAD | TRAIT_GDS)) == (TRAIT_LDS | TRAIT_LOAD) &&
           isa_counter_kinds(instruction) == 1U << COUNTER_DS;
}

bool isa_is_coherent(const struct instruction *instruction)
{
    return isa_field(instruction, WORD_GLC) || isa_field(instruction, WORD_SC0) ||
           isa_field(instruction, WORD_SC1) || isa_field(instruction, WORD_SCOPE);
}
