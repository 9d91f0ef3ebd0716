/* Raises the sizes in the forms that graphics drivers read: PAL's metadata, in keys, registers or its older
 * list of registers; and Mesa's `.AMDGPU.config`, and the header before each of its kernels. */
#include "passes/edit/sizes.h"

#include "base/little_endian.h"
#include "base/round.h"
#include "program/kernel/kernel.h"
#include "program/kernel/legacy_header.h"
#include "program/layout.h"

/* Each stage has a register PGM_RSRC1, with the counts, and then PGM_RSRC2. */
enum {
    VGPR_BLOCKS = 0x3f,
    SGPR_BLOCKS_SHIFT = 6,
    SGPR_BLOCKS = 0xf << SGPR_BLOCKS_SHIFT,
    SCRATCH_ENABLE = 1
};
/* The older form has made-up registers, one for each stage from these on. */
enum { FIRST_VGPR_COUNT = 0x10000021, FIRST_SGPR_COUNT = 0x10000028, FIRST_SCRATCH_SIZE = 0x10000044 };

static const struct pal_stage {
    const char *key, *usual_entry;
    uint32_t rsrc1;
    enum stage stage;
} pal_stages[] = {
    {".ls", "_amdgpu_ls_main", 0x2d4a, STAGE_KERNEL}, {".hs", "_amdgpu_hs_main", 0x2d0a, STAGE_KERNEL},
    {".es", "_amdgpu_es_main", 0x2cca, STAGE_KERNEL}, {".gs", "_amdgpu_gs_main", 0x2c8a, STAGE_KERNEL},
    {".vs", "_amdgpu_vs_main", 0x2c4a, STAGE_KERNEL}, {".ps", "_amdgpu_ps_main", 0x2c0a, STAGE_PS},
    {".cs", "_amdgpu_cs_main", 0x2e12, STAGE_KERNEL},
};

/* A demand as these forms count it. */
struct sizes {
    uint32_t vgprs, sgprs, stack_bytes;
    uint32_t vgpr_blocks, sgpr_blocks; /* one less than the number of granules */
};

static struct sizes sizes_of(const struct target *target, const struct demand *demand)
{
    const bool allocates_sgprs = !target_has(target, FEATURE_WAVE32);
    const unsigned granule = target_has(target, FEATURE_UNIFIED_VGPRS) || !demand->has_wave64 ? 8 : 4;
    const bool has_xnack = target->xnack == SETTING_ON || target->xnack == SETTING_ANY;
    const bool has_flat_scratch = demand->flat_scratch || target_has(target, FEATURE_ARCHITECTED_SCRATCH);
    const int64_t reserved =
        sgprs_reserved_for(demand->vcc, allocates_sgprs && has_xnack, allocates_sgprs && has_flat_scratch);
    const uint32_t sgprs = demand->sgprs + (uint32_t)reserved;
    return (struct sizes){demand->vgprs, sgprs, demand->stack_bytes,
                          .vgpr_blocks = demand->vgprs ? (demand->vgprs - 1) / granule : 0,
                          .sgpr_blocks = sgprs && allocates_sgprs ? (sgprs - 1) / SGPR_GRANULE : 0};
}

/* Without the hardware's help, the wave's offset arrives in an SGPR, which code can only use if it asked for
 * it. */
static bool check_can_enable_scratch(const struct program *program, location where, const char *setting)
{
    return target_has(&program->target, FEATURE_ARCHITECTED_SCRATCH) ||
           diag_error(
               &program->job->diags, where,
               "this code calls a function that saves registers on the stack, but has no stack; set %s, and "
               "prepare s[0:3] and s32 before the call",
               setting);
}

/* ---- PAL ---- */

static struct metadata_node number_node(uint64_t number)
{
    return (struct metadata_node){METADATA_UNSIGNED, .number = number};
}

/* The key's value, which is `fallback` if the map lacked it. A key with no value reads as an empty list. */
static struct metadata_node *ensure(struct program *program, struct metadata_node *map,
                                    struct metadata_node key, struct metadata_node fallback)
{
    if (map->kind != METADATA_MAP)
        *map = (struct metadata_node){METADATA_MAP, .where = map->where};
    struct metadata_entry entry = {key, fallback};
    *map = metadata_union(&program->job->arena, map,
                          &(struct metadata_node){METADATA_MAP, .count = 1, .entries = &entry});
    return metadata_find_key(map, &key);
}

