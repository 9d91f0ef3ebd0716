/* Does what the runtime does for a dispatch: the kernarg segment, the packet and the queue. */
#include "base/little_endian.h"
#include "base/round.h"
#include "sim/machine.h"

enum { POINTER_SIZE = 8, MAX_KERNARG_BYTES = 1 << 20, PACKET_SIZE = 64, QUEUE_SIZE = 256 };

static void add_slot(struct machine *machine, const char *name, void *bytes, uint64_t size)
{
    const uint64_t address = slot_address(machine->regions.slots.count);
    *VEC_PUSH(machine->arena, &machine->regions.slots) = (struct region){address, size, bytes, .name = name};
}

static uint8_t *add_zeroed_slot(struct machine *machine, const char *name, uint64_t size)
{
    uint8_t *bytes = ARENA_ARRAY(machine->arena, uint8_t, size + 1);
    add_slot(machine, name, bytes, size);
    return bytes;
}

static unsigned dimensions(const struct machine *machine)
{
    unsigned count = AXES;
    while (count > 1 && machine->grid[count - 1] == 1 && machine->block[count - 1] == 1)
        count--;
    return count;
}

/* hsa_kernel_dispatch_packet_t */
static void fill_packet(const struct machine *machine, uint8_t *packet)
{
    enum {
        KERNEL_DISPATCH = 2,
        SETUP = 2,
        BLOCK = 4,
        GRID = 12,
        SCRATCH = 24,
        LDS = 28,
        KERNEL = 32,
        KERNARG = 40
    };
    const struct symbol *descriptor = machine->kernel.kernel->descriptor;
    packet[0] = KERNEL_DISPATCH;
    packet[SETUP] = (uint8_t)dimensions(machine);
    for (size_t axis = 0; axis < AXES; axis++) {
        store_little_endian(packet + BLOCK + 2 * axis, machine->block[axis], 2);
        store_dword(packet + GRID + 4 * axis, machine->grid[axis] * machine->block[axis]);
    }
    store_dword(packet + SCRATCH, machine->scratch_size);
    store_dword(packet + LDS, machine->lds_size);
    store_little_endian(packet + KERNEL,
                        slot_address(SLOT_IMAGE) + descriptor->section->address + (uint64_t)descriptor->value,
                        POINTER_SIZE);
    store_little_endian(packet + KERNARG, slot_address(SLOT_KERNARG), POINTER_SIZE);
}

/* amd_queue_t, where code without aperture registers looks for them. */
static void fill_queue(uint8_t *queue)
{
    enum { SHARED_BASE = 0x40, PRIVATE_BASE = 0x44 };
    store_dword(queue + SHARED_BASE, SHARED_APERTURE >> 32);
    store_dword(queue + PRIVATE_BASE, PRIVATE_APERTURE >> 32);
}

static uint64_t hidden_value(const struct machine *machine, const char *kind)
{
    const struct {
        const char *kind;
        uint64_t value;
    } values[] = {
        {"block_count_x", machine->grid[0]},    {"block_count_y", machine->grid[1]},
        {"block_count_z", machine->grid[2]},    {"group_size_x", machine->block[0]},
        {"group_size_y", machine->block[1]},    {"group_size_z", machine->block[2]},
        {"grid_dims", dimensions(machine)},     {"dynamic_lds_size", machine->launch->lds_bytes},
        {"shared_base", SHARED_APERTURE >> 32}, {"private_base", PRIVATE_APERTURE >> 32},
    };
    for (unsigned i = 0; i < COUNT_OF(values); i++) {
        if (strcmp(kind, values[i].kind) == 0)
            return values[i].value;
    }
    return 0;
}

static size_t passed_size(const struct launch_argument *argument)
{
    return argument->is_buffer ? POINTER_SIZE : argument->size;
}

static void pass(const struct machine *machine, uint32_t index, uint8_t *place)
{
    const struct launch_argument *argument = &machine->launch->arguments.at[index];
    if (argument->is_buffer)
        store_little_endian(place, slot_address(SLOT_FIRST_ARGUMENT + index), POINTER_SIZE);
    else if (argument->size)
        memcpy(place, argument->bytes, argument->size);
}

