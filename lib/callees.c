#include "lib/callees.h"

#include "elf/note.h"
#include "elf/object.h"
#include "lift/lift.h"
#include "passes/checks/checks.h"
#include "passes/edit/sizes.h"
#include "passes/hazards/callers.h"
#include "passes/managed/frame/frame.h"

/* Whether it may be called and is no kernel, or stands for something in another input. */
static bool may_be_callee(struct program *program, const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_UNDEFINED)
        return symbol->exported;
    return symbol->kind == SYMBOL_LABEL && symbol->name && symbol->section->flags & SHF_EXECINSTR &&
           (symbol->type == STT_FUNC || symbol->binding != STB_LOCAL) && !descriptor_for(program, symbol);
}

/* A source was checked by itself, but for its weak callees. Inputs that do not go together are left for the
 * linker to refuse. */
static bool needs_look(struct program *const *inputs, const struct file_contents *files, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (inputs[i]->linked || inputs[i]->target.processor != inputs[0]->target.processor)
            return false;
        found = found || elf_is_object(files[i].data, files[i].size) ||
                (count > 1 && has_managed_code(inputs[i]));
        VEC_EACH (symbol, &inputs[i]->symbols)
            found =
                found || ((count > 1 || (*symbol)->binding == STB_WEAK) && may_be_callee(inputs[i], *symbol));
    }
    return found;
}

/* Lifting rewrites a program, so the linker's own is left alone. What it warns of concerns only listings. */
static struct program *lifted_copy(struct job *job, const struct file_contents *file)
{
    const bool was_silent = job->diags.silence_warnings;
    job->diags.silence_warnings = true;
    struct program *program = elf_read(job, file->path, file->data, file->size);
    const bool is_lifted = program && program_lift(program, &(struct lift_options){.file_name = file->path});
    job->diags.silence_warnings = was_silent;
    return is_lifted ? program : NULL;
}

struct described_input {
    struct raiser *raiser;
    const struct program *program;
};

static bool raise_note(void *context, const struct metadata_node *root)
{
    const struct described_input *input = context;
    return raise_metadata(input->raiser, input->program, root);
}

void cover_callees(struct job *job, struct program *const *inputs, const struct file_contents *files,
                   size_t count, bool for_lint)
{
    if (!needs_look(inputs, files, count))
        return;
    struct program **programs = ARENA_ARRAY(&job->arena, struct program *, count);
    for (size_t i = 0; i < count; i++) {
        programs[i] = elf_is_object(files[i].data, files[i].size) ? lifted_copy(job, &files[i]) : inputs[i];
        if (!programs[i])
            return;
    }
    struct arena *arena = arena_child(&job->arena);
    struct raiser *raiser = raise_linked_sizes(inputs, programs, count, arena);
    for (size_t i = 0; raiser && i < count; i++)
        notes_edit_metadata(inputs[i], raise_note, &(struct described_input){raiser, programs[i]});
    for (size_t i = 0; i < count && !job->diags.errors; i++) {
        if (programs[i] != inputs[i])
            check_object(programs[i]);
    }
    if (raiser && !job->diags.errors)
        check_stack_arguments(programs, count, arena);
    if (!job->diags.errors)
        check_linked_callees(programs, count, arena);
    arena_reset(arena);
    const struct register_set *held = for_lint ? find_held_at_calls(programs, count) : NULL;
    for (size_t i = 0; i < count; i++)
        inputs[i]->held_at_calls = held;
}
