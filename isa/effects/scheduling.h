/* The hints that speak of the instructions after them: `s_clause` and `s_delay_alu`. */
#ifndef ISA_EFFECTS_SCHEDULING_H
#define ISA_EFFECTS_SCHEDULING_H

#include "isa/effects/operands.h"

/* How many instructions an `s_clause` covers. */
unsigned isa_clause_length(const struct instruction *clause);
void isa_set_clause_length(struct instruction *clause, unsigned length);

/* The fields of `s_delay_alu`. The first cause is about the next instruction, and the second about the one
 * that stands `skip` after that. A cause from 1 to MAX_VALU_DISTANCE names a VALU instruction so many back,
 * not counting transcendental ones; 0 is none. */
struct alu_delay {
    unsigned causes[2], skip;
};
enum { MAX_VALU_DISTANCE = 4, MAX_DELAY_SKIP = 5 };
struct alu_delay isa_alu_delay(const struct instruction *delay);
void isa_set_alu_delay(struct instruction *delay, struct alu_delay fields);

#endif
