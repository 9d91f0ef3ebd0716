/* Finds the second entry of kernels with preloaded arguments, and keeps it in its place. */
#include "passes/edit/preload.h"

#include "passes/edit/edit.h"
#include "program/kernel/kernel.h"
#include "program/layout.h"

static bool refuse_header(struct program *program, const struct kernel *kernel, location where,
                          const char *fault)
{
    diag_error(
        &program->job->diags, where,
        "a kernel with preloaded arguments is also entered %d bytes in, and %s; start it with only the "
        "loads of those arguments and a branch to a label that follows .p2align 8",
        PRELOAD_ENTRY_OFFSET, fault);
    diag_note(&program->job->diags, kernel_where(kernel, KD_PRELOAD_LENGTH),
              "the arguments are preloaded here");
    return false;
}

static bool has_header_in(const struct kernel *kernel, const struct editable *editable)
{
    const struct symbol *entry = kernel->entry;
    return entry->kind == SYMBOL_LABEL && entry->section == editable->begin->section &&
           entry->value < editable->end->value &&
           editable->begin->value < entry->value + PRELOAD_ENTRY_OFFSET;
}

static bool mark_second_entry(struct edits *edits, const struct kernel *kernel, struct editable *editable)
{
    const int64_t offset = kernel->entry->value + PRELOAD_ENTRY_OFFSET;
    const struct item *item = first_item_from(editable->begin->section, editable->begin->value);
    for (; item->offset < offset || !item_size(item, item->offset); item++) {
        if (item->kind == ITEM_LABEL && item->label == editable->end)
            return refuse_header(edits->program, kernel, editable->where, "this function ends before that");
        if (item->kind != ITEM_INSTRUCTION || !(isa_traits(&item->instruction) & TRAIT_PSEUDO))
            continue;
        return refuse_header(edits->program, kernel, item->where,
                             isa_action(&item->instruction) == DOES_P_EXEC_END
                                 ? "this function ends before that"
                                 : "this stands before that entry");
    }
    if (item->offset != offset || item->kind != ITEM_INSTRUCTION)
        return refuse_header(edits->program, kernel, editable->where, "no instruction starts there");
    editable->preloading_kernel = kernel;
    editable->second_entry = new_label(edits->program, editable->begin->section, item->where);
    const struct item label = label_item(editable->second_entry);
    edit_add(edits, editable->begin->section, item, EDIT_BEFORE, &label);
    return true;
}

bool mark_second_entries(struct program *program)
{
    struct edits edits = {.program = program};
    bool is_sound = true;
    VEC_EACH (kernel, &program->kernels) {
        int64_t length;
        if (!kernel_value(program, *kernel, KD_PRELOAD_LENGTH, &length) || !length)
            continue;
        VEC_EACH (editable, &program->editable) {
            if (has_header_in(*kernel, editable))
                is_sound &= mark_second_entry(&edits, *kernel, editable);
        }
    }
    return is_sound && edits_apply(&edits);
}

void check_second_entries(struct program *program)
{
    VEC_EACH (editable, &program->editable) {
        const struct kernel *kernel = editable->preloading_kernel;
        const struct symbol *label = editable->second_entry;
        if (kernel && label->value != kernel->entry->value + PRELOAD_ENTRY_OFFSET)
            refuse_header(program, kernel, label->where, "inserted code would move this line from there");
    }
}