static void add_bytes(struct program *program, struct metadata_node *map, struct metadata_node key,
                      uint32_t bytes)
{
    struct metadata_node *size = bytes ? ensure(program, map, key, number_node(0)) : NULL;
    if (size && size->kind <= METADATA_UNSIGNED)
        size->number += bytes;
}

static struct metadata_node *find_register(const struct metadata_node *registers, uint32_t number)
{
    const struct metadata_node key = number_node(number);
    struct metadata_node *value = metadata_find_key(registers, &key);
    return value && value->kind <= METADATA_UNSIGNED ? value : NULL;
}

static void raise_bits(struct metadata_node *value, uint32_t mask, uint32_t least)
{
    if (value && (value->number & mask) < least)
        value->number = (value->number & ~(uint64_t)mask) | least;
}

struct pipeline {
    struct program *program;
    struct demands *demands;
    struct metadata_node *root; /* NULL in the older form */
    struct metadata_node *registers;
    uint32_t entries[COUNT_OF(pal_stages)]; /* the routine that each stage names, or NONE */
};

static struct metadata_node *stage_keys(const struct pipeline *pipeline, const struct pal_stage *stage)
{
    return metadata_find(metadata_find(pipeline->root, ".hardware_stages"), stage->key);
}

static uint32_t named_entry(const struct pipeline *pipeline, const struct pal_stage *stage)
{
    const struct metadata_node *keys = stage_keys(pipeline, stage);
    const char *const names[] = {metadata_text(keys, ".entry_point_symbol"),
                                 metadata_text(keys, ".entry_point"), stage->usual_entry};
    uint32_t routine = NONE;
    for (unsigned i = 0; i < COUNT_OF(names) && routine == NONE; i++)
        routine = routine_of(pipeline->demands->graph, symbol_named(pipeline->program, names[i]));
    return routine;
}

/* A stage that names no entry point may start at any that no other stage names. */
static bool may_start_at(const struct pipeline *pipeline, const struct pal_stage *stage, uint32_t index)
{
    const struct routine *routine = &pipeline->demands->graph->routines.at[index];
    if (pipeline->entries[stage - pal_stages] != NONE)
        return pipeline->entries[stage - pal_stages] == index;
    for (unsigned i = 0; i < COUNT_OF(pal_stages); i++) {
        if (pipeline->entries[i] == index)
            return false;
    }
    if (routine->managed)
        return routine->managed->stage == stage->stage;
    return routine->symbol && !routine->callers.count;
}

static void enable_scratch(const struct pipeline *pipeline, const struct pal_stage *stage, location where)
{
    struct program *program = pipeline->program;
    struct metadata_node *key = metadata_find(stage_keys(pipeline, stage), ".scratch_en");
    const struct metadata_node *rsrc2 = find_register(pipeline->registers, stage->rsrc1 + 1);
    const bool has_registers = rsrc2 || find_register(pipeline->registers, stage->rsrc1);
    if (key && key->kind <= METADATA_BOOLEAN && !key->number &&
        check_can_enable_scratch(program, key->where, ".scratch_en"))
        key->number = true;
    if (has_registers && !(rsrc2 && rsrc2->number & SCRATCH_ENABLE) &&
        check_can_enable_scratch(program, rsrc2 ? rsrc2->where : where,
                                 "SCRATCH_EN in the stage's PGM_RSRC2"))
        raise_bits(ensure(program, pipeline->registers, number_node(stage->rsrc1 + 1), number_node(0)),
                   SCRATCH_ENABLE, 1);
    if (!key && !has_registers && target_has(&program->target, FEATURE_ARCHITECTED_SCRATCH))
        ensure(program, stage_keys(pipeline, stage), metadata_string(".scratch_en", NO_LOCATION),
               (struct metadata_node){METADATA_BOOLEAN, .number = true});
}

