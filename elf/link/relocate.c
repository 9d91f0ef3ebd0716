/* Relocations, in two rounds. The scan refuses those that cannot work at any load address, and collects the
 * GOT and the loader's share. Once addresses are known, the rest are applied. */
#include <inttypes.h>

#include "base/suggestion.h"
#include "elf/link/link.h"
#include "elf/relocation.h"

enum { GOT_SLOT_SIZE = 8, MAX_SUGGESTIONS = 20 };

/* One relocation, with what it refers to. */
struct use {
    struct piece *piece;
    const struct relocation *relocation;
    const struct relocation_kind *kind;
    struct link_symbol *target;
};

struct link_symbol *link_target_of(struct link *link, const struct input *input,
                                   const struct relocation *relocation)
{
    if (relocation->symbol)
        return input->symbols[relocation->symbol->index];
    if (!relocation->section)
        return &link->zero;
    struct piece *piece = &input->pieces[relocation->section->index];
    if (!piece->start) {
        piece->start = ARENA_NEW(link->arena, struct link_symbol);
        piece->start->symbol =
            (struct symbol){.name = piece->section->name, .kind = SYMBOL_LABEL, .type = STT_SECTION};
        piece->start->piece = piece;
    }
    return piece->start;
}

static void visit_piece(struct link *link, struct piece *piece,
                        void (*visit)(struct link *, const struct use *))
{
    VEC_EACH (relocation, &piece->section->relocations) {
        struct use use = {piece, relocation, relocation_kind(relocation->type),
                          link_target_of(link, piece->input, relocation)};
        if (!use.kind)
            diag_error(&link->job->diags, relocation->where,
                       "only a linker may write this relocation; for an address, write .quad NAME");
        else if (use.kind->reach != REACH_NOTHING && !diags_full(&link->job->diags))
            visit(link, &use);
    }
}

static void visit_uses(struct link *link, void (*visit)(struct link *, const struct use *))
{
    VEC_EACH (input, &link->inputs) {
        for (uint32_t index = 0; index < input->program->sections.count; index++) {
            struct piece *piece = &input->pieces[index];
            if (piece->output && piece->section->bytes)
                visit_piece(link, piece, visit);
        }
    }
}

/* The source line, or else FILE:SECTION+OFFSET. */
static location place_of(struct link *link, const struct use *use)
{
    struct piece *piece = use->piece;
    if (use->relocation->where)
        return use->relocation->where;
    if (!piece->where) {
        const char *name =
            arena_format(link->arena, "%s:%s", piece->input->program->path, piece->section->name->text);
        piece->where =
            sources_add(&link->job->sources,
                        (struct source){.name = name, .size = piece->section->size, .kind = SOURCE_CODE});
    }
    return piece->where ? piece->where + use->relocation->offset : NO_LOCATION;
}

/* "'NAME' PROBLEM". A symbol is reported once, however many fields use it. */
static void refuse(struct link *link, const struct use *use, const char *problem)
{
    struct link_symbol *target = use->target;
    if (target->reported)
        return;
    target->reported = true;
    const char *subject = target == &link->zero ? "the target"
                          : target->symbol.type == STT_SECTION
                              ? arena_format(link->arena, "a label in '%s'", link_symbol_name(target))
                              : arena_format(link->arena, "'%s'", link_symbol_name(target));
    diag_error(&link->job->diags, place_of(link, use), "%s %s", subject, problem);
}

/* A definition of the same name that is local to its input, or else of a name that is close. */
static void note_likely_symbol(struct link *link, const struct use *use)
{
    const struct name *missing = use->target->symbol.name;
    struct suggestion suggestion = suggestion_start(missing->text, missing->length);
    const struct symbol *nearest = NULL;
    const char *path = NULL;
    VEC_EACH (input, &link->inputs) {
        VEC_EACH (each, &input->program->symbols) {
            const struct name *name = (*each)->name;
            if (name && (*each)->kind != SYMBOL_UNDEFINED && !(*each)->builtin &&
                suggestion_consider(&suggestion, name->text, name->length)) {
                nearest = *each;
                path = input->program->path;
            }
        }
    }
    if (nearest && strcmp(nearest->name->text, missing->text) != 0)
        diag_note(&link->job->diags, nearest->where, "did you mean '%s'?", nearest->name->text);
    else if (nearest && nearest->binding == STB_LOCAL)
        diag_note(&link->job->diags, nearest->where, "%s has a local '%s'; declare it .globl", path,
                  missing->text);
}

