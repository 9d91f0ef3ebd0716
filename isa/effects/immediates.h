/* What the immediate fields of some instructions mean to an analysis. */
#ifndef ISA_EFFECTS_IMMEDIATES_H
#define ISA_EFFECTS_IMMEDIATES_H

#include "isa/effects/operands.h"

enum export_kind { EXPORT_GEOMETRY, EXPORT_COLOUR, EXPORT_DUAL_SOURCE, EXPORT_DEPTH, EXPORT_NULL };

enum export_kind isa_export_kind(const struct target *target, const struct instruction *export);
/* The `offset:` of a buffer, flat, global or scratch instruction. */
int64_t isa_memory_offset(const struct instruction *instruction);
/* Whether the message is about the wave as a whole, and so is due whatever exec holds. */
bool isa_message_is_per_wave(const struct target *target, const struct instruction *instruction);

/* The register that `s_setreg` or `s_getreg` names, and the first of its bits that it reaches. */
struct hardware_field {
    enum word name;
    unsigned offset;
};
struct hardware_field isa_hardware_field(const struct target *target, const struct instruction *instruction);

/* An ordered section of a pixel shader (POPS) holds up the waves that overlap it until it is left. */
bool isa_enters_ordered_section(const struct target *target, const struct instruction *instruction);
bool isa_leaves_ordered_section(const struct target *target, const struct instruction *instruction);
/* Builds the message that leaves one. False where the last export does that. */
bool isa_ordered_section_exit(const struct target *target, struct instruction *out);

/* Whether it reads other lanes, and may read only those of the same quad. What registers select is not known.
 */
bool isa_may_be_quad_operation(const struct instruction *instruction, const struct operand *operands);
bool isa_dpp_stays_in_quad(const struct instruction *instruction);
/* The lane that one of the first 32 reads in a `ds_swizzle_b32`. */
unsigned isa_swizzle_source(const struct instruction *swizzle, unsigned lane);
/* Whether the operand is a parameter whose three values lie in the lanes of a quad, be they on or off. */
bool isa_is_quad_parameter(const struct instruction *instruction, const struct operand *operand);
/* Whether it writes all four lanes of each quad that has a lane on. */
bool isa_writes_whole_quads(const struct instruction *instruction);
/* Whether lanes that are on may keep all or part of their destination. */
bool isa_may_keep_destination(const struct instruction *instruction);

/* How far the instruction waits for a counter of `s_waitcnt` or `s_waitcnt_depctr` to fall,
 * or NOT_AWAITED. */
enum { NOT_AWAITED = UINT8_MAX };
unsigned isa_awaited_count(const struct target *target, const struct instruction *instruction,
                           enum word counter);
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

/* The branch that is taken just when this one is not, or OP_NONE. */
enum opcode isa_opposite_branch(enum opcode branch);

#endif
