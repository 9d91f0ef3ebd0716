/* The operands of the instructions that were met lately. Most instructions repeat one of those, and decoding
 * them all was three quarters of the work of reading nodes. */
#ifndef PASSES_FLOW_OPERAND_MEMO_H
#define PASSES_FLOW_OPERAND_MEMO_H

#include "passes/flow/function.h"

struct operand_memo *operand_memo_new(const struct program *program, struct arena *arena);
/* Nodes share their operands with the earlier ones since this call, whose arena they must have. */
void operand_memo_restart(struct operand_memo *memo);
/* Sets `operands`, `operand_count` and `writes_exec` from the node's code. */
void recall_operands(struct operand_memo *memo, struct node *node, struct arena *arena);

#endif
