/* The table of hazards. Its figures come from the "manually inserted wait states" and "required independent
 * instructions" of AMD's ISA manuals, and from what LLVM's hazard recognizer pads. */
#include "isa/effects/hazards.h"

#include "base/vec.h"

// clang-format off
#define ON(feature)         .needs = FEATURE_##feature
#define NOT_ON(feature)     .lacks = FEATURE_##feature
#define ANY(...)            {.roles = {__VA_ARGS__}}
#define READS(files, ...)   {.roles = {__VA_ARGS__}, .pick = PICK_READ | (files)}
#define WRITES(files, ...)  {.roles = {__VA_ARGS__}, .pick = PICK_WRITTEN | (files)}
#define USES(files, ...)    {.roles = {__VA_ARGS__}, .pick = PICK_READ | PICK_WRITTEN | (files)}
#define READS_AS(how, files, ...) {.roles = {__VA_ARGS__}, .pick = PICK_READ | (files), .use = AS_##how}
#define ADVISE(text)        .cure = CURE_NONE, .advice = (text)
#define ALONE(role)         .shape = HAZARD_ALONE, .then = ANY(role)
#define DEPCTR(bits)        .cure = CURE_DEPENDENCIES, .dependencies = (bits)

#define ON_CDNA1      ON(AGPRS), NOT_ON(UNIFIED_VGPRS)
#define ON_CDNA2      ON(UNIFIED_VGPRS), NOT_ON(CDNA3)
#define ON_CDNA3      ON(CDNA3), NOT_ON(CDNA4)
#define ON_CDNA2_3    ON(UNIFIED_VGPRS), NOT_ON(CDNA4)

#define VECTOR_MEMORY ROLE_VMEM, ROLE_DS
#define BESIDE_MFMA   ROLE_PLAIN_VALU, VECTOR_MEMORY, ROLE_EXPORT
#define VECTOR_WORK   ROLE_VALU, VECTOR_MEMORY, ROLE_EXPORT
#define DRAINS_VALU   VECTOR_MEMORY, ROLE_EXPORT, ROLE_AWAITS_VA_VDST

enum {
    SGPR = PICK_SGPR, VCC = PICK_VCC, M0 = PICK_M0, VGPR = PICK_VGPR, AGPR = PICK_AGPR,
    SCALAR = SGPR | VCC | M0, EXEC = PICK_NAMED_EXEC | PICK_HIDDEN_EXEC, VECTOR = VGPR | AGPR,
};

static const char valu_writes_exec[] = "a vector instruction writes exec here",
                  export_reads_exec[] = "this export reads exec some time after it is issued",
                  access_reads_exec[] = "this access reads exec some time after it is issued",
                  is_the_export[] = "this is the export",
                  sets_register[] = "the register is set here",
                  sets_vskip[] = "VSKIP is set here",
                  writes_alias[] = "vcc is written here, by its SGPR number",
                  salu_writes_m0[] = "m0 is written here";

static const char exec_under_export[] = "exec changes while an export may still be reading it",
                  exec_under_access[] = "exec changes while a memory access may not have read it yet",
                  sgpr_under_access[] = "an SGPR changes while a memory access may not have read it yet",
                  hasty_drop[] = "the drop in priority after an export needs time to take effect",
                  stale_dpp[] = "DPP may read a VGPR's old value",
                  stale_sgpr[] = "a vector instruction may read an SGPR's old value",
                  stale_alias[] = "the last two SGPRs of the kernel are vcc, and the other name may still give the old value",
                  stale_m0[] = "m0 may still have its old value",
                  stale_part[] = "a vector instruction may see a VGPR before part of it is written",
                  wide_store[] = "a VGPR changes while a wide store may not have read it yet",
                  early_input[] = "a matrix instruction may read an input's old value",
                  early_factor[] = "a matrix result is taken as a factor before it is complete",
                  early_addend[] = "a matrix result is taken as the addend before it is complete",
                  early_read[] = "a matrix result is read before it is complete",
                  early_write[] = "a matrix result may arrive after this write, and replace it",
                  addend_lost[] = "a register changes while a matrix instruction is still reading its addend",
                  early_store[] = "a memory access may read a VGPR before v_accvgpr_read has written it",
                  early_dot[] = "a dot product's result is used before it is complete",
                  across_branch[] = "LDS and memory are accessed on opposite sides of a branch, and may clash",
                  stale_mask[] = "an SGPR that was a lane mask may still have its old value",
                  stale_pair[] = "an SGPR that a vector instruction has read may still have its old value";

