/* Finds each kernel's code. */
#include "passes/checks/checked.h"

#include "passes/flow/extents.h"

void note_field(const struct checked_kernel *checked, enum descriptor_field field)
{
    if (!checked->info.kernel->where) {
        diag_note(checked->diags, NO_LOCATION, "in %s, the descriptor of '%s' has %s %" PRId64,
                  checked->info.program->path, checked->info.name, directive_of(field),
                  kernel_field(&checked->info, field));
        return;
    }
    diag_note(checked->diags, kernel_where(checked->info.kernel, field),
              checked->info.kernel->settings[field].expr
                  ? "%s is %" PRId64 " here"
                  : "this descriptor leaves out %s, which makes it %" PRId64,
              directive_of(field), kernel_field(&checked->info, field));
}

static void measure_code(struct checked_kernel *checked, const struct extent *extent)
{
    checked->first = extent->section->items.at + extent->first_item;
    checked->end = extent->section->items.at + extent->end_item;
    EACH_INSTRUCTION (item, checked)
        usage_add(&checked->usage, item);
}

struct checked_kernels find_checked_kernels(struct program *program, struct arena *arena)
{
    struct checked_kernels kernels = {
        .of_symbol = ARENA_ARRAY(arena, struct checked_kernel *, program->symbols.count)};
    VEC_RESERVE(arena, &kernels.all, program->kernels.count);
    const struct kernel_info *infos = find_kernel_infos(program, arena);
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        struct checked_kernel *checked = VEC_PUSH(arena, &kernels.all);
        *checked = (struct checked_kernel){.info = infos[i], .diags = &program->job->diags};
        kernels.of_symbol[infos[i].kernel->entry->index] = checked;
        kernels.of_symbol[infos[i].kernel->descriptor->index] = checked;
    }

    const struct extents extents = find_extents(program, arena);
    const struct checked_kernel **measured =
        ARENA_ARRAY(arena, const struct checked_kernel *, extents.all.count);
    VEC_EACH (checked, &kernels.all) {
        const struct symbol *entry = checked->info.kernel->entry;
        checked->has_code = entry->kind == SYMBOL_LABEL && entry->section->items.count;
        const struct extent *extent = extent_at(&extents, entry);
        /* An empty kernel shares its address with whatever follows it. */
        if (!checked->has_code || !extent || (entry->size_expr && !entry->size))
            continue;
        const struct checked_kernel **twin = &measured[extent - extents.all.at];
        if (!*twin) {
            *twin = checked;
            measure_code(checked, extent);
        }
        checked->first = (*twin)->first;
        checked->end = (*twin)->end;
        checked->usage = (*twin)->usage;
    }
    return kernels;
}

const struct item *first_reader(const struct checked_kernel *checked, unsigned reg)
{
    EACH_INSTRUCTION (item, checked) {
        /* A decoded instruction has no footprint. */
        const struct footprint *known = &item->instruction.footprint;
        if ((known->sgprs || known->vgprs) && known->sgprs <= reg)
            continue;
        struct operand operands[MAX_OPERANDS];
        const unsigned count = isa_operands(&checked->info.kernel->target, &item->instruction, operands);
        bool is_written = false;
        for (const struct operand *operand = operands; operand < operands + count; operand++) {
            if (covers(operand, reg) && operand->reads)
                return item;
            is_written |= covers(operand, reg);
        }
        if (is_written)
            break;
    }
    return NULL;
}
