/* The value of an expression that may hold addresses. */
#ifndef PROGRAM_EVALUATE_H
#define PROGRAM_EVALUATE_H

#include "program/program.h"

enum fault { FAULT_NONE, FAULT_NEEDS_CONSTANT, FAULT_DIVISION_BY_ZERO, FAULT_CYCLE };

/* `plus@specifier - minus + constant`; either symbol may be absent. After a fault, `plus` is the one to
 * blame. */
struct value {
    struct symbol *plus, *minus;
    int64_t constant;
    uint8_t specifier;
    uint8_t fault;
    bool positional; /* a distance between labels went into it */
};

static inline bool value_is_constant(const struct value *value)
{
    return !value->fault && !value->plus && !value->minus;
}

struct value expr_evaluate(struct program *program, const struct expr *expr);
/* Says why the value is not a constant. Returns false. */
bool value_report(struct program *program, const struct value *value, location where);
/* To be called when labels have moved. */
void forget_values(struct program *program);

#endif
