/* Does the metadata agree with the target, with itself, and with each kernel's descriptor and code? HIP
 * launches by the metadata, and the hardware by the descriptor. */
#include "base/prefix.h"
#include "passes/checks/checked.h"

enum { MAX_RESERVED_SGPRS = 6, LAST_MINOR = 2 };

/* Every version has padding and the global offsets, and HIP places them as their entries say. */
static bool has_versioned_arguments(const struct metadata_node *root)
{
    METADATA_EACH (entry, metadata_find(root, "amdhsa.kernels")) {
        METADATA_EACH (argument, metadata_find(entry, ".args")) {
            const char *kind = hidden_argument_kind(argument);
            if (kind && strcmp(kind, "none") != 0 && !starts_with(kind, "global_offset"))
                return true;
        }
    }
    return false;
}

/* The versions that exist differ in their hidden arguments. */
static void check_version(struct program *program, const struct metadata_node *root)
{
    const struct metadata_node *version = metadata_find(root, "amdhsa.version");
    const unsigned object = program->target.code_object_version,
                   wanted = object < 5 ? object - 3 : LAST_MINOR;
    const uint64_t major = version->items[0].number, minor = version->items[1].number;
    if (major == 1 && minor == wanted)
        return;
    const bool matters = major != 1 || minor > LAST_MINOR || has_versioned_arguments(root);
    diag_report(&program->job->diags, matters ? LEVEL_DOUBT : LEVEL_UNTIDY, WARNING_METADATA_VERSION,
                version->where,
                "amdhsa.version is [%" PRId64 ", %" PRId64 "], but this is code object v%u, whose version "
                "is [1, %u]; HIP goes by the metadata",
                (int64_t)major, (int64_t)minor, object, wanted);
}

static void check_target(struct program *program, const struct metadata_node *id)
{
    struct arena *arena = &program->job->arena;
    struct target stated = program->target;
    struct diags unheard = {.arena = arena};
    if (id->kind == METADATA_STRING && target_parse_id(&stated, id->text, &unheard, NO_LOCATION) &&
        is_same_target(&stated, &program->target))
        return;
    struct buffer actual = {.arena = arena};
    target_print_id(&program->target, &actual);
    diag_warning(&program->job->diags, WARNING_METADATA_TARGET, id->where,
                 "amdhsa.target is not the target of this code, which is %s", buffer_string(&actual));
}

void check_metadata_root(struct program *program, const struct metadata_node *root)
{
    const struct metadata_node *id = metadata_find(root, "amdhsa.target");
    check_version(program, root);
    if (id)
        check_target(program, id);
}

static uint64_t workitems_in(const struct metadata_node *dimensions)
{
    uint64_t product = 1;
    METADATA_EACH (size, dimensions)
        product *= size->number > UINT16_MAX ? UINT16_MAX : size->number;
    return product;
}

/* Three zeros require nothing. */
static void check_required_size(struct diags *diags, const struct metadata_node *required,
                                const struct metadata_node *most)
{
    const uint64_t items = workitems_in(required);
    unsigned zeros = 0;
    METADATA_EACH (size, required)
        zeros += !size->number;
    if (zeros && zeros < DIMENSIONS) {
        diag_warning(diags, WARNING_METADATA_VALUE, required->where,
                     ".reqd_workgroup_size has a dimension of 0; one that is not used is 1");
    } else if (items > most->number) {
        diag_report(diags, items > MAX_WORKGROUP_SIZE ? LEVEL_HARM : LEVEL_DOUBT, WARNING_METADATA_VALUE,
                    required->where,
                    ".reqd_workgroup_size makes %" PRIu64 " work-items, but the kernel allows %" PRIu64,
                    items, most->number);
        diag_note(diags, most->where, "the largest size is given here");
    }
}

void check_workgroup_size(struct diags *diags, const struct metadata_node *entry)
{
    const struct metadata_node *most = metadata_find(entry, ".max_flat_workgroup_size");
    const struct metadata_node *required = metadata_find(entry, ".reqd_workgroup_size");
    if (!most->number || most->number > MAX_WORKGROUP_SIZE)
        diag_report(diags, most->number ? LEVEL_DOUBT : LEVEL_HARM, WARNING_METADATA_VALUE, most->where,
                    ".max_flat_workgroup_size must be 1 to %d, not %" PRId64, MAX_WORKGROUP_SIZE,
                    (int64_t)most->number);
    if (required && most->number)
        check_required_size(diags, required, most);
}

static void check_equal(const struct checked_kernel *checked, const char *key, enum descriptor_field field,
                        int64_t actual)
{
    const struct metadata_node *listed = metadata_find(checked->info.metadata, key);
    if (!listed || (int64_t)listed->number == actual)
        return;
    diag_warning(checked->diags, WARNING_METADATA_MISMATCH, listed->where,
                 "%s is %" PRId64 ", but the descriptor of '%s' makes it %" PRId64, key,
                 (int64_t)listed->number, checked->info.name, actual);
    if (descriptor_has_field(checked->info.kernel->target.processor, field))
        note_field(checked, field);
}

