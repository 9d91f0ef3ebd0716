/* An action as a formula over 64-bit integers or doubles, which hold the numbers of every type. Reading the
 * inputs from their bits, and rounding or saturating the result, is the same for all actions, and is in
 * evaluate.c. */
#ifndef ISA_SEMANTICS_FORMULA_H
#define ISA_SEMANTICS_FORMULA_H

#include "isa/semantics/operation.h"

union value {
    uint64_t bits; /* extended as its type says */
    double real;
};

struct work {
    const struct lane_plan *plan;
    unsigned lanes;
    uint32_t mode;
    enum rounding rounding; /* the host's too, for a rule that ROUNDS */
    uint64_t flags_in;
    unsigned part;
    const union value *in[MAX_INPUTS]; /* zeros where there is no input */
    union value *out;
};

typedef void formula(const struct work *work);
typedef uint64_t flag_formula(const struct work *work);

enum rule_trait {
    ABSORBS = 1 << 0,        /* as in struct operation */
    ROUNDS = 1 << 1,         /* it may be inexact even in doubles */
    FLUSHES = 1 << 2,        /* it takes no denormals and gives none, in any mode */
    FLUSHES_32 = 1 << 3,     /* likewise, if they are singles */
    TO_NEAREST = 1 << 4,     /* it ignores the rounding mode */
    TO_ZERO = 1 << 5,        /* likewise */
    ON_BITS = 1 << 6,        /* it sees the bits of floats */
    GIVES_FLAG = 1 << 7,     /* its result is 0 or 1, as an integer */
    COUNTS = 1 << 8,         /* the second input is an integer */
    SATURATES = 1 << 9,      /* with or without clamp */
    JOINS_SOURCES = 1 << 10, /* each part of the result comes from one of the first two sources */
    SPLITS_SOURCE = 1 << 11, /* each comes from a part of the first */
    SUMS_PARTS = 1 << 12,    /* a part's result is the next one's third input */
    SLIDES = 1 << 13,        /* each of four parts sees the first source a byte further on */
    SELECTS = 1 << 14,       /* its result is one of its inputs */
    EXACT = 1 << 15,         /* an integer result does not wrap, so clamp can saturate it */
    KEEPS_DENORMAL_INPUTS = 1 << 16,
    SEEDED = 1 << 17, /* the second input is 32 random bits */
};

struct action_rule {
    formula *compute;
    uint32_t traits;
    flag_formula *flag; /* scc or the carry. Without one: whether the result is not zero */
};

/* By enum action. An instruction has a float rule if its sources or its result are floats. */
extern const struct action_rule integer_rules[DOES_COUNT], float_rules[DOES_COUNT];

/* In each expression `a`, `b` and `c` are a lane's inputs, and `flag` is its bit of the flags. */
#define EACH_FORMULA_LANE(type, member, statement)                                                           \
    for (unsigned lane = 0; lane < work->lanes; lane++) {                                                    \
        const type a = work->in[0][lane].member, b = work->in[1][lane].member, c = work->in[2][lane].member; \
        const bool flag = work->flags_in >> lane & 1;                                                        \
        (void)a, (void)b, (void)c, (void)flag;                                                               \
        statement;                                                                                           \
    }

#define FORMULA(name, type, member, result, expression)                                                      \
    static void name(const struct work *work)                                                                \
    {                                                                                                        \
        EACH_FORMULA_LANE(type, member, work->out[lane].result = (expression))                               \
    }

#define FLAG_FORMULA(name, type, member, expression)                                                         \
    static uint64_t name(const struct work *work)                                                            \
    {                                                                                                        \
        uint64_t flags = 0;                                                                                  \
        EACH_FORMULA_LANE(type, member, flags |= (uint64_t)(bool)(expression) << lane)                       \
        return flags;                                                                                        \
    }

static inline struct number source_number(const struct work *work)
{
    return work->plan->inputs[0][0].number;
}

/* A step of v_prng_b32's shift register. */
static inline uint32_t random_after(uint32_t bits)
{
    return bits << 1 ^ (bits >> 31 ? 197 : 0);
}

/* A comparison's action, counted from DOES_COMPARE_NEVER, is the set of outcomes for which it holds. */
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };
_Static_assert(DOES_COMPARE_ALWAYS - DOES_COMPARE_NEVER == 15, "the table declares the comparisons in order");

/* For floats.c, from division.c and angles.c. */
double fused(const struct work *work, double a, double b, double c);
double division_scaled(const struct work *work, double value, double divisor, double dividend);
bool division_is_scaled(const struct work *work, double divisor, double dividend);
double division_last_step(const struct work *work, double a, double b, double c, bool is_scaled);
double division_fixed(const struct work *work, double quotient, double divisor, double dividend);
double sine_of_turns(const struct work *work, double turns);
double cosine_of_turns(const struct work *work, double turns);
double two_over_pi_segment(double angle, unsigned segment);

#endif
