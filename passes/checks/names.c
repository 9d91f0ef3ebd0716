/* Do the descriptors of a code object and the kernels in its metadata pair up? Either may come from any
 * input. */
#include "base/suggestion.h"
#include "passes/checks/checked.h"

enum { SUFFIX_LENGTH = sizeof DESCRIPTOR_SUFFIX - 1, MAX_SUGGESTIONS = 20 };

struct pairing {
    struct symbol *descriptor;
    struct program *program;
    const struct metadata_node *entry; /* the item of `amdhsa.kernels` that names it */
    const struct program *described_in;
    bool is_described_at_home;
    bool was_meant; /* by a `.symbol` that is mistyped */
};

struct pairings {
    struct diags *diags;
    struct arena *arena;
    struct names names;
    VEC(struct pairing) all; /* by the numbers of `names` */
    unsigned strays;
};

static bool is_descriptor(const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_LABEL && symbol->type == STT_OBJECT && described_name_length(symbol) &&
           (symbol->binding != STB_LOCAL || symbol->size == DESCRIPTOR_SIZE);
}

/* What comes from an object has no place to show. */
static void note_object(struct diags *diags, const struct program *program, location where)
{
    if (!where)
        diag_note(diags, NO_LOCATION, "that is in %s", program->path);
}

static void add_descriptors(struct pairings *pairings, struct program *program)
{
    VEC_EACH (symbol, &program->symbols) {
        if (is_descriptor(*symbol) &&
            names_intern_string(&pairings->names, (*symbol)->name->text)->number == pairings->all.count)
            *VEC_PUSH(pairings->arena, &pairings->all) =
                (struct pairing){.descriptor = *symbol, .program = program};
    }
}

static struct pairing *pairing_named(const struct pairings *pairings, const char *text)
{
    const struct name *name = pairings->all.count ? names_find(&pairings->names, text) : NULL;
    return name ? &pairings->all.at[name->number] : NULL;
}

/* `.symbol: k` for `k.kd` is as common as a slip of the finger. */
static struct pairing *likely_meant(struct pairings *pairings, const struct metadata_node *symbol)
{
    struct pairing *with_suffix =
        pairing_named(pairings, arena_format(pairings->arena, "%s.kd", symbol->text));
    if (with_suffix)
        return with_suffix;
    struct suggestion suggestion = suggestion_start(symbol->text, symbol->count);
    struct pairing *best = NULL;
    VEC_EACH (pairing, &pairings->all) {
        if (suggestion_consider(&suggestion, pairing->descriptor->name->text,
                                pairing->descriptor->name->length))
            best = pairing;
    }
    return best;
}

static void report_stray(struct pairings *pairings, const struct program *program,
                         const struct metadata_node *symbol)
{
    struct pairing *meant = pairings->strays++ < MAX_SUGGESTIONS ? likely_meant(pairings, symbol) : NULL;
    diag_harm(pairings->diags, WARNING_METADATA_SYMBOL, symbol->where,
              "the metadata describes '%s', but no input has such a descriptor", symbol->text);
    note_object(pairings->diags, program, symbol->where);
    if (!meant)
        return;
    meant->was_meant = true;
    diag_note(pairings->diags, meant->descriptor->where, "did you mean '%s'?", meant->descriptor->name->text);
}

static void check_name(struct pairings *pairings, const struct metadata_node *entry,
                       const struct name *descriptor)
{
    const struct metadata_node *name = metadata_find(entry, ".name");
    const int length = (int)descriptor->length - SUFFIX_LENGTH;
    if (name && name->kind == METADATA_STRING &&
        (name->count != (uint32_t)length || memcmp(name->text, descriptor->text, name->count) != 0))
        diag_harm(pairings->diags, WARNING_METADATA_SYMBOL, name->where,
                  ".name is '%s', but HIP needs the name of the kernel's function, '%.*s'", name->text,
                  length, descriptor->text);
}