static void check_copy(const struct checked_kernel *checked, const char *key, enum descriptor_field field)
{
    check_equal(checked, key, field, kernel_field(&checked->info, field));
}

/* A count may be below the descriptor's, which compilers raise to hold down occupancy. */
static void check_count(const struct checked_kernel *checked, const char *key, struct peak used, char letter,
                        enum descriptor_field field, int64_t allotted)
{
    const struct metadata_node *listed = metadata_find(checked->info.metadata, key);
    if (!listed || listed->kind > METADATA_UNSIGNED)
        return;
    const int64_t count = (int64_t)listed->number;
    const int64_t granule =
        letter == 's' ? SGPR_GRANULE : kernel_vgpr_granule(checked->info.program, checked->info.kernel);
    if (count < 0 || count > allotted) {
        diag_warning(checked->diags, WARNING_METADATA_MISMATCH, listed->where,
                     "%s is %" PRId64 ", which the descriptor of '%s' does not allot", key, count,
                     checked->info.name);
        note_field(checked, field);
    } else if (used.item && count < used.count && used.count <= kernel_field(&checked->info, field)) {
        const bool is_in_granule = (count - 1) / granule == (used.count - 1) / granule;
        diag_report(checked->diags, is_in_granule ? LEVEL_UNTIDY : LEVEL_DOUBT, WARNING_METADATA_MISMATCH,
                    listed->where, "%s is %" PRId64 ", but '%s' needs %u", key, count, checked->info.name,
                    used.count);
        diag_note(checked->diags, used.item->where, "%c%u is used here", letter, used.count - 1);
    }
}

static void check_counts(const struct checked_kernel *checked)
{
    const struct usage *usage = &checked->usage;
    const int64_t vgprs = kernel_allotted_vgprs(checked->info.program, checked->info.kernel);
    const int64_t sgprs = kernel_allotted_sgprs(checked->info.program, checked->info.kernel);
    check_count(checked, ".sgpr_count", usage->sgprs, 's', KD_NEXT_FREE_SGPR, sgprs + MAX_RESERVED_SGPRS);
    check_count(checked, ".vgpr_count", usage->vgprs, 'v', KD_NEXT_FREE_VGPR, vgprs);
    check_count(checked, ".agpr_count", usage->agprs, 'a', KD_NEXT_FREE_VGPR, vgprs);
}

/* All the waves of a work-group must be resident together. A generic processor stands for larger ones too. */
void check_workgroup_fits(const struct checked_kernel *checked)
{
    const struct metadata_node *most = metadata_find(checked->info.metadata, ".max_flat_workgroup_size");
    const struct metadata_node *required = metadata_find(checked->info.metadata, ".reqd_workgroup_size");
    if (!most)
        return;
    const bool is_required = required && workitems_in(required);
    const uint64_t workitems = is_required ? workitems_in(required) : most->number;
    const int64_t room = kernel_resident_workitems(checked->info.program, checked->info.kernel);
    if (workitems <= (uint64_t)room || workitems > most->number || workitems > MAX_WORKGROUP_SIZE)
        return;
    const bool is_certain = is_required && !checked->info.kernel->target.processor->generic_version;
    diag_report(checked->diags, is_certain ? LEVEL_HARM : LEVEL_DOUBT, WARNING_METADATA_MISMATCH,
                (is_required ? required : most)->where,
                "a work-group of %" PRIu64 " cannot start, since the VGPRs of '%s' leave room for %" PRId64,
                workitems, checked->info.name, room);
    note_field(checked, KD_NEXT_FREE_VGPR);
}

void check_metadata_agrees(const struct checked_kernel *checked)
{
    if (kernel_field(&checked->info, KD_KERNARG_SIZE)) /* 0 leaves it open */
        check_copy(checked, ".kernarg_segment_size", KD_KERNARG_SIZE);
    check_copy(checked, ".group_segment_fixed_size", KD_GROUP_SEGMENT_SIZE);
    check_copy(checked, ".private_segment_fixed_size", KD_PRIVATE_SEGMENT_SIZE);
    check_copy(checked, ".uses_dynamic_stack", KD_USES_DYNAMIC_STACK);
    if (descriptor_has_field(checked->info.kernel->target.processor, KD_WORKGROUP_PROCESSOR_MODE))
        check_copy(checked, ".workgroup_processor_mode", KD_WORKGROUP_PROCESSOR_MODE);
    check_equal(checked, ".wavefront_size", KD_WAVEFRONT_SIZE32, kernel_wave_size(&checked->info));
    check_counts(checked);
    check_workgroup_fits(checked);
}
