/* What each of the expression functions computes. */
#include "program/builtins.h"

#include "base/round.h"
#include "program/kernel/occupancy.h"

static bool has(const struct target *target, enum feature feature)
{
    return target->processor && target_has(target, feature);
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static bool apply_max(const struct target *target, const int64_t *arguments, int64_t *result)
{
    (void)target;
    *result = arguments[arguments[1] > arguments[0]];
    return true;
}

static bool apply_or(const struct target *target, const int64_t *arguments, int64_t *result)
{
    (void)target;
    *result = arguments[0] | arguments[1];
    return true;
}

static bool apply_alignto(const struct target *target, const int64_t *arguments, int64_t *result)
{
    (void)target;
    if (!arguments[1])
        return false;
    *result = (int64_t)round_up((uint64_t)arguments[0], (uint64_t)arguments[1]);
    return true;
}

/* Where both kinds share one file, the accumulators start at a multiple of four. */
static bool apply_totalnumvgprs(const struct target *target, const int64_t *arguments, int64_t *result)
{
    uint64_t agprs = (uint64_t)arguments[0], vgprs = (uint64_t)arguments[1];
    if (agprs && has(target, FEATURE_UNIFIED_VGPRS))
        *result = (int64_t)(round_up(vgprs, 4) + agprs);
    else
        *result = (int64_t)(agprs > vgprs ? agprs : vgprs);
    return true;
}

/* gfx9 stacks vcc, the xnack mask and flat scratch above the SGPRs, so each needs room for those
 * before it. */
static bool apply_extrasgprs(const struct target *target, const int64_t *arguments, int64_t *result)
{
    bool vcc = arguments[0], flat_scratch = arguments[1], xnack = arguments[2];
    bool stacked = has(target, FEATURE_SPECIALS_IN_SGPRS);
    if (stacked && (flat_scratch || has(target, FEATURE_ARCHITECTED_SCRATCH)))
        *result = 6;
    else if (stacked && xnack)
        *result = 4;
    else
        *result = vcc ? 2 : 0;
    return true;
}

/* `generation` is the compiler's own count, in which gfx8 is 7 and gfx10 is 9. */
static uint64_t waves_in_generation(uint64_t sgprs, uint64_t generation, uint64_t most_waves)
{
    enum { GFX8 = 7, GFX10 = 9, FULL_OCCUPANCY = 10 };
    static const uint8_t older_steps[] = {48, 56, 64, 72, 80};
    if (generation >= GFX8)
        return generation >= GFX10 ? most_waves : waves_by_sgprs(sgprs);
    uint64_t waves = FULL_OCCUPANCY;
    for (unsigned i = 0; i < COUNT_OF(older_steps); i++)
        waves -= sgprs > older_steps[i];
    return waves;
}

static bool apply_occupancy(const struct target *target, const int64_t *arguments, int64_t *result)
{
    (void)target;
    uint64_t most_waves = (uint64_t)arguments[0], granule = (uint64_t)arguments[1];
    uint64_t vgprs_in_all = (uint64_t)arguments[2], generation = (uint64_t)arguments[3];
    uint64_t waves = (uint64_t)arguments[4], sgprs = (uint64_t)arguments[5], vgprs = (uint32_t)arguments[6];
    if (sgprs)
        waves = smaller(waves, waves_in_generation(sgprs, generation, most_waves));
    if (vgprs && !granule)
        return false;
    if (vgprs) {
        uint64_t fitting = vgprs < granule ? most_waves : vgprs_in_all / round_up(vgprs, granule);
        waves = smaller(waves, smaller(fitting ? fitting : 1, most_waves));
    }
    *result = (int64_t)waves;
    return true;
}

const struct expr_function expr_functions[] = {
    {0},
    {"max", "one argument or more", 0, apply_max},
    {"or", "one argument or more", 0, apply_or},
    {"alignto", "2 arguments (value, multiple)", 2, apply_alignto},
    {"totalnumvgprs", "2 arguments (AGPRs, VGPRs)", 2, apply_totalnumvgprs},
    {"extrasgprs", "3 arguments (vcc, flat scratch, xnack)", 3, apply_extrasgprs},
    {"occupancy", "7 arguments", MAX_FUNCTION_ARITY, apply_occupancy},
};

unsigned expr_function_named(const char *name)
{
    for (unsigned i = 1; i < COUNT_OF(expr_functions); i++) {
        if (*expr_functions[i].name == *name && strcmp(expr_functions[i].name, name) == 0)
            return i;
    }
    return 0;
}