/* A value of several parts is aligned as the largest number that divides its size. */
static bool pass_in_order(const struct machine *machine, const struct region *segment)
{
    uint64_t end = 0;
    for (uint32_t i = 0; i < machine->launch->arguments.count; i++) {
        const size_t size = passed_size(&machine->launch->arguments.at[i]);
        end = round_up(end, size & -size) + size;
        if (end <= segment->size)
            pass(machine, i, segment->bytes + end - size);
    }
    return end <= segment->size ||
           diag_error(machine->diags, NO_LOCATION,
                      "the arguments take %" PRIu64 " bytes, but '%s' has %s %" PRIu64, end,
                      machine->kernel.name, descriptor_rows[KD_KERNARG_SIZE].directive, segment->size);
}

static bool check_count(const struct machine *machine, const struct metadata_node *list)
{
    uint32_t wanted = 0;
    METADATA_EACH (item, list)
        wanted += !hidden_argument_kind(item);
    return wanted == machine->launch->arguments.count ||
           diag_error(machine->diags, NO_LOCATION,
                      "'%s' takes %u argument%s, not %u; 'gfxas info' lists a code object's",
                      machine->kernel.name, wanted, wanted == 1 ? "" : "s", machine->launch->arguments.count);
}

static bool pass_as_listed(const struct machine *machine, const struct region *segment,
                           const struct metadata_node *list)
{
    uint32_t index = 0;
    METADATA_EACH (item, list) {
        const uint64_t offset = (uint64_t)metadata_number(item, ".offset"),
                       size = (uint64_t)metadata_number(item, ".size");
        const char *hidden = hidden_argument_kind(item);
        if (offset > segment->size || size > segment->size - offset)
            return diag_error(machine->diags, NO_LOCATION,
                              "the metadata of '%s' puts an argument at offset %" PRIu64
                              ", outside the %" PRIu64 " bytes of its kernarg segment",
                              machine->kernel.name, offset, segment->size);
        if (hidden) {
            store_little_endian(segment->bytes + offset, hidden_value(machine, hidden),
                                size < POINTER_SIZE ? (unsigned)size : POINTER_SIZE);
            continue;
        }
        const struct launch_argument *argument = &machine->launch->arguments.at[index];
        if (passed_size(argument) != size)
            return diag_error(machine->diags, NO_LOCATION,
                              "argument %u of '%s' is a %s of %" PRIu64 " bytes, but was given %s of %zu",
                              index, machine->kernel.name, metadata_text(item, ".value_kind"), size,
                              argument->is_buffer ? "a pointer" : "a value", passed_size(argument));
        pass(machine, index++, segment->bytes + offset);
    }
    return true;
}

bool place_arguments(struct machine *machine)
{
    const struct launch *launch = machine->launch;
    const uint64_t described = (uint64_t)kernel_field(&machine->kernel, KD_KERNARG_SIZE);
    const uint64_t listed = (uint64_t)metadata_number(machine->kernel.metadata, ".kernarg_segment_size");
    const uint64_t size = described > listed ? described : listed;
    if (size > MAX_KERNARG_BYTES || launch->arguments.count > MAX_LAUNCH_ARGUMENTS)
        return diag_error(machine->diags, NO_LOCATION,
                          "a launch has at most %d arguments, in a kernarg segment of at most 1 MiB",
                          MAX_LAUNCH_ARGUMENTS);

    add_slot(machine, NULL, NULL, 0);
    add_slot(machine, NULL, NULL, 0);
    fill_packet(machine, add_zeroed_slot(machine, "the dispatch packet", PACKET_SIZE));
    fill_queue(add_zeroed_slot(machine, "the queue", QUEUE_SIZE));
    add_zeroed_slot(machine, "the kernarg segment", size);
    add_slot(machine, NULL, NULL, 0);
    for (uint32_t i = 0; i < launch->arguments.count; i++) {
        const struct launch_argument *argument = &launch->arguments.at[i];
        if (argument->is_buffer)
            add_slot(machine, arena_format(machine->arena, "argument %u", i), argument->bytes,
                     argument->size);
        else
            add_slot(machine, NULL, NULL, 0);
    }
    const struct region *segment = &machine->regions.slots.at[SLOT_KERNARG];
    const struct metadata_node *list = metadata_of_kind(machine->kernel.metadata, ".args", METADATA_ARRAY);
    return list ? check_count(machine, list) && pass_as_listed(machine, segment, list)
                : pass_in_order(machine, segment);
}
