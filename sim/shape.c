/* The sizes of a launch, within what the processor and the kernel allow. */
#include "sim/machine.h"

enum { MAX_GROUP_SCRATCH = 1 << 28 };
#define MAX_WORK_ITEMS (UINT64_C(1) << 32)

static bool is_default(const uint32_t *shape)
{
    return !shape[0] && !shape[1] && !shape[2];
}

/* Saturates well above every limit. */
static uint64_t volume(const uint32_t *shape)
{
    const uint64_t area = (uint64_t)shape[0] * shape[1];
    const uint64_t product = (area > MAX_WORK_ITEMS ? MAX_WORK_ITEMS + 1 : area) * shape[2];
    return product > MAX_WORK_ITEMS ? MAX_WORK_ITEMS + 1 : product;
}

static bool read_required_block(const struct machine *machine, uint32_t *block)
{
    const struct metadata_node *required =
        metadata_of_kind(machine->kernel.metadata, ".reqd_workgroup_size", METADATA_ARRAY);
    for (unsigned axis = 0; axis < AXES; axis++)
        block[axis] = required && required->count == AXES && required->items[axis].kind <= METADATA_UNSIGNED
                          ? (uint32_t)required->items[axis].number
                          : 0;
    return !is_default(block);
}

/* Compilers build these promises into the code. */
static bool check_promises(const struct machine *machine)
{
    static const char *const grid_keys[] = {".max_num_workgroups_x", ".max_num_workgroups_y",
                                            ".max_num_workgroups_z"};
    const struct kernel_info *kernel = &machine->kernel;
    const uint32_t *block = machine->block;
    uint32_t required[AXES];
    if (read_required_block(machine, required) && memcmp(block, required, sizeof required) != 0)
        return diag_error(machine->diags, NO_LOCATION,
                          "'%s' has .reqd_workgroup_size %u x %u x %u, but the launch has %u x %u x %u",
                          kernel->name, required[0], required[1], required[2], block[0], block[1], block[2]);
    for (unsigned axis = 0; axis <= AXES; axis++) {
        const char *key = axis < AXES ? grid_keys[axis] : ".max_flat_workgroup_size";
        const uint32_t given = axis < AXES ? machine->grid[axis] : machine->group_size;
        const int64_t most = metadata_number(kernel->metadata, key);
        if (most > 0 && given > most)
            return diag_error(machine->diags, NO_LOCATION, "'%s' has %s %" PRId64 ", but the launch has %u",
                              kernel->name, key, most, given);
    }
    return true;
}

static void choose_block(struct machine *machine)
{
    const int64_t most = metadata_number(machine->kernel.metadata, ".max_flat_workgroup_size");
    uint32_t *block = machine->block;
    if (!is_default(machine->launch->block)) {
        memcpy(block, machine->launch->block, sizeof machine->block);
    } else if (!read_required_block(machine, block)) {
        block[0] = most > 0 && most < machine->lanes ? (uint32_t)most : machine->lanes;
        block[1] = block[2] = 1;
    }
}

bool choose_shape(struct machine *machine)
{
    const struct launch *launch = machine->launch;
    uint32_t *grid = machine->grid, *block = machine->block;
    for (unsigned axis = 0; axis < AXES; axis++)
        grid[axis] = is_default(launch->grid) ? 1 : launch->grid[axis];
    choose_block(machine);
    if (!volume(block) || volume(block) > MAX_GROUP_SIZE)
        return diag_error(machine->diags, NO_LOCATION,
                          "a work-group has 1 to %d work-items, not %u x %u x %u", MAX_GROUP_SIZE, block[0],
                          block[1], block[2]);
    machine->group_size = (uint32_t)volume(block);
    machine->wave_count = (machine->group_size + machine->lanes - 1) / machine->lanes;
    machine->progress.groups = volume(grid);
    if (!volume(grid) || volume(grid) * machine->group_size >= MAX_WORK_ITEMS)
        return diag_error(machine->diags, NO_LOCATION,
                          "a launch has 1 to %" PRIu64 " work-items, not %u x %u x %u work-groups of %u",
                          MAX_WORK_ITEMS - 1, grid[0], grid[1], grid[2], machine->group_size);
    if (target_has(&machine->target, FEATURE_IDS_IN_TRAP_REGISTERS) &&
        (grid[1] > UINT16_MAX + 1 || grid[2] > UINT16_MAX + 1))
        return diag_error(machine->diags, NO_LOCATION, "%s counts at most %d work-groups in Y and in Z",
                          machine->target.processor->name, UINT16_MAX + 1);
    return check_promises(machine);
}

bool choose_memory_sizes(struct machine *machine)
{
    const struct kernel_info *kernel = &machine->kernel;
    const struct processor *processor = machine->target.processor;
    const int64_t lds = kernel_field(kernel, KD_GROUP_SEGMENT_SIZE) + machine->launch->lds_bytes;
    if (lds > processor->lds_bytes)
        return diag_error(machine->diags, NO_LOCATION,
                          "the launch has %" PRId64 " bytes of LDS, but %s allows %u", lds, processor->name,
                          processor->lds_bytes);
    const int64_t scratch = kernel_field(kernel, KD_PRIVATE_SEGMENT_SIZE) +
                            (kernel_field(kernel, KD_USES_DYNAMIC_STACK) ? machine->launch->stack_bytes : 0);
    const int64_t for_wave = (int64_t)processor->scratch_blocks * processor->scratch_block_bytes;
    const int64_t share = MAX_GROUP_SCRATCH / machine->wave_count;
    const int64_t most = (for_wave < share ? for_wave : share) / machine->lanes;
    if (scratch > most)
        return diag_error(machine->diags, NO_LOCATION,
                          "the launch has %" PRId64
                          " bytes of scratch for each lane, but the limit is %" PRId64,
                          scratch, most);
    machine->lds_size = (uint32_t)lds;
    machine->scratch_size = (uint32_t)scratch;
    return true;
}