static void raise_stage_stack(const struct pipeline *pipeline, const struct pal_stage *stage, uint32_t bytes)
{
    struct program *program = pipeline->program;
    if (!pipeline->root) {
        add_bytes(program, pipeline->registers, number_node(FIRST_SCRATCH_SIZE + (stage - pal_stages)),
                  bytes);
        return;
    }
    const struct metadata_node empty = {.kind = METADATA_MAP};
    struct metadata_node *stages =
        ensure(program, pipeline->root, metadata_string(".hardware_stages", NO_LOCATION), empty);
    add_bytes(program, ensure(program, stages, metadata_string(stage->key, NO_LOCATION), empty),
              metadata_string(".scratch_memory_size", NO_LOCATION), bytes);
}

static void raise_stage(struct pipeline *pipeline, const struct pal_stage *stage)
{
    const uint32_t number = (uint32_t)(stage - pal_stages);
    struct metadata_node *keys = stage_keys(pipeline, stage),
                         *rsrc1 = find_register(pipeline->registers, stage->rsrc1);
    struct metadata_node *vgprs = find_register(pipeline->registers, FIRST_VGPR_COUNT + number);
    const struct metadata_node *stated = keys ? keys : rsrc1 ? rsrc1 : vgprs;
    struct demand demand = {0};
    for (uint32_t index = 0; stated && index < pipeline->demands->graph->anywhere; index++) {
        if (!may_start_at(pipeline, stage, index))
            continue;
        demand_join(&demand, &pipeline->demands->all[index]);
        if (!check_stack_setup(pipeline->demands, index, false))
            return;
    }
    if (!demand.is_managed || !check_stack_is_bounded(&demand, stage->key, stated->where))
        return;
    const location where = stated->where;
    const struct sizes sizes = sizes_of(&pipeline->program->target, &demand);
    raise_number(keys, ".vgpr_count", sizes.vgprs);
    raise_number(keys, ".sgpr_count", sizes.sgprs);
    raise_bits(rsrc1, VGPR_BLOCKS, sizes.vgpr_blocks);
    raise_bits(rsrc1, SGPR_BLOCKS, sizes.sgpr_blocks << SGPR_BLOCKS_SHIFT);
    raise_bits(vgprs, UINT32_MAX, sizes.vgprs);
    raise_bits(find_register(pipeline->registers, FIRST_SGPR_COUNT + number), UINT32_MAX, sizes.sgprs);
    if (!sizes.stack_bytes)
        return;
    enable_scratch(pipeline, stage, where);
    raise_stage_stack(pipeline, stage, sizes.stack_bytes);
    /* Adding a key moves the others. */
    pipeline->registers = pipeline->root ? metadata_find(pipeline->root, ".registers") : pipeline->registers;
}

static void raise_function(const struct pipeline *pipeline, struct metadata_entry *function)
{
    const struct symbol *entry =
        function->key.kind == METADATA_STRING ? symbol_named(pipeline->program, function->key.text) : NULL;
    const struct demand demand = demand_of(pipeline->demands, routine_of(pipeline->demands->graph, entry));
    if (!demand.is_managed || !check_stack_is_bounded(&demand, function->key.text, function->key.where))
        return;
    const struct sizes sizes = sizes_of(&pipeline->program->target, &demand);
    raise_number(&function->value, ".vgpr_count", sizes.vgprs);
    raise_number(&function->value, ".sgpr_count", sizes.sgprs);
    raise_number(&function->value, ".backend_stack_size",
                 (uint64_t)metadata_number(&function->value, ".backend_stack_size") + sizes.stack_bytes);
    add_bytes(pipeline->program, &function->value, metadata_string(".stack_frame_size_in_bytes", NO_LOCATION),
              sizes.stack_bytes);
}

static void raise_pipeline(struct pipeline pipeline)
{
    for (unsigned i = 0; i < COUNT_OF(pal_stages); i++)
        pipeline.entries[i] = named_entry(&pipeline, &pal_stages[i]);
    for (unsigned i = 0; i < COUNT_OF(pal_stages); i++)
        raise_stage(&pipeline, &pal_stages[i]);
    const struct metadata_node *functions = metadata_find(pipeline.root, ".shader_functions");
    for (uint32_t i = 0; functions && functions->kind == METADATA_MAP && i < functions->count; i++)
        raise_function(&pipeline, &functions->entries[i]);
}

/* ---- Mesa ---- */

static void raise_header_field(struct program *program, struct kernel_code *header, const char *name,
                               uint32_t least)
{
    if (kernel_code_value(program, header, name) < least)
        kernel_code_change(program, header, name, least);
}

