/* Kernel descriptors: as `.amdhsa_kernel` blocks where those give the same bytes and symbols, else
 * as data. */
#include "lift/lifter.h"
#include "program/kernel/info.h"

/* The symbol NAME of a descriptor NAME.kd, or NULL. */
static struct symbol *namesake_of(struct lifter *lifter, const struct symbol *descriptor)
{
    return names_intern(&lifter->program->names, descriptor->name->text, described_name_length(descriptor))
        ->symbol;
}

static bool is_descriptor(const struct draft *draft, const struct symbol *symbol)
{
    return described_name_length(symbol) && symbol->type != STT_FUNC &&
           lift_is_free(draft, (uint64_t)symbol->value, DESCRIPTOR_SIZE);
}

static struct spot linked_entry(const struct lifter *lifter, const struct section *section, uint32_t offset)
{
    uint64_t distance = load_little_endian(section->bytes + offset + DESCRIPTOR_ENTRY_OFFSET, ADDRESS_SIZE);
    return lift_locate(lifter, section->address + offset + distance);
}

static bool leads_to(const struct lifter *lifter, const struct draft *draft, uint32_t offset,
                     const struct symbol *entry)
{
    if (lifter->program->linked) {
        struct spot spot = linked_entry(lifter, draft->section, offset);
        return spot.draft && spot.draft->section == entry->section && spot.offset == entry->value;
    }
    const struct relocation *relocation = lift_relocation_at(draft, offset + DESCRIPTOR_ENTRY_OFFSET);
    if (!relocation || relocation->type != RELOC_REL64 ||
        load_little_endian(draft->section->bytes + relocation->offset, ADDRESS_SIZE))
        return false;
    int64_t addend = wrapping_difference(relocation->addend, DESCRIPTOR_ENTRY_OFFSET);
    if (relocation->symbol)
        return relocation->symbol == entry && !addend;
    return entry->binding == STB_LOCAL && entry->section && relocation->section == entry->section &&
           addend == entry->value;
}

/* The directive gives the descriptor its type and size, and leaves no global entry with
 * default visibility. */
static bool directive_gives_symbols(const struct symbol *entry, const struct symbol *descriptor)
{
    return descriptor->type == STT_OBJECT && descriptor->size == DESCRIPTOR_SIZE &&
           (entry->binding == STB_LOCAL || entry->visibility != STV_DEFAULT);
}

static bool preloads_arguments(const struct target *target, const uint8_t *bytes)
{
    const struct descriptor_row *row = &descriptor_rows[KD_PRELOAD_LENGTH];
    return target_has(target, FEATURE_KERNARG_PRELOAD) &&
           bytes[row->first_bit / 8] >> row->first_bit % 8 & ((1U << row->width) - 1);
}

static uint8_t wave_size_of(const struct target *target, const uint8_t *bytes)
{
    unsigned bit = descriptor_rows[KD_WAVEFRONT_SIZE32].first_bit;
    return target_has(target, FEATURE_WAVE32) && bytes[bit / 8] >> bit % 8 & 1 ? 32 : 64;
}

static bool lift_directives(struct lifter *lifter, struct draft *draft, struct symbol *entry,
                            struct symbol *descriptor)
{
    struct program *program = lifter->program;
    uint32_t offset = (uint32_t)descriptor->value;
    uint8_t bytes[DESCRIPTOR_SIZE];
    memcpy(bytes, draft->section->bytes + offset, sizeof bytes);
    memset(bytes + DESCRIPTOR_ENTRY_OFFSET, 0, ADDRESS_SIZE);
    struct kernel *kernel = kernel_new(program, entry->name, NO_LOCATION);
    kernel->descriptor = descriptor;
    kernel->target.wave_size = wave_size_of(&program->target, bytes);
    if (program->target.os != OS_AMDHSA || !directive_gives_symbols(entry, descriptor) ||
        !leads_to(lifter, draft, offset, entry) || !kernel_from_bytes(program, kernel, bytes))
        return false;
    kernel->entry_offset =
        lift_distance(lifter, lift_symbol_expr(lifter, entry, SPECIFIER_REL64, 0), descriptor);
    *VEC_PUSH(lifter->arena, &program->kernels) = kernel;
    lift_mark(lifter, draft, RANK_CONTENTS,
              &(struct item){.kind = ITEM_DESCRIPTOR, .offset = offset, .kernel = kernel});
    if (!program->linked)
        lift_set_expressed(draft, lift_relocation_at(draft, offset + DESCRIPTOR_ENTRY_OFFSET));
    return true;
}

/* Even as data, a linked descriptor must follow its kernel when that moves. */
static void lift_entry_field(struct lifter *lifter, struct draft *draft, struct symbol *descriptor)
{
    uint32_t offset = (uint32_t)descriptor->value;
    struct spot entry = linked_entry(lifter, draft->section, offset);
    if (!entry.draft || !(entry.draft->section->flags & SHF_EXECINSTR) ||
        (uint64_t)entry.offset > entry.draft->section->size)
        return;
    struct expr *distance = lift_distance(lifter, lift_spot_expr(lifter, entry, SPECIFIER_REL64), descriptor);
    lift_mark(lifter, draft, RANK_CONTENTS,
              &(struct item){.kind = ITEM_VALUE,
                             .offset = offset + DESCRIPTOR_ENTRY_OFFSET,
                             .width = ADDRESS_SIZE,
                             .expr = distance});
}

static void lift_kernel(struct lifter *lifter, struct draft *draft, struct symbol *descriptor)
{
    const struct section *section = draft->section;
    uint32_t offset = (uint32_t)descriptor->value;
    struct symbol *entry = namesake_of(lifter, descriptor);
    if (entry && entry->index >= lifter->file_symbol_count)
        entry = NULL;
    if (entry) {
        lifter->usual_wave_size = wave_size_of(&lifter->program->target, section->bytes + offset);
        lifter->kernel_waves[entry->index] = lifter->usual_wave_size;
        if (entry->section && preloads_arguments(&lifter->program->target, section->bytes + offset))
            *VEC_PUSH(lifter->arena, &lifter->preloading) = entry;
    }
    if (offset % DESCRIPTOR_SIZE == 0 && section->alignment >= DESCRIPTOR_SIZE)
        lift_mark(lifter, draft, RANK_EMPTY_GAP,
                  &(struct item){.kind = ITEM_ALIGN,
                                 .offset = offset,
                                 .align = {.boundary = DESCRIPTOR_SIZE, .width = 1}});
    if (!(entry && lift_directives(lifter, draft, entry, descriptor)) && lifter->program->linked)
        lift_entry_field(lifter, draft, descriptor);
}

void lift_kernels(struct lifter *lifter, struct draft *draft)
{
    VEC_EACH (symbol, &draft->symbols) {
        if (is_descriptor(draft, *symbol))
            lift_kernel(lifter, draft, *symbol);
    }
}
