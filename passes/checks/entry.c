/* Can the hardware start the kernel where it is, and can the runtime find it? */
#include "passes/checks/checked.h"
#include "program/layout.h"

static location place_of(const struct kernel *kernel, const struct symbol *symbol)
{
    return symbol->where ? symbol->where : kernel->where;
}

static void note_descriptor(struct diags *diags, const struct kernel *kernel)
{
    diag_note(diags, kernel->where, "this makes '%s' a kernel", kernel->entry->name->text);
}

static void check_alignment(const struct checked_kernel *checked, const struct symbol *symbol,
                            unsigned boundary)
{
    const unsigned excess = (unsigned)symbol->value % boundary;
    if (!excess && symbol->section->alignment >= boundary)
        return;
    diag_report(checked->diags, excess ? LEVEL_HARM : LEVEL_DOUBT, WARNING_KERNEL_ENTRY,
                place_of(checked->info.kernel, symbol),
                "'%s' must be aligned to %u bytes, but %s; write .p2align %d above it", symbol->name->text,
                boundary, excess ? "is not" : "its section is not", __builtin_ctz(boundary));
    if (symbol == checked->info.kernel->entry)
        note_descriptor(checked->diags, checked->info.kernel);
}

void check_entry(const struct checked_kernel *checked, const struct symbol *entry)
{
    const uint64_t code = SHF_ALLOC | SHF_EXECINSTR;
    if ((entry->section->flags & code) == code) {
        check_alignment(checked, entry, ENTRY_ALIGNMENT);
        return;
    }
    diag_harm(checked->diags, WARNING_KERNEL_ENTRY, place_of(checked->info.kernel, entry),
              "kernel '%s' is in '%s', which is not %s; write .text above it, or give the section the "
              "flags \"ax\"",
              checked->info.name, entry->section->name->text,
              entry->section->flags & SHF_EXECINSTR ? "loaded" : "executable");
    if (entry->section->where)
        diag_note(checked->diags, entry->section->where, "this is where that section starts");
    note_descriptor(checked->diags, checked->info.kernel);
}

/* Firmware that preloads arguments skips a header, which loads them where the firmware does not. */
static void check_second_entry(const struct checked_kernel *checked)
{
    const struct item *last = checked->end;
    if (!kernel_field(&checked->info, KD_PRELOAD_LENGTH) || checked->first == checked->end)
        return;
    while (--last > checked->first && !item_may_run(last))
        ;
    if (item_end(last) > checked->first->offset + PRELOAD_ENTRY_OFFSET)
        return;
    diag_warning(
        checked->diags, WARNING_KERNEL_ENTRY, checked->info.kernel->entry->where,
        "'%s' preloads arguments, so it is entered %d bytes in, where it has no code; start it with a "
        "header of that size that loads them",
        checked->info.name, PRELOAD_ENTRY_OFFSET);
    note_field(checked, KD_PRELOAD_LENGTH);
}

void check_placement(const struct checked_kernel *checked)
{
    const struct symbol *descriptor = checked->info.kernel->descriptor;
    if (checked->has_code)
        check_entry(checked, checked->info.kernel->entry);
    check_second_entry(checked);
    if (descriptor->kind != SYMBOL_LABEL)
        return;
    if (descriptor->section->flags & SHF_ALLOC && descriptor->section->bytes)
        check_alignment(checked, descriptor, DESCRIPTOR_SIZE);
    else
        diag_harm(checked->diags, WARNING_KERNEL_ENTRY, checked->info.kernel->where,
                  "this descriptor is in '%s', whose contents are not loaded; write .rodata above it",
                  descriptor->section->name->text);
}

/* What keeps every runtime from finding the kernel by name, or NULL. */
static const char *obstacle(const struct kernel *kernel)
{
    if (kernel->descriptor->binding == STB_LOCAL)
        return kernel->entry->binding == STB_LOCAL
                   ? "it is local; declare it .globl above the descriptor"
                   : "its descriptor is local; move the .globl above the descriptor";
    return is_hidden(kernel->descriptor) ? "it is hidden; declare it .protected" : NULL;
}

/* HIP also looks for the function. */
static const char *partial_obstacle(const struct symbol *entry)
{
    if (entry->binding == STB_LOCAL || is_hidden(entry))
        return "HIP needs its code's symbol too; declare it .globl and .protected";
    if (entry->kind == SYMBOL_LABEL && entry->type != STT_FUNC)
        return "HIP looks for a function; give it the .type @function";
    return strchr(entry->name->text, ':') ? "ROCr takes what is before a ':' for the name of a module" : NULL;
}

void check_exports(struct program *program, const struct kernel *kernel)
{
    const char *certain = obstacle(kernel), *problem = certain ? certain : partial_obstacle(kernel->entry);
    if (!problem)
        return;
    diag_report(&program->job->diags, certain ? LEVEL_HARM : LEVEL_DOUBT, WARNING_KERNEL_ENTRY,
                place_of(kernel, kernel->entry), "the runtime will not find kernel '%s': %s",
                kernel->entry->name->text, problem);
    note_descriptor(&program->job->diags, kernel);
}