const struct hazard isa_hazards[] = {
    /* Exports. Where waits are inserted, the counters see to these. */
    {.scope = FOR_LINT, .first = ANY(ROLE_EXPORT), .then = ANY(ROLE_WRITES_EXEC), .ended_by = {ROLE_AWAITS_EXPCNT},
     .cure = CURE_EXPORTS, .is_about_exec = true, .danger = exec_under_export, .first_does = export_reads_exec},
    {.scope = FOR_OUR_CODE, .first = ANY(ROLE_EXPORT, ROLE_GDS), .then = ANY(ROLE_WRITES_EXEC),
     .ended_by = {ROLE_AWAITS_EXPCNT}, .cure = CURE_EXPORTS, .danger = exec_under_export},

    /* RDNA 3.5 exports at a raised priority, which another part of the shader may have set. */
    {ON(EXPORT_PRIORITY), .first = ANY(ROLE_LOWERS_PRIORITY), .then = ANY(ROLE_EXPORT),
     .ended_by = {ROLE_RAISES_PRIORITY}, .danger = "an export needs a raised priority",
     .first_does = "the priority is lowered here", ADVISE("write 's_setprio 2' before the exports")},
    {ON(EXPORT_PRIORITY), .first = ANY(ROLE_EXPORT), .then = {{ROLE_ANY}, .unless = {ROLE_EXPORT, ROLE_DROPS_PRIORITY}},
     .ended_by = {ROLE_DROPS_PRIORITY}, .danger = "the priority must drop directly after a run of exports",
     .first_does = is_the_export, ADVISE("write 's_setprio 2' before the exports, and 's_setprio 0' after them")},
#define AFTER_DROP(role)                                                                                             \
    ON(EXPORT_PRIORITY), .first = ANY(ROLE_EXPORT), .between = ANY(ROLE_DROPS_PRIORITY), .then = ANY(role),          \
    .first_does = is_the_export
    {AFTER_DROP(ROLE_RAISES_PRIORITY), .ended_by = {ROLE_AWAITS_EXPCNT}, .cure = CURE_EXPORTS,
     .danger = "the priority rises again while an export may still be in flight"},
    {AFTER_DROP(ROLE_RAISES_PRIORITY), .wait_states = 4, .needs_separate_nops = true, .danger = hasty_drop},
    {AFTER_DROP(ROLE_ENDS_PROGRAM), .wait_states = 3, .needs_separate_nops = true, .danger = hasty_drop},

    /* Instructions that go wrong by themselves */
    {ON_CDNA2, ALONE(ROLE_SHIFTS_BY_LAST_VGPR),
     .danger = "a 64-bit shift goes wrong if its count is in the last VGPR that the kernel is given",
     ADVISE("keep the count in another VGPR, or give the kernel more VGPRs")},
    {ON(SHORT_FP8_BUG), ALONE(ROLE_WIDENS_BYTE_IN_VOP1), .danger = "this conversion is unreliable in its short encoding",
     ADVISE("add src0_sel:BYTE_0")},
    {ON(SCRATCH_BASE_BUG), ALONE(ROLE_SCRATCH_BELOW_SGPR),
     .danger = "a scratch access with a negative offset from an SGPR takes a page fault",
     ADVISE("add the offset to the address first")},
    {ON(SCRATCH_ADDRESS_BUG), ALONE(ROLE_SCRATCH_BELOW_VGPR),
     .danger = "a scratch access goes astray if its offset from a VGPR is negative and no multiple of 4",
     ADVISE("add the offset to the address first")},
    {ON(PREFETCH_BUG), ALONE(ROLE_SETS_PREFETCH), .danger = "a change of the prefetch distance may hang the wave",
     ADVISE("leave it out")},
    {ON(IMAGE_CLAUSE_BUG), .shape = HAZARD_CLAUSED, .then = ANY(ROLE_SCATTERED_IMAGE),
     .danger = "an image instruction with a list of addresses has unpredictable results in a clause",
     .first_does = "the clause starts here", ADVISE("keep it out of the clause, or give it one range of VGPRs")},

    /* Global wave sync */
    {.first = ANY(ROLE_GWS), .then = {{ROLE_ANY}, .unless = {ROLE_AWAITS_ALL}}, .ended_by = {ROLE_AWAITS_ALL},
     .cure = CURE_COUNTERS, .danger = "a wait for every counter must come directly after global wave sync",
     .first_does = "this is the global wave sync"},

    /* GCN and CDNA: the scalar unit */
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_SETS_REGISTER), .then = ANY(ROLE_GETS_REGISTER, ROLE_SETS_REGISTER),
     .relation = IF_SAME_HARDWARE_REGISTER, .wait_states = 2,
     .danger = "a hardware register is used while it is being set", .first_does = sets_register},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_SETS_TRAP_STATUS), .then = ANY(ROLE_LEAVES_TRAP), .wait_states = 1,
     .danger = "the trap handler returns while TRAPSTS is being set", .first_does = sets_register},
    {ON(STALE_CODE_HAZARD), NOT_ON(CDNA3), .first = ANY(ROLE_DROPS_CODE),
     .then = {{ROLE_ANY}, .unless = {ROLE_NOP, ROLE_BRANCH}}, .ended_by = {ROLE_BRANCH, ROLE_LEAVES}, .wait_states = 16,
     .needs_separate_nops = true, .danger = "the wave's instruction buffer may still hold the old code",
     .first_does = "the instruction cache is emptied here"},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_SETS_VSKIP), .then = ANY(ROLE_GETS_MODE), .wait_states = 2,
     .danger = "MODE may still show the old VSKIP", .first_does = sets_vskip},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_SETS_VSKIP_IN_MODE), .then = ANY(VECTOR_WORK), .wait_states = 2,
     .danger = "a vector instruction may still obey the old VSKIP", .first_does = sets_vskip},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_SALU_WRITES_M0), .then = ANY(ROLE_SENDS_M0, ROLE_GDS),
     .wait_states = 1, .danger = stale_m0, .first_does = salu_writes_m0},
    {ON(M0_INDEX_HAZARD), .first = ANY(ROLE_SALU_WRITES_M0),
     .then = ANY(ROLE_INDEXES_BY_M0, ROLE_INTERPOLATES, ROLE_READS_LDS_DIRECT, ROLE_COPIES_LDS),
     .wait_states = 1, .danger = stale_m0, .first_does = salu_writes_m0},
    /* The manuals and ACO leave this one out, and Tensile's kernels break it. */
    {ON(M0_INDEX_HAZARD), .scope = FOR_INSERTION, .first = ANY(ROLE_SALU_WRITES_M0), .then = ANY(ROLE_BUFFER_TO_LDS),
     .wait_states = 1, .danger = stale_m0},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_WRITES_HALF_OF_VCC), .then = ANY(ROLE_TESTS_VCCZ),
     .ended_by = {ROLE_WRITES_ALL_OF_VCC}, .cure = CURE_VCC_MOVE,
     .danger = "this branch may test the old vcc", .first_does = "half of vcc is written here, which leaves vccz as it was"},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_SALU_WRITES_VCC_ALIAS), .then = ANY(ROLE_TESTS_VCCZ), .wait_states = 1,
     .danger = stale_alias, .first_does = writes_alias},

    /* GCN and CDNA: what the vector ALU writes */
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_VALU_WRITES_EXEC), .then = ANY(ROLE_DPP), .wait_states = 5,
     .is_about_exec = true, .danger = "this DPP instruction may still see the old exec", .first_does = valu_writes_exec},
    {ON(MANUAL_WAIT_STATES), .scope = FOR_INSERTION, .first = ANY(ROLE_VALU_WRITES_EXEC), .then = ANY(ROLE_VMEM),
     .wait_states = 5, .danger = "a memory access may still see the old exec"},
    {ON(MANUAL_WAIT_STATES), .first = WRITES(SCALAR, ROLE_VALU), .then = READS(SCALAR, ROLE_VMEM), .wait_states = 5,
     .danger = "a memory access may read an SGPR's old value"},
    {ON(MANUAL_WAIT_STATES), .first = WRITES(SCALAR | EXEC, ROLE_VALU),
     .then = READS_AS(SRC1, SCALAR | EXEC, ROLE_SELECTS_LANE), .wait_states = 4,
     .danger = "a lane may be selected by an SGPR's old value"},
    {ON(MANUAL_WAIT_STATES), .first = WRITES(VCC, ROLE_VALU), .then = READS_AS(MASK, VCC, ROLE_DIV_FMAS),
     .wait_states = 4, .danger = "v_div_fmas may read the old vcc"},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_VALU_WRITES_VCC), .then = ANY(ROLE_READS_VCCZ), .wait_states = 5,
     .danger = "vccz may still have its old value", .first_does = "a vector instruction writes vcc here"},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_VALU_WRITES_EXEC), .then = ANY(ROLE_READS_EXECZ), .wait_states = 5,
     .danger = "execz may still have its old value", .first_does = valu_writes_exec},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_VALU_WRITES_VCC), .then = ANY(ROLE_READS_VCC_ALIAS), .wait_states = 1,
     .danger = stale_alias, .first_does = "vcc is written here"},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE_WRITES_VCC_ALIAS), .then = ANY(ROLE_VALU_READS_VCC), .wait_states = 1,
     .danger = stale_alias, .first_does = writes_alias},
    {ON(MANUAL_WAIT_STATES), .scope = FOR_LINT, .first = WRITES(VGPR, ROLE_VALU),
     .then = READS_AS(SRC0, VGPR, ROLE_DPP), .wait_states = 2, .danger = stale_dpp},
    {ON(MANUAL_WAIT_STATES), .scope = FOR_INSERTION, .first = WRITES(VGPR, VECTOR_WORK), .then = USES(VGPR, ROLE_DPP),
     .wait_states = 2, .danger = stale_dpp},

    /* GCN and CDNA: memory. The manuals let nothing overwrite a wide store's data, but both compilers let a load. */
    {ON(MANUAL_WAIT_STATES), NOT_ON(CDNA3), .first = READS_AS(DATA, VECTOR, ROLE_WIDE_STORE),
     .then = WRITES(VECTOR, ROLE_VALU), .wait_states = 1, .danger = wide_store},
    {ON(CDNA3), .first = READS_AS(DATA, VECTOR, ROLE_WIDE_STORE), .then = WRITES(VECTOR, ROLE_VALU),
     .wait_states = 2, .danger = wide_store},
    /* The manuals and LLVM 22 exempt this one, which later versions pad. */
    {ON(CDNA3), .scope = FOR_INSERTION, .first = READS_AS(DATA, VECTOR, ROLE_WIDE_OFFSET_STORE),
     .then = WRITES(VECTOR, ROLE_VALU), .wait_states = 1, .danger = wide_store},
    {ON(XNACK), .needs_xnack = true, .scope = FOR_INSERTION, .shape = HAZARD_REPLAYED,
     .first = USES(SCALAR, ROLE_SMEM), .then = ANY(ROLE_SMEM),
     .danger = "a page fault could not replay this run of scalar accesses"},
    {ON(MANUAL_WAIT_STATES), .needs_xnack = true, .scope = FOR_INSERTION, .shape = HAZARD_REPLAYED,
     .first = USES(VECTOR, ROLE_VMEM), .then = ANY(ROLE_VMEM),
     .danger = "a page fault could not replay this run of vector accesses"},

    /* Every CDNA. MIOpen's kernels rely on a scalar write of exec taking the vector one's place. */
    {ON(AGPRS), .first = ANY(ROLE_VALU_WRITES_EXEC), .then = ANY(ROLE_MFMA), .wait_states = 4, .is_about_exec = true,
     .excused_by = {ROLE_SALU_WRITES_EXEC},
     .danger = "this matrix instruction may still see the old exec", .first_does = valu_writes_exec},

    /* CDNA 1, whose matrix core has registers of its own */
    {ON_CDNA1, .first = ANY(ROLE_VALU_WRITES_EXEC), .then = ANY(ROLE_AGPR_WRITE), .wait_states = 4,
     .is_about_exec = true, .danger = "this move may still see the old exec", .first_does = valu_writes_exec},
    {ON_CDNA1, .first = WRITES(VGPR, ROLE_VALU), .then = READS(VGPR, ROLE_MFMA, ROLE_AGPR_WRITE),
     .wait_states = 2, .danger = early_input},
    {ON_CDNA1, .first = WRITES(AGPR, ROLE_AGPR_WRITE), .then = READS_AS(FACTOR, AGPR, ROLE_MFMA, ROLE_AGPR_READ),
     .wait_states = 3, .danger = "an AGPR may still have its old value"},
    {ON_CDNA1, .first = WRITES(AGPR, ROLE_AGPR_WRITE), .then = READS_AS(ADDEND, AGPR, ROLE_MFMA),
     .wait_states = 1, .danger = early_input},
    {ON_CDNA1, .first = WRITES(AGPR, ROLE_MFMA), .then = READS_AS(FACTOR, AGPR, ROLE_MFMA),
     .wait_states = 4, .danger = early_factor},
    {ON_CDNA1, .first = WRITES(AGPR, ROLE_MFMA), .then = READS_AS(ADDEND, AGPR, ROLE_MFMA),
     .relation = IF_OTHER_RANGE, .wait_states = 2, .danger = early_addend},
    {ON_CDNA1, .first = WRITES(AGPR, ROLE_MFMA), .then = READS(AGPR, ROLE_AGPR_READ),
     .by_passes = {4, 0, 10, 18}, .danger = early_read},
    {ON_CDNA1, .first = WRITES(AGPR, ROLE_MFMA), .then = WRITES(AGPR, ROLE_AGPR_WRITE),
     .by_passes = {1, 0, 7, 15}, .danger = early_write},
    {ON_CDNA1, .first = READS_AS(ADDEND, AGPR, ROLE_MFMA), .then = WRITES(AGPR, ROLE_AGPR_WRITE),
     .by_passes = {0, 0, 5, 13}, .danger = addend_lost},
    {ON_CDNA1, .first = WRITES(VGPR, ROLE_AGPR_READ), .then = READS(VGPR, ROLE_VMEM), .wait_states = 2,
     .danger = early_store},
    /* MIOpen's kernels break this one for the later dwords of a write to LDS. */
    {ON_CDNA1, .scope = FOR_LINT, .first = WRITES(VGPR, ROLE_AGPR_READ), .then = READS(VGPR, ROLE_DS),
     .relation = IF_SAME_START, .wait_states = 2, .danger = early_store},
    {ON_CDNA1, .scope = FOR_INSERTION, .first = WRITES(VGPR, ROLE_AGPR_READ),
     .then = READS(VGPR, ROLE_DS), .wait_states = 2, .danger = early_store},
    {ON_CDNA1, .scope = FOR_INSERTION, .first = WRITES(VGPR, ROLE_VALU),
     .between = ANY(ROLE_AGPR_READ, ROLE_AGPR_WRITE), .then = READS(VGPR, VECTOR_MEMORY), .wait_states = 2,
     .danger = "after an AGPR move, a memory access may read a VGPR's old value"},

    /* CDNA 2 on: what comes before a product, and dot products */
    {ON(UNIFIED_VGPRS), .first = {{ROLE_PLAIN_VALU}, PICK_WRITTEN | VECTOR, .unless = {ROLE_DOT}},
     .then = READS(VECTOR, ROLE_MFMA), .wait_states = 2, .danger = early_input},
    {ON(UNIFIED_VGPRS), .first = WRITES(VGPR, ROLE_DOT), .then = USES(VGPR, BESIDE_MFMA), .relation = IF_OTHER_OPCODE,
     .wait_states = 3, .danger = early_dot},
    {ON(UNIFIED_VGPRS), .first = WRITES(VGPR, ROLE_DOT), .then = READS_AS(FACTOR, VGPR, ROLE_DOT), .wait_states = 3,
     .danger = early_dot},
    {ON(UNIFIED_VGPRS), .scope = FOR_INSERTION, .first = WRITES(VGPR, ROLE_DOT), .then = USES(VGPR, ROLE_MFMA),
     .wait_states = 3, .danger = early_dot},

    /* CDNA 2 on: XDL products, which are all but those of doubles and, from CDNA 3 on, of singles */
    {ON(UNIFIED_VGPRS), .first = READS_AS(ADDEND, VECTOR, ROLE_XDL), .then = WRITES(VECTOR, BESIDE_MFMA),
     .by_passes = {1, 3, 7, 15}, .danger = addend_lost},
