/* What the immediate fields of some instructions mean to an analysis. */
#ifndef ISA_EFFECTS_IMMEDIATES_H
#define ISA_EFFECTS_IMMEDIATES_H

#include "isa/effects/operands.h"

enum export_kind { EXPORT_GEOMETRY, EXPORT_COLOUR, EXPORT_DUAL_SOURCE, EXPORT_DEPTH, EXPORT_NULL };

enum export_kind isa_export_kind(const struct target *target, const struct instruction *export);
/* The `offset:` of a buffer, flat, global or scratch instruction. */
int64_t isa_memory_offset(const struct instruction *instruction);
enum word isa_message(const struct target *target, const struct instruction *instruction);
/* Whether the message is about the wave as a whole, and so is due whatever exec holds. */
bool isa_message_is_per_wave(const struct target *target, const struct instruction *instruction);
bool isa_frees_vgprs(const struct target *target, const struct instruction *message);

/* The register that `s_setreg` or `s_getreg` names, and the bits of it that are reached. */
struct hardware_field {
    enum word name;
    unsigned number, offset, size;
};
struct hardware_field isa_hardware_field(const struct target *target, const struct instruction *instruction);

/* An ordered section of a pixel shader (POPS) holds up the waves that overlap it until it is left. */
bool isa_enters_ordered_section(const struct target *target, const struct instruction *instruction);
bool isa_leaves_ordered_section(const struct target *target, const struct instruction *instruction);
/* Builds the message that leaves one. False where the last export does that. */
bool isa_ordered_section_exit(const struct target *target, struct instruction *out);

/* The branch that is taken just when this one is not, or OP_NONE. */
enum opcode isa_opposite_branch(const struct instruction *instruction);

#endif
