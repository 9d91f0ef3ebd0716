/* Does what the runtime's loader does: finds the kernel, and copies and relocates the sections. */
#include <stdlib.h>

#include "base/bisect.h"
#include "base/little_endian.h"
#include "sim/machine.h"

enum { MAX_LISTED_KERNELS = 10 };

static const struct metadata_node *metadata_of(const struct program *program, const struct symbol *descriptor)
{
    METADATA_EACH (entry, metadata_find(program->metadata, "amdhsa.kernels")) {
        if (strcmp(metadata_text(entry, ".symbol"), descriptor->name->text) == 0)
            return entry;
    }
    return NULL;
}

static bool report_choice(const struct machine *machine, unsigned kernels)
{
    const struct program *program = machine->executable->program;
    const char *wanted = machine->launch->kernel;
    if (!kernels)
        return diag_error(machine->diags, NO_LOCATION, "%s has no kernel; one needs an .amdhsa_kernel block",
                          program->path);
    if (wanted)
        diag_error(machine->diags, NO_LOCATION, "%s has no kernel '%s'", program->path, wanted);
    else
        diag_error(machine->diags, NO_LOCATION, "%s has %u kernels; choose one with --kernel NAME",
                   program->path, kernels);
    unsigned listed = 0;
    VEC_EACH (symbol, &program->symbols) {
        const int length = (int)described_name_length(*symbol);
        if (length && listed++ < MAX_LISTED_KERNELS)
            diag_note(machine->diags, NO_LOCATION, "it has '%.*s'", length, (*symbol)->name->text);
    }
    if (listed > MAX_LISTED_KERNELS)
        diag_note(machine->diags, NO_LOCATION, "'gfxas info' lists the others");
    return false;
}

bool choose_kernel(struct machine *machine)
{
    struct program *program = machine->executable->program;
    const char *wanted = machine->launch->kernel;
    unsigned kernels = 0, chosen = 0, matches = 0;
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        const struct symbol *symbol = program->symbols.at[i];
        const size_t length = described_name_length(symbol);
        kernels += length != 0;
        if (length &&
            (!wanted || (strlen(wanted) == length && memcmp(wanted, symbol->name->text, length) == 0))) {
            chosen = i;
            matches++;
        }
    }
    if (!matches || (!wanted && kernels > 1))
        return report_choice(machine, kernels);
    struct symbol *descriptor = program->symbols.at[chosen];
    if (!read_kernel_info(program, descriptor, &machine->kernel))
        return diag_error(machine->diags, NO_LOCATION, "'%s' is not a kernel descriptor of 64 bytes",
                          descriptor->name->text);
    machine->kernel.metadata = metadata_of(program, descriptor);
    machine->target = machine->kernel.kernel->target;
    machine->target.real_true16 = target_has(&machine->target, FEATURE_HALF_REGISTERS);
    machine->lanes = machine->target.wave_size;
    return true;
}

struct region *region_near(const struct regions *regions, uint64_t address)
{
    const uint64_t slot = address >> SLOT_BITS;
    if (slot != SLOT_IMAGE || !regions->sections.count)
        return &regions->slots.at[slot < regions->slots.count ? slot : SLOT_NULL];
    uint32_t next = 1;
    BISECT(next, regions->sections.count, i, regions->sections.at[i].address <= address);
    return &regions->sections.at[next - 1];
}

static uint64_t loaded_address(const struct section *section, int64_t offset)
{
    return slot_address(SLOT_IMAGE) + section->address + (uint64_t)offset;
}

static bool relocate(struct machine *machine, const struct section *section, uint8_t *bytes)
{
    VEC_EACH (relocation, &section->relocations) {
        const struct symbol *symbol = relocation->symbol;
        uint64_t value = (uint64_t)relocation->addend;
        if (symbol && symbol->kind == SYMBOL_UNDEFINED && symbol->binding != STB_WEAK)
            return diag_error(machine->diags, NO_LOCATION,
                              "'%s' is not defined; link the code object with its definition",
                              symbol->name->text);
        if (symbol)
            value += symbol->kind == SYMBOL_LABEL ? loaded_address(symbol->section, symbol->value)
                                                  : (uint64_t)symbol->value;
        else if (relocation->section)
            value += loaded_address(relocation->section, 0);
        const enum relocation_type type = relocation->type;
        const unsigned size = type == RELOC_ABS64 ? 8 : 4;
        if ((type != RELOC_ABS64 && type != RELOC_ABS32 && type != RELOC_ABS32_LO &&
             type != RELOC_ABS32_HI) ||
            (uint64_t)relocation->offset + size > section->size)
            return diag_error(machine->diags, NO_LOCATION, "a loader cannot apply the relocation at %s+%#x",
                              section->name->text, relocation->offset);
        store_little_endian(bytes + relocation->offset, type == RELOC_ABS32_HI ? value >> 32 : value, size);
    }
    return true;
}

static int compare_regions(const void *left, const void *right)
{
    const struct region *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Instructions are decoded from a copy, so stores do not change them. */
static bool load_section(struct machine *machine, const struct section *section)
{
    uint8_t *bytes = ARENA_ARRAY(machine->arena, uint8_t, section->size);
    if (section->bytes)
        memcpy(bytes, section->bytes, section->size);
    if (!relocate(machine, section, bytes))
        return false;
    const bool is_code = section->flags & SHF_EXECINSTR && section->bytes;
    *VEC_PUSH(machine->arena, &machine->regions.sections) =
        (struct region){loaded_address(section, 0), section->size, bytes,
                        arena_format(machine->arena, "section %s", section->name->text),
                        .code = is_code ? arena_copy(machine->arena, bytes, section->size) : NULL};
    return true;
}

bool load_image(struct machine *machine)
{
    const struct program *program = machine->executable->program;
    uint64_t total = 0;
    VEC_EACH (each, &program->sections) {
        const struct section *section = *each;
        if (!(section->flags & SHF_ALLOC) || !section->size)
            continue;
        total += section->size;
        if (total > MAX_BUFFER_BYTES || section->address > (uint64_t)MAX_BUFFER_BYTES - section->size)
            return diag_error(machine->diags, NO_LOCATION,
                              "%s takes more than the limit of 1 GiB once loaded", program->path);
        if (!load_section(machine, section))
            return false;
    }
    if (machine->regions.sections.count)
        qsort(machine->regions.sections.at, machine->regions.sections.count, sizeof(struct region),
              compare_regions);

    const struct symbol *descriptor = machine->kernel.kernel->descriptor;
    machine->entry =
        loaded_address(descriptor->section, descriptor->value) +
        load_little_endian(descriptor->section->bytes + descriptor->value + DESCRIPTOR_ENTRY_OFFSET, 8) +
        (kernel_field(&machine->kernel, KD_PRELOAD_LENGTH) ? PRELOAD_ENTRY_OFFSET : 0);
    return true;
}