#define RESULT_ROWS(kind, where, ...)                                                                                \
    {where, .first = WRITES(VECTOR, kind), .then = READS(VECTOR, BESIDE_MFMA),                                       \
     .by_passes = {__VA_ARGS__}, .danger = early_read},                                                              \
    {where, .first = WRITES(VECTOR, kind), .then = WRITES(VECTOR, BESIDE_MFMA),                                      \
     .by_passes = {__VA_ARGS__}, .danger = early_write},                                                             \
    {where, .first = WRITES(VECTOR, kind), .then = READS_AS(FACTOR, VECTOR, ROLE_MFMA),                              \
     .by_passes = {__VA_ARGS__}, .danger = early_factor}
#define ADDEND_ROW(kind, overlap, ...)                                                                               \
    .first = WRITES(VECTOR, kind), .then = READS_AS(ADDEND, VECTOR, __VA_ARGS__), .relation = (overlap),             \
    .danger = early_addend
    RESULT_ROWS(ROLE_XDL, ON_CDNA2_3, 5, 7, 11, 19),
    RESULT_ROWS(ROLE_XDL, ON(CDNA4), 5, 8, 12, 20),
    {ON_CDNA2,   ADDEND_ROW(ROLE_XDL, IF_OTHER_RANGE, ROLE_XDL),               .by_passes = {2, 0, 8, 16}},
    {ON_CDNA2,   ADDEND_ROW(ROLE_XDL, IF_OTHER_RANGE, ROLE_DGEMM),             .by_passes = {3, 0, 9, 17}},
    {ON_CDNA3,   ADDEND_ROW(ROLE_XDL, IF_OTHER_RANGE, ROLE_MFMA),              .by_passes = {3, 5, 9, 17}},
    {ON(CDNA4), ADDEND_ROW(ROLE_XDL, IF_OTHER_RANGE, ROLE_XDL),               .by_passes = {4, 6, 10, 18}},
    {ON(CDNA4), ADDEND_ROW(ROLE_XDL, IF_OTHER_RANGE, ROLE_SGEMM, ROLE_DGEMM), .by_passes = {3, 6, 10, 18}},
    {ON(CDNA3), ADDEND_ROW(ROLE_MFMA, IF_SAME_RANGE, ROLE_MFMA),              .by_passes = {2, 0, 0, 0}},

    /* CDNA 3 on: products of singles */
    RESULT_ROWS(ROLE_SGEMM, ON(CDNA3), 4, 6, 10, 18),
    {ON(CDNA3), ADDEND_ROW(ROLE_SGEMM, IF_OTHER_RANGE, ROLE_SGEMM, ROLE_DGEMM), .by_passes = {2, 4, 8, 16}},
    /* Only CDNA 3's manual has this one. */
    {ON_CDNA3, .scope = FOR_INSERTION, ADDEND_ROW(ROLE_SGEMM, IF_OTHER_RANGE, ROLE_XDL), .by_passes = {2, 4, 8, 16}},

    /* CDNA 2 on: products of doubles */
    {ON_CDNA2,           ADDEND_ROW(ROLE_DGEMM, IF_OTHER_RANGE, ROLE_DGEMM),             .by_passes = {0, 4, 9, 0}},
    {ON(CDNA3),         ADDEND_ROW(ROLE_DGEMM, IF_OTHER_RANGE, ROLE_SGEMM, ROLE_DGEMM), .by_passes = {0, 4, 9, 17}},
    {ON(UNIFIED_VGPRS), ADDEND_ROW(ROLE_DGEMM, IF_SAME_RANGE, ROLE_DGEMM),              .by_passes = {0, 4, 0, 0}},
    {ON(UNIFIED_VGPRS), .first = WRITES(VECTOR, ROLE_DGEMM), .then = READS_AS(FACTOR, VECTOR, ROLE_MFMA),
     .by_passes = {0, 6, 11, 19}, .danger = early_factor},
    {ON(UNIFIED_VGPRS), .first = WRITES(VECTOR, ROLE_DGEMM), .then = READS(VECTOR, ROLE_PLAIN_VALU),
     .by_passes = {0, 6, 11, 19}, .danger = early_read},
    {ON(UNIFIED_VGPRS), .first = WRITES(VECTOR, ROLE_DGEMM), .then = READS(VECTOR, VECTOR_MEMORY),
     .by_passes = {0, 9, 18, 18}, .danger = early_read},
    {ON(UNIFIED_VGPRS), .first = WRITES(VECTOR, ROLE_DGEMM), .then = WRITES(VECTOR, BESIDE_MFMA),
     .by_passes = {0, 6, 11, 11}, .danger = early_write},
    /* The manual has one figure for a read and a write, where LLVM keeps CDNA 3's for the write. */
    {ON(CDNA4), .scope = FOR_INSERTION, .first = WRITES(VECTOR, ROLE_DGEMM), .then = WRITES(VECTOR, ROLE_PLAIN_VALU),
     .by_passes = {0, 6, 11, 19}, .danger = early_write},
    {ON(UNIFIED_VGPRS), .scope = FOR_INSERTION, .first = ANY(ROLE_DGEMM), .then = ANY(ROLE_DOUBLE_FMA),
     .wait_states = 2, .danger = "a product of doubles still has the multiplier"},
    {ON_CDNA2, .scope = FOR_INSERTION, .first = WRITES(VECTOR, ROLE_VALU), .between = ANY(ROLE_DGEMM),
     .then = READS(VECTOR, VECTOR_MEMORY), .wait_states = 2,
     .danger = "after a product of doubles, a memory access may read a VGPR's old value"},

    /* CDNA 3 and 4: from one vector instruction to the next */
    {ON(CDNA3), .first = ANY(ROLE_VALU_WRITES_EXEC), .then = ANY(ROLE_READS_LANE, ROLE_SELECTS_LANE), .wait_states = 4,
     .is_about_exec = true, .danger = "this lane move comes too soon after a change of exec",
     .first_does = valu_writes_exec},
    {ON(CDNA3), .scope = FOR_LINT, .first = WRITES(SCALAR | EXEC, ROLE_VALU),
     .then = READS_AS(NUMBER, SCALAR | PICK_NAMED_EXEC, ROLE_VALU), .wait_states = 2, .danger = stale_sgpr},
    {ON(CDNA3), .scope = FOR_INSERTION, .first = WRITES(SCALAR | EXEC, ROLE_VALU),
     .then = READS(SCALAR | PICK_NAMED_EXEC, ROLE_VALU), .wait_states = 2, .danger = stale_sgpr},
    {ON(CDNA3), .first = WRITES(VGPR, ROLE_VALU), .then = READS(VGPR, ROLE_READS_LANE), .wait_states = 1,
     .danger = "a lane move may read a VGPR's old value"},
    {ON(CDNA3), .first = WRITES(VGPR, ROLE_TRANSCENDENTAL),
     .then = {{ROLE_VALU}, PICK_READ | VGPR, .unless = {ROLE_TRANSCENDENTAL}}, .wait_states = 1,
     .danger = "a transcendental result is read before it is complete"},
    {ON(CDNA3), .scope = FOR_LINT, .first = WRITES(VGPR, ROLE_SHIFTS_RESULT), .then = READS(VGPR, ROLE_VALU),
     .wait_states = 1, .danger = stale_part},
    {ON(CDNA3), .scope = FOR_INSERTION, .first = WRITES(VGPR, ROLE_SHIFTS_RESULT), .then = USES(VGPR, ROLE_VALU),
     .wait_states = 1, .danger = stale_part},
    {ON(CDNA4), .first = ANY(ROLE_CMPX), .then = ANY(ROLE_PERMUTES_LANES), .wait_states = 4, .is_about_exec = true,
     .danger = "this lane swap may still see the old exec", .first_does = valu_writes_exec},
    {ON(CDNA4), .first = WRITES(VGPR, ROLE_VALU), .then = READS(VGPR, ROLE_PERMUTES_LANES), .wait_states = 2,
     .danger = "a lane swap may read a VGPR's old value"},

    /* RDNA 1: memory reads its SGPRs late. For lint, an access that has been waited for has read them. */