static void refuse_undefined(struct link *link, const struct use *use)
{
    const bool is_new = !use->target->reported;
    refuse(link, use, "is undefined: no input has a global symbol of that name");
    if (is_new && use->target->symbol.name && link->job->diags.errors <= MAX_SUGGESTIONS)
        note_likely_symbol(link, use);
}

static bool is_left_out(const struct link_symbol *symbol)
{
    return symbol->piece && !symbol->piece->output;
}

static bool needs_loader(const struct link_symbol *symbol)
{
    return symbol->piece || (symbol->symbol.kind == SYMBOL_UNDEFINED && link_symbol_is_preemptible(symbol));
}

/* ROCr knows nothing of weak symbols. It asks the host for one that has no type, and takes any other to be
 * at the start of the file. */
static void leave_to_host(struct link *link, const struct use *use)
{
    use->target->symbol.type = STT_NOTYPE;
    diag_harm(
        &link->job->diags, WARNING_UNDEFINED_WEAK, place_of(link, use),
        "weak symbol '%s' is undefined, so the code object will not load; declare it .hidden to make its "
        "address 0, or pass -Wno-undefined-weak if the host defines it",
        link_symbol_name(use->target));
}

static void leave_to_loader(struct link *link, const struct use *use, struct dynamic_relocation relocation)
{
    if (use->target->symbol.kind == SYMBOL_UNDEFINED)
        leave_to_host(link, use);
    *VEC_PUSH(link->arena, &link->dynamic_relocations) = relocation;
}

static void scan_absolute(struct link *link, const struct use *use)
{
    if (!needs_loader(use->target))
        return;
    if (use->relocation->type != RELOC_ABS64)
        refuse(link, use,
               "has no address until the code object is loaded, so it cannot fill a 32-bit field; "
               "add @rel32@lo and @rel32@hi to the result of s_getpc_b64, or use .quad in .data");
    else if (!(use->piece->output->section->header.sh_flags & SHF_WRITE))
        refuse(
            link, use,
            "has no address until the code object is loaded, and the loader may not write to this section; "
            "move the address to .data.rel.ro or .data");
    else
        leave_to_loader(link, use,
                        (struct dynamic_relocation){use->piece, use->relocation->offset, use->target,
                                                    use->relocation->addend});
}

static void scan_relative(struct link *link, const struct use *use)
{
    const struct link_symbol *target = use->target;
    if (link_symbol_is_preemptible(target))
        refuse(link, use,
               "is global with default visibility, so its distance from here is not fixed; "
               "declare it .protected or .hidden, or load its address with @gotpcrel32");
    else if (target->symbol.kind == SYMBOL_CONSTANT)
        refuse(link, use,
               "is a constant, so its distance from here is not fixed; for its value, write @abs32@lo");
    else if (target->symbol.kind == SYMBOL_UNDEFINED)
        diag_warning(&link->job->diags, WARNING_UNDEFINED_WEAK, place_of(link, use),
                     "weak symbol '%s' is undefined, so this leads to no code or data",
                     link_symbol_name(target));
    else if (use->kind->branch && target->piece && !(target->piece->section->flags & SHF_EXECINSTR))
        diag_harm(&link->job->diags, WARNING_BRANCH_INTO_DATA, place_of(link, use),
                  "the branch goes into '%s', which is not executable", target->piece->section->name->text);
}

