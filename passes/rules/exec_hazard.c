/* Does the hardware get the time that it needs around each change of exec?
 *
 * Needs:   the search in passes/hazards/search.h.
 * Reports: as hazard.c does, for the rows about exec. */
#include "passes/lint/hazards.h"

void check_exec_hazard(struct lint_context *lint)
{
    report_hazards(lint, RULE_EXEC_HAZARD);
}

/* For the manual:
 *
 * An instruction comes too soon after, or before, a change to exec.
 *
 * The hardware does not interlock every use of exec. Without the wait states or the wait instruction
 * that the processor needs, an instruction can act under the wrong mask, often only under load. The
 * finding names the cure for the processor.
 *
 * Every path counts, the way round a loop too. Hazards that do not involve exec belong to `hazard`.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_cmpx_lt_f32 vcc, 0, v0
 *   v_mov_b32_dpp v1, v0 row_shr:1             // may still see the old exec
 *   global_store_dword v2, v1, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_cmpx_lt_f32 vcc, 0, v0
 *   s_nop 4                                    // five wait states
 *   v_mov_b32_dpp v1, v0 row_shr:1
 *   global_store_dword v2, v1, s[0:1]
 *   s_endpgm
 * ```
 */