#define EXEC_UNDER_ACCESS                                                                                            \
    ON(LATE_SGPR_READ_HAZARD), .scope = FOR_LINT, .then = ANY(ROLE_NAMES_EXEC_AS_RESULT), DEPCTR(VM_VSRC),           \
    .is_about_exec = true, .danger = exec_under_access, .first_does = access_reads_exec
    {EXEC_UNDER_ACCESS, .first = ANY(ROLE_DS), .ended_by = {ROLE_VALU, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_LGKMCNT}},
    {EXEC_UNDER_ACCESS, .first = {{ROLE_VMEM_LOAD}, .unless = {ROLE_FLAT}},
     .ended_by = {ROLE_VALU, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_VMCNT}},
    {EXEC_UNDER_ACCESS, .first = {{ROLE_VMEM_STORE}, .unless = {ROLE_FLAT}},
     .ended_by = {ROLE_VALU, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_VSCNT}},
    {EXEC_UNDER_ACCESS, .first = ANY(ROLE_FLAT), .ended_by = {ROLE_VALU, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_MEMORY}},
    {ON(LATE_SGPR_READ_HAZARD), .scope = FOR_LINT, .first = READS(SCALAR, VECTOR_MEMORY),
     .then = WRITES(SCALAR, ROLE_SALU, ROLE_SMEM), .ended_by = {ROLE_VALU, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_MEMORY},
     DEPCTR(VM_VSRC), .danger = sgpr_under_access},
    {ON(LATE_SGPR_READ_HAZARD), .scope = FOR_INSERTION, .first = READS(SCALAR | EXEC, VECTOR_MEMORY),
     .then = WRITES(SCALAR | PICK_NAMED_EXEC, ROLE_SALU, ROLE_SMEM),
     .ended_by = {ROLE_VALU, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_ALL}, DEPCTR(VM_VSRC), .danger = sgpr_under_access},
    {ON(LATE_SGPR_READ_HAZARD), .scope = FOR_OUR_CODE, .first = ANY(VECTOR_MEMORY), .then = ANY(ROLE_SALU_WRITES_EXEC),
     .ended_by = {ROLE_VALU, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_ALL}, DEPCTR(VM_VSRC), .danger = exec_under_access},
    {ON(LATE_SGPR_READ_HAZARD), .first = READS(SCALAR, ROLE_SMEM),
     .then = WRITES(SCALAR, ROLE_VALU_WRITES_SCALAR),
     .ended_by = {ROLE_SCALAR_WORK, ROLE_AWAITS_LGKMCNT}, .cure = CURE_SCALAR_MOVE,
     .danger = "an SGPR changes while a scalar load may not have read it yet"},

    /* RDNA 1 and 2: the rest */
    {ON(EXEC_OVERTAKE_HAZARD), .first = ANY(ROLE_NON_VALU_READS_EXEC), .then = ANY(ROLE_VALU_WRITES_EXEC),
     .ended_by = {ROLE_VALU_WRITES_SCALAR, ROLE_AWAITS_SA_SDST}, DEPCTR(SA_SDST), .is_about_exec = true,
     .danger = "this write to exec may overtake an earlier read of it",
     .first_does = "this instruction reads exec, and may get the new value"},
    {ON(LDS_BRANCH_HAZARD), .first = ANY(ROLE_DS), .between = ANY(ROLE_BRANCH), .then = ANY(ROLE_VMEM_ACCESS),
     .ended_by = {ROLE_DS, ROLE_VMEM_ACCESS, ROLE_CACHE_CONTROL, ROLE_AWAITS_VSCNT}, .cure = CURE_STORES,
     .danger = across_branch, .first_does = "LDS is accessed here"},
    {ON(LDS_BRANCH_HAZARD), .first = ANY(ROLE_VMEM_ACCESS), .between = ANY(ROLE_BRANCH), .then = ANY(ROLE_DS),
     .ended_by = {ROLE_DS, ROLE_VMEM_ACCESS, ROLE_CACHE_CONTROL, ROLE_AWAITS_VSCNT}, .cure = CURE_STORES,
     .danger = across_branch, .first_does = "memory is accessed here"},
    {ON(LONG_IMAGE_HAZARD), .first = ANY(ROLE_LONG_IMAGE), .then = ANY(ROLE_UNALIGNED_BUFFER), .wait_states = 1,
     .danger = "a buffer access with bit 1 or 2 set in its offset goes wrong after a long image instruction",
     .first_does = "this has six or more separate addresses"},
    {ON(DENORM_MODE_HAZARD), .first = ANY(ROLE_FLOAT_ATOMIC), .then = ANY(ROLE_SETS_DENORM_MODE), .wait_states = 3,
     .ended_by = {ROLE_VALU, ROLE_AWAITS_MEMORY}, .danger = "a float atomic may get the new denormal mode",
     .first_does = "this atomic reads the mode some time after it is issued"},
    {ON(CMPX_PERMLANE_HAZARD), .first = ANY(ROLE_CMPX), .then = ANY(ROLE_PERMUTES_LANES),
     .ended_by = {ROLE_WORKING_VALU}, .cure = CURE_VECTOR_MOVE, .is_about_exec = true,
     .danger = "this lane permutation may still see the old exec",
     .first_does = "exec is written here, and no vector instruction other than v_nop follows"},

    /* RDNA 3 and 4: VGPRs */
    {ON(FORWARDING_HAZARD), .wave64_only = true, .shape = HAZARD_FORWARDING, .first = WRITES(VGPR, ROLE_VALU),
     .between = ANY(ROLE_SALU_WRITES_EXEC), .then = READS(VGPR, ROLE_VALU), .ended_by = {DRAINS_VALU},
     .valus = FORWARDING_WRITE_GAP + FORWARDING_READ_GAP + 2, DEPCTR(VA_VDST), .is_about_exec = true,
     .danger = "this reads VGPRs written just before and just after a change of exec, and may get stale lanes",
     .first_does = "one source is written here, under the old exec"},
    {ON(TRANSCENDENTAL_HAZARD), .first = WRITES(VGPR, ROLE_TRANSCENDENTAL), .then = READS(VGPR, ROLE_VALU),
     .valus = 6, .transcendentals = 2, .ended_by = {DRAINS_VALU}, DEPCTR(VA_VDST),
     .danger = "a transcendental result is read before it is complete"},
    {ON(WMMA_HAZARD), .first = WRITES(VGPR, ROLE_WMMA), .then = READS_AS(FACTOR, VGPR, ROLE_WMMA), .valus = 1,
     .cure = CURE_VECTOR_NOP, .danger = early_factor},
    {ON(PARAMETER_LOAD_HAZARD), .shape = HAZARD_COUNTED, .first = USES(VGPR, ROLE_VALU),
     .then = WRITES(VGPR, ROLE_PARAMETER_LOAD), .valus = MAX_VALUS, .ended_by = {DRAINS_VALU},
     DEPCTR(VA_VDST),
     .danger = "a parameter load may overwrite a VGPR that a vector instruction still uses"},
    {ON(PARAMETER_LOAD_HAZARD), .first = USES(VGPR, VECTOR_MEMORY),
     .then = {{ROLE_PARAMETER_LOAD}, PICK_WRITTEN | VGPR, .unless = {ROLE_AWAITS_VM_VSRC}},
     .ended_by = {ROLE_VALU, ROLE_EXPORT, ROLE_AWAITS_VM_VSRC, ROLE_AWAITS_ALL}, .excused_by = {ROLE_AWAITS_MEMORY},
     DEPCTR(VM_VSRC), .danger = "a parameter load may overwrite a VGPR that a memory access still uses"},
    {ON(DEALLOC_HAZARD), .scope = FOR_INSERTION, .first = {{ROLE_ANY}, .unless = {ROLE_NOP}},
     .then = ANY(ROLE_FREES_VGPRS), .wait_states = 1, .danger = "a wait state must precede the release of the VGPRs"},

    /* RDNA 3: a lane mask is written again */