static void scan_got(struct link *link, const struct use *use)
{
    struct link_symbol *target = use->target;
    if (target->has_got_slot)
        return;
    target->has_got_slot = true;
    target->got_offset = link->got->section->size;
    link->got->section->size += GOT_SLOT_SIZE;
    *VEC_PUSH(link->arena, &link->got_symbols) = target;
    if (needs_loader(target))
        leave_to_loader(link, use, (struct dynamic_relocation){link->got, target->got_offset, target, 0});
}

/* Debugging and unwinding tables may speak of code that was left out. */
static bool only_describes(const struct piece *piece)
{
    return !piece_is_loaded(piece) || strcmp(piece->section->name->text, ".eh_frame") == 0;
}

static void scan(struct link *link, const struct use *use)
{
    const struct link_symbol *target = use->target;
    if (!piece_is_loaded(use->piece) && use->kind->reach != REACH_GOT)
        return;
    if (target->symbol.kind == SYMBOL_UNDEFINED && target->symbol.binding != STB_WEAK)
        refuse_undefined(link, use);
    else if (target->symbol.kind == SYMBOL_LDS)
        refuse(link, use,
               "is an LDS variable, and linking gives those no address; choose its offset with .set");
    else if (is_left_out(target) && only_describes(use->piece) && use->kind->reach != REACH_GOT)
        return;
    else if (target->piece && target->piece->discarded)
        refuse(link, use,
               "is in a COMDAT group that an earlier input supplies; refer to it by a global symbol");
    else if (target->piece && !piece_is_loaded(target->piece))
        refuse(link, use, "is in a section that is not loaded; give that section the flag \"a\"");
    else if (use->kind->reach == REACH_ABSOLUTE)
        scan_absolute(link, use);
    else if (use->kind->reach == REACH_RELATIVE)
        scan_relative(link, use);
    else
        scan_got(link, use);
}

/* The slots that the loader does not fill hold constants. */
static void fill_got(struct link *link)
{
    struct section *got = link->got->section;
    got->alignment = GOT_SLOT_SIZE;
    got->bytes = arena_zeroed(link->arena, got->size, 1);
    VEC_EACH (symbol, &link->got_symbols) {
        if (!needs_loader(*symbol))
            relocation_store(relocation_kind(RELOC_ABS64), got->bytes + (*symbol)->got_offset,
                             (*symbol)->symbol.value);
    }
}

void link_scan_relocations(struct link *link)
{
    link->zero.symbol.kind = SYMBOL_CONSTANT;
    link->got = link_own_piece(link, ".got", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE);
    visit_uses(link, scan);
    if (!link->got_symbols.count)
        return;
    fill_got(link);
    link_append_piece(link, link->got);
}

/* What stands for code that was left out. In a list of ranges, 0 would mean the end. */
static int64_t tombstone(const struct piece *piece)
{
    const char *name = piece->section->name->text;
    return strcmp(name, ".debug_ranges") == 0 || strcmp(name, ".debug_loc") == 0;
}

static int64_t value_of(const struct link *link, const struct use *use)
{
    if (is_left_out(use->target))
        return tombstone(use->piece);
    uint64_t address = use->kind->reach == REACH_GOT ? piece_address(link->got, use->target->got_offset) +
                                                           (uint64_t)use->relocation->addend
                                                     : link_address(use->target, use->relocation->addend);
    if (use->kind->reach != REACH_ABSOLUTE)
        address -= piece_address(use->piece, use->relocation->offset);
    return (int64_t)(use->kind->high_half ? address >> 32 : address);
}

static void apply(struct link *link, const struct use *use)
{
    if (use->kind->reach == REACH_ABSOLUTE && piece_is_loaded(use->piece) && needs_loader(use->target))
        return;
    int64_t value = value_of(link, use);
    uint8_t *field = use->piece->output->bytes + use->piece->offset + use->relocation->offset;
    relocation_store(use->kind, field, value);
    if (use->kind->branch && relocation_load(use->kind, field) / 4 != value / 4)
        refuse(link, use,
               arena_format(link->arena,
                            "is %" PRId64 " bytes away, and a branch reaches 128 KiB; jump with s_setpc_b64",
                            value));
}

void link_apply_relocations(struct link *link)
{
    visit_uses(link, apply);
}