static void raise_header(struct program *program, struct demands *demands, struct kernel_code *header)
{
    static const char scratch[] = "enable_sgpr_private_segment_wave_byte_offset",
                      size[] = "workitem_private_segment_byte_size";
    const uint32_t entry = routine_at(demands->graph, header->end->section, header->end->value);
    const struct demand demand = demand_of(demands, entry);
    const struct sizes sizes = sizes_of(&program->target, &demand);
    if (!demand.is_managed)
        return;
    raise_header_field(program, header, "workitem_vgpr_count", sizes.vgprs);
    raise_header_field(program, header, "wavefront_sgpr_count", sizes.sgprs);
    raise_header_field(program, header, "granulated_workitem_vgpr_count", sizes.vgpr_blocks);
    raise_header_field(program, header, "granulated_wavefront_sgpr_count", sizes.sgpr_blocks);
    if (!sizes.stack_bytes || !check_stack_is_bounded(&demand, ".amd_kernel_code_t", header->where) ||
        !(kernel_code_value(program, header, scratch) ||
          check_can_enable_scratch(program, header->where, scratch)) ||
        !check_stack_setup(demands, entry,
                           kernel_code_value(program, header, "enable_sgpr_private_segment_buffer")))
        return;
    raise_header_field(program, header, scratch, 1);
    kernel_code_change(program, header, size, kernel_code_value(program, header, size) + sizes.stack_bytes);
}

/* `.AMDGPU.config` holds pairs of words: a register's byte address, and its value. */
enum { SPI_TMPRING_SIZE = 0xa1ba, COMPUTE_TMPRING_SIZE = 0x2e18, WAVE_BLOCKS_SHIFT = 12, CONFIG_WORD = 4 };

/* Turns the section's items into bytes that lie in one block, and returns that. NULL after an error. */
static uint8_t *config_bytes(struct program *program, struct section *section)
{
    uint8_t *bytes = arena_zeroed(&program->job->arena, section->size, 1);
    VEC_EACH (item, &section->items) {
        const uint32_t size = (uint32_t)item_size(item, item->offset);
        uint8_t *place = bytes + item->offset;
        int64_t value = 0;
        if (!size)
            continue;
        if (item->kind == ITEM_BYTES) {
            memcpy(place, item->bytes.data, size);
        } else if (item->kind == ITEM_VALUE && expr_known(program, item->expr, &value)) {
            store_little_endian(place, (uint64_t)value, size);
        } else if (item->kind != ITEM_FILL || item->fill.pattern) {
            diag_error(
                &program->job->diags, item->where,
                "the sizes in .AMDGPU.config must be raised for managed code; write them as .long numbers");
            return NULL;
        }
        *item = (struct item){.kind = ITEM_BYTES,
                              .where = item->where,
                              .offset = item->offset,
                              .bytes = {.data = place, .size = size}};
    }
    return bytes;
}

static uint32_t raised_config_value(uint32_t number, uint32_t value, const struct sizes *sizes)
{
    struct metadata_node node = number_node(value);
    for (const struct pal_stage *stage = pal_stages; stage < pal_stages + COUNT_OF(pal_stages); stage++) {
        if (number == stage->rsrc1) {
            raise_bits(&node, VGPR_BLOCKS, sizes->vgpr_blocks);
            raise_bits(&node, SGPR_BLOCKS, sizes->sgpr_blocks << SGPR_BLOCKS_SHIFT);
        } else if (number == stage->rsrc1 + 1 && sizes->stack_bytes) {
            node.number |= SCRATCH_ENABLE;
        }
    }
    return (uint32_t)node.number;
}

