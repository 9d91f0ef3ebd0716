#include "passes/edit/words.h"

#include "isa/effects/image.h"
#include "passes/edit/edit.h"
#include "passes/flow/walk.h"
#include "program/layout.h"

/* Without a dim, the bits do not tell how long an image's address is, so it counts as the longest. */
static void assume_longest_address(struct instruction *code)
{
    if (!(isa_traits(code) & TRAIT_IMAGE) || encoding_slot(form_encoding(code->form), WORD_DIM))
        return;
    const unsigned most = image_address_bounds(code).most, room = REG_A0 - image_address_vgpr(code, 0);
    code->address_dwords = (uint8_t)(most < room ? most : room);
}

static struct item instruction_item(const struct node *node)
{
    /* A branch may get a label of ours, which its words would not show. */
    struct item item = {.kind = ITEM_INSTRUCTION,
                        .where = node_where(node),
                        .as_data = !(node->traits & (TRAIT_BRANCH | TRAIT_CALL)),
                        .instruction = *node->code};
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER)
            footprint_add(&item.instruction.footprint, operand->reg);
    }
    assume_longest_address(&item.instruction);
    return item;
}

/* False unless the data that goes holds nothing but instructions that are reached. */
static bool replace_words(const struct function *function, const bool *reached, uint32_t at,
                          struct edits *edits)
{
    const struct node *node = &function->nodes[at];
    const uint32_t end = node->offset + node->code->size;
    const struct item added = instruction_item(node), *item = node->item;
    edit_add(edits, function->section, item, EDIT_INSTEAD, &added);
    while (item_end(item) < end) {
        if ((++item)->kind == ITEM_LABEL)
            return false;
        edit_add(edits, function->section, item, EDIT_INSTEAD, NULL);
    }
    const bool starts_well = node->offset == node->item->offset || reached[at - 1];
    return starts_well && (item_end(item) == end || (reached[at + 1] && node[1].offset == end));
}

static void decode_function(struct function *function, struct editable *editable, void *edits)
{
    const char *refusal = editable->managed ? "exec cannot be managed here" : "no code can be inserted here";
    struct diags *diags = &function->program->job->diags;
    const bool *reached = find_passed(function, NULL, NULL, NULL);
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        if (!reached[at] || node->item->kind == ITEM_INSTRUCTION)
            continue;
        if (!node->code) {
            diag_error(diags, node_where(node),
                       "%s: control reaches bytes that are no instruction of %s, so "
                       "their registers are not known; write an instruction, or branch around them",
                       refusal, function->target.processor->name);
            return;
        }
        if (!replace_words(function, reached, at, edits)) {
            diag_error(diags, node_where(node),
                       "%s: this data is not just whole instructions that control "
                       "reaches; write them as instructions",
                       refusal);
            return;
        }
    }
}

static bool has_data(struct program *program, const struct editable *editable)
{
    (void)program;
    EACH_ITEM_OF (item, editable) {
        if (item->kind != ITEM_INSTRUCTION && item->kind != ITEM_LABEL)
            return true;
    }
    return false;
}

bool decode_words(struct program *program)
{
    struct edits edits = {.program = program};
    const uint32_t errors = program->job->diags.errors;
    read_editable(program, has_data, decode_function, &edits);
    return program->job->diags.errors == errors && edits_apply(&edits);
}