static void pair_up(struct pairings *pairings, const struct program *program,
                    const struct metadata_node *entry)
{
    const struct metadata_node *symbol = metadata_find(entry, ".symbol");
    if (!symbol || symbol->kind != METADATA_STRING)
        return;
    struct pairing *pairing = pairing_named(pairings, symbol->text);
    if (!pairing) {
        report_stray(pairings, program, symbol);
        return;
    }
    /* Each input that has a weak kernel describes it, and the linker keeps one. */
    if (pairing->described_in == program) {
        diag_warning(pairings->diags, WARNING_METADATA_SYMBOL, symbol->where,
                     "the metadata describes '%s' twice", symbol->text);
        diag_note(pairings->diags, metadata_find(pairing->entry, ".symbol")->where,
                  "it is first described here");
        return;
    }
    pairing->entry = entry;
    pairing->is_described_at_home |= program == pairing->program;
    pairing->described_in = program;
    check_name(pairings, entry, pairing->descriptor->name);
}

/* check_exports sees to a source's kernels; of an object's, only the symbols are known. */
static void check_object_export(struct diags *diags, const struct pairing *pairing)
{
    const struct symbol *descriptor = pairing->descriptor;
    if (descriptor->where || (descriptor->binding != STB_LOCAL && !is_hidden(descriptor)))
        return;
    diag_harm(diags, WARNING_KERNEL_ENTRY, NO_LOCATION,
              "the runtime will not find '%s' of %s; declare the kernel .globl and .protected above its "
              "descriptor",
              descriptor->name->text, pairing->program->path);
}

/* What one input holds of both was compared there. */
static void check_across_inputs(struct diags *diags, const struct pairing *pairing)
{
    struct checked_kernel checked = {.diags = diags};
    if (!pairing->entry || pairing->is_described_at_home ||
        !read_kernel_info(pairing->program, pairing->descriptor, &checked.info))
        return;
    checked.info.metadata = pairing->entry;
    check_segments(&checked);
    check_metadata_agrees(&checked);
}

/* The narrowest visibility of any input applies. */
static void check_declarations(const struct pairings *pairings, const struct program *program)
{
    VEC_EACH (each, &program->symbols) {
        const struct symbol *symbol = *each;
        if (symbol->kind != SYMBOL_UNDEFINED || !is_hidden(symbol) || !symbol->name ||
            !pairing_named(pairings, symbol->name->text))
            continue;
        diag_harm(pairings->diags, WARNING_KERNEL_ENTRY, symbol->where,
                  "the runtime will not find '%s', because %s hides it; declare it .protected",
                  symbol->name->text, program->path);
    }
}

/* Notes that are written as data may hold anything. */
static bool has_notes_as_data(const struct program *program)
{
    const struct section *notes = program_find_section(program, ".note");
    return notes && notes->items.count && !program->metadata;
}

void check_names(struct job *job, struct program *const *programs, size_t count, struct arena *arena)
{
    struct pairings pairings = {.diags = &job->diags, .arena = arena, .names.arena = arena};
    for (size_t i = 0; i < count; i++)
        add_descriptors(&pairings, programs[i]);
    for (size_t i = 0; i < count; i++) {
        check_declarations(&pairings, programs[i]);
        for (uint32_t block = 0; block < metadata_block_count(programs[i]); block++) {
            METADATA_EACH (entry, metadata_find(metadata_block(programs[i], block), "amdhsa.kernels"))
                pair_up(&pairings, programs[i], entry);
        }
    }
    VEC_EACH (pairing, &pairings.all) {
        const struct name *name = pairing->descriptor->name;
        check_object_export(&job->diags, pairing);
        check_across_inputs(&job->diags, pairing);
        if (pairing->entry || pairing->was_meant || has_notes_as_data(pairing->program))
            continue;
        diag_warning(&job->diags, WARNING_METADATA_MISSING, pairing->descriptor->where,
                     "kernel '%.*s' has no metadata, so HIP cannot launch it; list it under amdhsa.kernels "
                     "in an .amdgpu_metadata block",
                     (int)name->length - SUFFIX_LENGTH, name->text);
        note_object(&job->diags, pairing->program, pairing->descriptor->where);
    }
}
