#include "elf/header.h"

enum {
    PROCESSOR_MASK = 0xff,
    XNACK_SHIFT = 8,
    SRAMECC_SHIFT = 10,
    SETTING_MASK = 3,
    GENERIC_VERSION_SHIFT = 24,
    /* Code object v3, and every system but HSA, has one bit for each feature. */
    XNACK_BIT = 0x100,
    SRAMECC_BIT = 0x200,
};

/* EI_ABIVERSION counts from code object v2. */
enum { FIRST_VERSION = 2, OLDEST_SUPPORTED = 3, NEWEST_SUPPORTED = 6 };

static const uint8_t os_abis[] = {
    [OS_NONE] = ELFOSABI_NONE, [OS_AMDHSA] = 64, [OS_AMDPAL] = 65, [OS_MESA3D] = 66};

static bool has_two_bit_settings(const struct target *target)
{
    return target->os == OS_AMDHSA && target->code_object_version >= 4;
}

static bool may_be_on(enum setting setting)
{
    return setting == SETTING_ANY || setting == SETTING_ON;
}

static uint32_t feature_flags(const struct target *target)
{
    if (!has_two_bit_settings(target))
        return (may_be_on(target->xnack) ? XNACK_BIT : 0) | (may_be_on(target->sramecc) ? SRAMECC_BIT : 0);
    uint32_t generic_version = target->code_object_version >= 6 ? target->processor->generic_version : 0;
    return (uint32_t)target->xnack << XNACK_SHIFT | (uint32_t)target->sramecc << SRAMECC_SHIFT |
           generic_version << GENERIC_VERSION_SHIFT;
}

void header_from_target(const struct target *target, Elf64_Ehdr *header)
{
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_ident[EI_OSABI] = os_abis[target->os];
    header->e_ident[EI_ABIVERSION] =
        target->os == OS_AMDHSA ? target->code_object_version - FIRST_VERSION : 0;
    header->e_machine = EM_AMDGPU;
    header->e_version = EV_CURRENT;
    header->e_flags = target->processor->elf_machine | feature_flags(target);
}

static enum setting setting_from_bit(const struct target *target, enum setting by_default, bool bit)
{
    if (by_default == SETTING_UNSUPPORTED)
        return SETTING_UNSUPPORTED;
    if (!bit)
        return SETTING_OFF;
    return target->os == OS_AMDHSA ? SETTING_ON : SETTING_ANY;
}

static void read_features(struct target *target, uint32_t flags)
{
    if (has_two_bit_settings(target)) {
        target->xnack = flags >> XNACK_SHIFT & SETTING_MASK;
        target->sramecc = flags >> SRAMECC_SHIFT & SETTING_MASK;
    } else {
        target->xnack = setting_from_bit(target, target->xnack, flags & XNACK_BIT);
        target->sramecc = setting_from_bit(target, target->sramecc, flags & SRAMECC_BIT);
    }
}

const struct processor *header_processor(uint32_t flags)
{
    return processor_for_elf(flags & PROCESSOR_MASK);
}

bool header_to_target(const Elf64_Ehdr *header, struct elf_file *file)
{
    struct diags *diags = &file->job->diags;
    if (header->e_machine != EM_AMDGPU)
        return diag_error(diags, NO_LOCATION,
                          "'%s' is not for an AMD GPU: its ELF machine is %u, expected %d", file->path,
                          header->e_machine, EM_AMDGPU);
    const uint8_t *os_abi = memchr(os_abis, header->e_ident[EI_OSABI], sizeof os_abis);
    if (!os_abi)
        return diag_error(diags, NO_LOCATION,
                          "'%s' has the unknown OS ABI %u; expected HSA, PAL, Mesa or none", file->path,
                          header->e_ident[EI_OSABI]);
    struct target *target = &file->target;
    target->os = (enum target_os)(os_abi - os_abis);
    unsigned version = header->e_ident[EI_ABIVERSION] + FIRST_VERSION;
    if (target->os == OS_AMDHSA && (version < OLDEST_SUPPORTED || version > NEWEST_SUPPORTED))
        return diag_error(diags, NO_LOCATION, "'%s' is code object v%u; expected v%d to v%d", file->path,
                          version, OLDEST_SUPPORTED, NEWEST_SUPPORTED);
    const struct processor *processor = header_processor(header->e_flags);
    if (!processor)
        return diag_error(diags, NO_LOCATION,
                          "'%s' is for processor number %#x; expected one from gfx801 to gfx1201", file->path,
                          header->e_flags & PROCESSOR_MASK);
    target_select(target, processor);
    if (target->os == OS_AMDHSA)
        target->code_object_version = (uint8_t)version;
    read_features(target, header->e_flags);
    return true;
}
