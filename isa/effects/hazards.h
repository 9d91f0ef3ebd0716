/* Pairs of instructions that the hardware gets wrong unless something stands between them. hazards.c has a
 * row for each.
 *
 * The one hazard that depends on addresses, gfx10.1's branch distance, is `isa_branch_needs_padding`. */
#ifndef ISA_EFFECTS_HAZARDS_H
#define ISA_EFFECTS_HAZARDS_H

#include "isa/effects/roles.h"

/* Which operands of an instruction a hazard is about: those with one of its accesses, in one of its files. */
enum pick {
    PICK_READ = 1 << 0,
    PICK_WRITTEN = 1 << 1,
    PICK_SGPR = 1 << 2,
    PICK_VCC = 1 << 3,
    PICK_M0 = 1 << 4,
    PICK_NAMED_EXEC = 1 << 5,
    PICK_HIDDEN_EXEC = 1 << 6,
    PICK_VGPR = 1 << 7,
    PICK_AGPR = 1 << 8,
};

enum operand_use {
    AS_ANYTHING,
    AS_SRC0,
    AS_SRC1,
    AS_DATA, /* of a store */
    AS_MASK,
    AS_NUMBER, /* not as a mask */
    AS_FACTOR, /* of a product: A, B, an index or a scale */
    AS_ADDEND,
};

enum { MAX_LISTED_ROLES = 8, MAX_EXCEPTED_ROLES = 2 };
typedef uint8_t role_list[MAX_LISTED_ROLES]; /* any of them */

struct hazard_side {
    role_list roles;
    uint16_t pick; /* with none, the roles alone make the hazard */
    uint8_t use;
    uint8_t unless[MAX_EXCEPTED_ROLES];
};

/* What else must hold between the two instructions, whose picked operands overlap. */
enum relation {
    IF_ANY,
    IF_SAME_START,
    IF_SAME_RANGE,
    IF_OTHER_RANGE,
    IF_OTHER_OPCODE,
    IF_SAME_HARDWARE_REGISTER
};

enum hazard_shape {
    HAZARD_PAIR,
    HAZARD_ALONE,      /* there is no first */
    HAZARD_CLAUSED,    /* the first is the `s_clause` that holds the second */
    HAZARD_COUNTED,    /* the second has a field for how many VALUs may be unfinished */
    HAZARD_FORWARDING, /* the second also reads a VGPR that was written after the instruction between */
    HAZARD_REWRITTEN,  /* the first reads a register, one between writes it, and the second reads it again */
    HAZARD_REPLAYED,   /* an unbroken run of them overwrites its own sources, or has a store after a load */
};

/* Who heeds a row. Lint reports what the manuals demand, or what LLVM and ACO both avoid. */
enum hazard_scope {
    FOR_ALL,
    FOR_LINT,      /* a narrower form of a row that insertion heeds */
    FOR_INSERTION, /* some compiler lets it pass */
    FOR_OUR_CODE,  /* only where an instruction of ours takes part */
};

/* In the order in which they stand before an instruction, but that the second and third come first. */
enum cure {
    CURE_NOPS,
    CURE_COUNTERS,     /* s_waitcnt 0 */
    CURE_EXPORTS,      /* a wait for expcnt to be 0 */
    CURE_STORES,       /* s_waitcnt_vscnt null, 0 */
    CURE_SCALAR_MOVE,  /* s_mov_b32 null, 0 */
    CURE_VCC_MOVE,     /* s_mov_b64 vcc, vcc */
    CURE_DEPENDENCIES, /* s_waitcnt_depctr `dependencies`, or the second instruction's own field for that */
    CURE_VECTOR_NOP,
    CURE_VECTOR_MOVE, /* the second instruction's source to itself */
    CURE_NONE,        /* that insertion may make; the row has `advice` */
};

/* Operands of s_waitcnt_depctr, each named after what it waits for. */
enum { VM_VSRC = 0xffe3, SA_SDST = 0xfffe, VA_VDST = 0x0fff, VA_SDST = 0xf1ff, VA_VCC = 0xfffd };

enum { PASS_COUNTS = 4, MAX_WAIT_STATES = 20, MAX_VALUS = 15 };

struct hazard {
    uint8_t needs, lacks; /* features */
    uint8_t scope, shape, relation;
    bool wave64_only, needs_xnack;
    bool is_about_exec;

    struct hazard_side first, then;
    struct hazard_side between; /* if it has roles, such an instruction must stand between the two */
    role_list ended_by;         /* and none of these may; for HAZARD_REWRITTEN, after the write */
    role_list excused_by;       /* for lint, these end it too */

    /* So many between the two end it. A hazard with no such number lasts until it is ended. */
    uint8_t wait_states;
    uint8_t by_passes[PASS_COUNTS]; /* in its place, after an MFMA of 2, 4, 8 or 16 passes */
    uint8_t valus, transcendentals;

    /* For HAZARD_REWRITTEN. */
    bool watches_pairs;        /* a read counts for its aligned pair, and for good; else until a write */
    role_list forgotten_after; /* these end it at any point */

    uint8_t cure;
    bool needs_separate_nops;
    uint16_t dependencies;
    const char *danger;
    const char *first_does; /* for a row that picks no operands */
    const char *advice;
};

/* For HAZARD_FORWARDING: the most VALU instructions between the two writes, and from there to the read. */
enum { FORWARDING_WRITE_GAP = 2, FORWARDING_READ_GAP = 4 };
/* For HAZARD_REWRITTEN: lint reports the second read only so many instructions after the write. Insertion
 * cures it at any distance, and takes a call or a return to read every SGPR. */
enum { REPORTED_READ_GAP = 8 };
enum {
    MAX_CURE_LENGTH = 16,
    MAX_TARGET_HAZARDS = 64 /* rows that lint, or insertion, heeds on one target */
};

extern const struct hazard isa_hazards[];
extern const unsigned isa_hazard_count;

bool hazard_applies(const struct hazard *hazard, const struct target *target);
bool hazard_picks(const struct hazard_side *side, const struct operand *operand);
/* The wait states that must follow that first instruction; for NULL, the most. */
unsigned hazard_wait_states(const struct hazard *hazard, const struct instruction *first);

/* Whether two operands that overlap, and then the two instructions, are such as the row is about. */
bool hazard_links(const struct hazard *hazard, const struct operand *first, const struct operand *then);
bool hazard_relates(const struct hazard *hazard, const struct target *target, const struct instruction *first,
                    const struct instruction *then);

/* The field of `then` in which a lower count is the cure, or WORD_NONE. */
enum word hazard_cure_field(const struct hazard *hazard, const struct instruction *then);
/* Without one, builds the cure to stand before `then`, and returns its length. */
unsigned hazard_cure(const struct hazard *hazard, const struct target *target, const struct instruction *then,
                     unsigned wait_states, struct instruction out[MAX_CURE_LENGTH]);
/* Makes one `s_waitcnt_depctr` do the work of both. */
void hazard_merge_waits(struct instruction *into, const struct instruction *more);

#endif