#define MASK_ROW                                                                                                     \
    ON(MASK_WRITE_HAZARD), .wave64_only = true, .shape = HAZARD_REWRITTEN,                                           \
    .first = READS_AS(MASK, SGPR | VCC, ROLE_VALU_READS_SCALAR), .danger = stale_mask
#define SALU_REWRITES   .between = WRITES(SGPR | VCC, ROLE_SALU), DEPCTR(SA_SDST)
#define VALU_REWRITES   .between = WRITES(SGPR, ROLE_VALU_WRITES_SCALAR), DEPCTR(VA_SDST)
#define VCC_REWRITTEN   .between = WRITES(VCC, ROLE_VALU_WRITES_VCC), DEPCTR(VA_VCC)
#define BY_SALU         ROLE_SALU_READS_SGPR, ROLE_SALU_READS_VCC
#define BY_VALU         ROLE_VALU_READS_SCALAR
#define THEN(...)       .then = READS(SGPR | VCC, __VA_ARGS__)
    {MASK_ROW, .scope = FOR_LINT, SALU_REWRITES, THEN(BY_SALU),
     .ended_by = {ROLE_AWAITS_SA_SDST}, .forgotten_after = {ROLE_VALU_READS_SCALAR}},
    {MASK_ROW, .scope = FOR_INSERTION, SALU_REWRITES, THEN(BY_SALU, BY_VALU), .ended_by = {ROLE_AWAITS_SA_SDST}},
    {MASK_ROW, .scope = FOR_INSERTION, VALU_REWRITES, THEN(BY_VALU),
     .ended_by = {ROLE_AWAITS_VA_SDST, ROLE_SALU_READS_SGPR}},
    {MASK_ROW, .scope = FOR_INSERTION, VCC_REWRITTEN, THEN(BY_VALU),
     .ended_by = {ROLE_AWAITS_VA_VCC, ROLE_SALU_READS_VCC}},

    /* RDNA 4: any SGPR that a vector instruction has read is written again */
#define PAIR_ROW                                                                                                     \
    ON(SGPR_READ_HAZARD), .shape = HAZARD_REWRITTEN, .watches_pairs = true,                                          \
    .first = READS(SGPR | VCC, ROLE_VALU_READS_SCALAR), .excused_by = {ROLE_VMEM}, .danger = stale_pair
    {PAIR_ROW, SALU_REWRITES, THEN(BY_SALU, BY_VALU),
     .ended_by = {ROLE_AWAITS_SA_SDST, ROLE_SMEM, ROLE_VMEM_BY_DESCRIPTOR}},
    {PAIR_ROW, VALU_REWRITES, THEN(BY_VALU),
     .ended_by = {ROLE_AWAITS_VA_SDST, ROLE_SALU_READS_SGPR, ROLE_SMEM, ROLE_VMEM_BY_DESCRIPTOR}},
    {PAIR_ROW, VCC_REWRITTEN, THEN(BY_VALU),
     .ended_by = {ROLE_AWAITS_VA_VCC, ROLE_SALU_READS_VCC, ROLE_SMEM, ROLE_VMEM_BY_DESCRIPTOR}},
};
// clang-format on

const unsigned isa_hazard_count = COUNT_OF(isa_hazards);
