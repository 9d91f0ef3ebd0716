/* Does each instruction get the wait states, or the wait, that the hardware does not see to itself?
 *
 * Needs:   the search in passes/hazards/search.h.
 * Reports: the second instruction of a pair that stands too close on some path, with a note at the first, and
 *          the cure. The rows about exec are left to exec_hazard.c. */
#include "passes/lint/hazards.h"

void check_hazard(struct lint_context *lint)
{
    report_hazards(lint, RULE_HAZARD);
}

/* For the manual:
 *
 * An instruction comes too soon after one that it depends on.
 *
 * The hardware does not interlock every dependency. A matrix result, an SGPR that a vector instruction wrote
 * or a VGPR that DPP reads can still have its old value, unless enough wait states or a certain instruction
 * stand between the two. Any instruction is a wait state, and `s_nop N` is N + 1 of them. The finding names
 * the earlier instruction and the cure for the processor; `--insert-waits` writes the cure for you.
 *
 * Every path counts, the way round a loop and through a function that the file defines too.
 * Hazards that involve exec belong to `exec-hazard`.
 *
 * Faulty, with `-mcpu=gfx942`:
 *
 * ```asm
 *   v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0
 *   global_store_dword v8, v4, s[0:1]          // may store the old v4
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0
 *   s_nop 6                                    // seven wait states, after four passes
 *   global_store_dword v8, v4, s[0:1]
 *   s_endpgm
 * ```
 */