/* Nothing in the section says which function a pair is for, so each gets room for all. */
static void raise_config(struct program *program, struct demands *demands, struct section *section)
{
    struct demand demand = {0};
    for (uint32_t index = 0; index < demands->graph->anywhere; index++) {
        demand_join(&demand, &demands->all[index]);
        if (is_entry_point(&demands->graph->routines.at[index]) &&
            !check_stack_setup(demands, index, program->kernel_codes.count))
            return;
    }
    uint8_t *bytes = demand.is_managed && check_stack_is_bounded(&demand, section->name->text, section->where)
                         ? config_bytes(program, section)
                         : NULL;
    const struct processor *processor = program->target.processor;
    const struct sizes sizes = sizes_of(&program->target, &demand);
    const uint64_t blocks = round_up((uint64_t)sizes.stack_bytes * (demand.has_wave64 ? 64 : 32),
                                     processor->scratch_block_bytes) /
                            processor->scratch_block_bytes;
    bool has_room = !blocks;
    for (uint32_t at = 0; bytes && at + 2 * CONFIG_WORD <= section->size; at += 2 * CONFIG_WORD) {
        const uint32_t number = (uint32_t)load_little_endian(bytes + at, CONFIG_WORD) / CONFIG_WORD;
        uint64_t value = load_little_endian(bytes + at + CONFIG_WORD, CONFIG_WORD);
        if (number == SPI_TMPRING_SIZE || number == COMPUTE_TMPRING_SIZE) {
            has_room = !blocks || (value >> WAVE_BLOCKS_SHIFT) + blocks <= processor->scratch_blocks;
            value += blocks << WAVE_BLOCKS_SHIFT;
        }
        store_little_endian(bytes + at + CONFIG_WORD, raised_config_value(number, (uint32_t)value, &sizes),
                            CONFIG_WORD);
    }
    if (bytes && !has_room)
        diag_error(&program->job->diags, section->where,
                   "managed code saves %u bytes of registers on each lane's stack; give this section an "
                   "SPI_TMPRING_SIZE (%#x) or COMPUTE_TMPRING_SIZE (%#x) that can grow by that much",
                   sizes.stack_bytes, SPI_TMPRING_SIZE * CONFIG_WORD, COMPUTE_TMPRING_SIZE * CONFIG_WORD);
}

/* Where AGPRs follow the VGPRs in one file, none of these forms says where they start. */
static void refuse_names_before_agprs(struct program *program, const struct demands *demands)
{
    VEC_EACH (routine, &demands->graph->routines) {
        const struct demand *demand = &demands->all[routine - demands->graph->routines.at];
        if (routine->section && is_entry_point(routine) && demand->agprs && demand->named_vgprs &&
            demand->named_vgprs == demand->vgprs)
            diag_error(
                &program->job->diags, routine->section->items.at[routine->first_item].where,
                "gfxas needs v%u for this code, but on this triple it cannot move the AGPRs that follow "
                "the VGPRs; use and count a higher VGPR, and leave lower ones free",
                demand->named_vgprs - 1);
    }
}

void raise_graphics_sizes(struct program *program, struct demands *demands)
{
    if (program->target.os != OS_AMDHSA && target_has(&program->target, FEATURE_UNIFIED_VGPRS))
        refuse_names_before_agprs(program, demands);
    const struct metadata_node *pipelines = metadata_find(program->pal_metadata, "amdpal.pipelines");
    for (uint32_t i = 0; pipelines && pipelines->kind == METADATA_ARRAY && i < pipelines->count; i++)
        raise_pipeline((struct pipeline){
            program, demands, &pipelines->items[i], metadata_find(&pipelines->items[i], ".registers"), {0}});
    if (program->pal_registers)
        raise_pipeline((struct pipeline){program, demands, NULL, program->pal_registers, {0}});
    VEC_EACH (header, &program->kernel_codes)
        raise_header(program, demands, *header);
    struct section *config = program_find_section(program, ".AMDGPU.config");
    if (config)
        raise_config(program, demands, config);
}

static bool leads_to_other_input(const struct demands *demands, const struct call *call)
{
    const struct routine *routines = demands->graph->routines.at, *callee = &routines[call->callee];
    const struct program *program = routines[call->caller].program;
    if (callee->program)
        return callee->program != program && demands->all[call->callee].is_managed;
    VEC_EACH (further, &callee->calls) {
        if (routines[further->callee].program != program && demands->all[further->callee].is_managed)
            return true;
    }
    return false;
}

void refuse_linked_graphics(const struct program *program, const struct demands *demands)
{
    VEC_EACH (routine, &demands->graph->routines) {
        if (program->target.os == OS_AMDHSA)
            return;
        VEC_EACH (call, &routine->calls) {
            if (routine->program == program && call->item && leads_to_other_input(demands, call))
                diag_error(&program->job->diags, call->item->where,
                           "this may lead to a managed function of another input, but on this triple sizes "
                           "are raised "
                           "only within a source; join the two with .include");
        }
    }
}
