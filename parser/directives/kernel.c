/* The directives that describe a code object: its target, its kernels' descriptors and its metadata. */
#include <inttypes.h>

#include "parser/reader.h"
#include "program/kernel/block.h"
#include "program/kernel/legacy_header.h"
#include "program/metadata/metadata.h"

enum { OLDEST_CODE_OBJECT = 4, NEWEST_CODE_OBJECT = 6, STT_AMDGPU_HSA_KERNEL = STT_LOOS };

/* ---- The target ---- */

static void predefine(struct parser *parser, const char *name, int64_t value)
{
    program_assign_builtin(parser->program, names_intern_string(&parser->program->names, name), value,
                           NO_LOCATION);
}

void define_target_symbols(struct parser *parser)
{
    static const struct definition microcode_versions[] = {
        {"UC_VERSION_GFX7", 0},         {"UC_VERSION_GFX10", 4},        {"UC_VERSION_GFX11", 6},
        {"UC_VERSION_GFX12", 9},        {"UC_VERSION_W64_BIT", 0x2000}, {"UC_VERSION_W32_BIT", 0x4000},
        {"UC_VERSION_MDP_BIT", 0x8000},
    };
    for (size_t i = 0; i < COUNT_OF(microcode_versions); i++)
        predefine(parser, microcode_versions[i].name, microcode_versions[i].value);

    const struct target *target = &parser->program->target;
    bool hsa = target->os == OS_AMDHSA;
    predefine(parser, hsa ? ".amdgcn.gfx_generation_number" : ".option.machine_version_major",
              target->processor->major);
    predefine(parser, hsa ? ".amdgcn.gfx_generation_minor" : ".option.machine_version_minor",
              target->processor->minor);
    predefine(parser, hsa ? ".amdgcn.gfx_generation_stepping" : ".option.machine_version_stepping",
              target->processor->stepping);
    predefine(parser, hsa ? ".amdgcn.next_free_vgpr" : ".kernel.vgpr_count", 0);
    predefine(parser, hsa ? ".amdgcn.next_free_sgpr" : ".kernel.sgpr_count", 0);
    if (!hsa && target_has(target, FEATURE_AGPRS))
        predefine(parser, ".kernel.agpr_count", 0);
}

static enum setting settle(enum setting chosen, enum setting stated)
{
    return chosen == SETTING_ANY ? stated : chosen;
}

/* Takes from the statement's string what is still open: the whole target, or a setting. The rest must agree.
 */
static bool state_target(struct parser *parser, const struct statement *statement)
{
    struct program *program = parser->program;
    if (!expect_arguments(parser, statement, 1, 1))
        return false;
    const struct argument *id = &statement->arguments[0];
    if (id->kind != ARG_STRING)
        return diag_error(parser->diags, id->where,
                          "expected a target in quotes, such as \"amdgcn-amd-amdhsa--gfx1100\"");
    if (!program->target.processor) {
        if (!parser->options->choose_target(parser->options->context, program, id->string, id->where))
            return false;
        define_target_symbols(parser);
    }
    struct target stated = program->target;
    if (!target_parse_id(&stated, id->string, parser->diags, id->where))
        return false;
    struct target settled = program->target;
    settled.xnack = settle(settled.xnack, stated.xnack);
    settled.sramecc = settle(settled.sramecc, stated.sramecc);
    if (is_same_target(&stated, &settled)) {
        /* A descriptor's count of SGPRs depends on it. */
        if (settled.xnack != program->target.xnack && (program->kernels.count || parser->block))
            return diag_error(parser->diags, id->where,
                              "this sets xnack too late; move it above the first kernel descriptor");
        program->target = settled;
        return true;
    }
    struct buffer chosen = {.arena = &program->job->arena};
    target_print_id(&program->target, &chosen);
    return diag_error(parser->diags, id->where, "the source is for \"%s\", but is being assembled for \"%s\"",
                      id->string, buffer_string(&chosen));
}

static void amdgcn_target(struct parser *parser, const struct directive *directive,
                          const struct statement *statement)
{
    (void)directive;
    state_target(parser, statement);
}

bool require_hsa(struct parser *parser, const struct statement *statement, bool wanted)
{
    return (parser->program->target.os == OS_AMDHSA) == wanted ||
           diag_error(parser->diags, statement->where,
                      wanted ? "%s needs the triple amdgcn-amd-amdhsa"
                             : "%s is not for HSA code; remove it, or choose another triple",
                      statement->mnemonic->text);
}

static void isa_name(struct parser *parser, const struct directive *directive,
                     const struct statement *statement)
{
    (void)directive;
    if (state_target(parser, statement) && require_hsa(parser, statement, false)) {
        const struct argument *id = &statement->arguments[0];
        parser->program->isa_name = arena_string(&parser->program->job->arena, id->string, id->count);
    }
}

static void code_object_version(struct parser *parser, const struct directive *directive,
                                const struct statement *statement)
{
    (void)directive;
    int64_t version = 0;
    if (!expect_arguments(parser, statement, 1, 1) ||
        !argument_constant(parser, &statement->arguments[0], &version))
        return;
    if (version < OLDEST_CODE_OBJECT || version > NEWEST_CODE_OBJECT)
        diag_error(parser->diags, statement->arguments[0].where,
                   "the code object version must be %d to %d, not %" PRId64, OLDEST_CODE_OBJECT,
                   NEWEST_CODE_OBJECT, version);
    else
        parser->program->target.code_object_version = (uint8_t)version;
}

static void wave_size(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    struct target *target = &parser->program->target;
    int64_t lanes = 0;
    if (!require_target(parser, statement->where) || !expect_arguments(parser, statement, 1, 1) ||
        !argument_constant(parser, &statement->arguments[0], &lanes))
        return;
    location where = statement->arguments[0].where;
    if (lanes != 32 && lanes != 64)
        diag_error(parser->diags, where, "%s must be 32 or 64, not %" PRId64, directive->name, lanes);
    else if (lanes == 32 && !target_has(target, FEATURE_WAVE32))
        diag_error(parser->diags, where, "%s has only waves of 64 lanes", target->processor->name);
    else if (parser->kernel || parser->kernel_code)
        diag_error(parser->diags, statement->where, "%s cannot be inside a descriptor; move it above",
                   directive->name);
    else if (parser->block)
        diag_error(parser->diags, statement->where,
                   "%s cannot be inside a kernel block; move it above .kernel", directive->name);
    else
        target->wave_size = (uint8_t)lanes;
}

/* ---- Descriptors ---- */

void report_open_kernel(struct parser *parser)
{
    if (parser->kernel && !parser->kernel->faulty)
        diag_error(parser->diags, parser->kernel->where, "this .amdhsa_kernel has no .end_amdhsa_kernel");
    if (parser->kernel_code && parser->program->target.os != OS_AMDHSA)
        diag_error(parser->diags, parser->kernel_code->where,
                   "this .amd_kernel_code_t has no .end_amd_kernel_code_t");
    parser->kernel = NULL;
    parser->kernel_code = NULL;
}

/* A block that starts badly, or not at all, is still a block, whose lines should draw no further errors. */
static void begin_faulty_kernel(struct parser *parser)
{
    parser->kernel = ARENA_NEW(&parser->program->job->arena, struct kernel);
    parser->kernel->faulty = true;
}

static void begin_kernel(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    (void)directive;
    report_open_kernel(parser);
    struct name *name = NULL;
    if (require_target(parser, statement->where) && require_hsa(parser, statement, true) &&
        expect_arguments(parser, statement, 1, 1))
        name = argument_name(parser, &statement->arguments[0]);
    if (name)
        parser->kernel = kernel_new(parser->program, name, statement->where);
    else
        begin_faulty_kernel(parser);
}

static bool inside_kernel(struct parser *parser, const struct statement *statement)
{
    if (!parser->kernel) {
        diag_error(parser->diags, statement->where, "%s needs an .amdhsa_kernel before it",
                   statement->mnemonic->text);
        begin_faulty_kernel(parser);
    }
    return parser->kernel->entry != NULL;
}

static void report_unknown_field(struct parser *parser, const struct statement *statement)
{
    const char *typed = statement->mnemonic->text;
    const enum descriptor_field meant = descriptor_field_near(typed);
    if (meant == KD_FIELD_COUNT)
        diag_error(parser->diags, statement->where, "a kernel descriptor has no field %s", typed);
    else
        diag_error(parser->diags, statement->where, "a kernel descriptor has no field %s; did you mean %s?",
                   typed, descriptor_rows[meant].directive);
}

static void set_field(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    (void)directive;
    const bool in_block = parser->block && !parser->kernel;
    if (in_block ? !parser->block->kernel : !inside_kernel(parser, statement))
        return;
    struct kernel *kernel = in_block ? parser->block->kernel : parser->kernel;
    enum descriptor_field field = descriptor_field_named(statement->mnemonic->text, kernel->last_set + 1);
    struct expr *value = NULL;
    if (field == KD_FIELD_COUNT)
        report_unknown_field(parser, statement);
    else if (expect_arguments(parser, statement, 1, 1))
        value = argument_expr(parser, &statement->arguments[0]);
    if (value)
        kernel_set(parser->program, kernel, field, value, statement->where);
    else
        kernel->faulty = true;
    if (in_block)
        move_entry_symbols(parser, statement->where);
}

static void end_kernel(struct parser *parser, const struct directive *directive,
                       const struct statement *statement)
{
    (void)directive;
    if (inside_kernel(parser, statement) && expect_arguments(parser, statement, 0, 0)) {
        parser->kernel->end = statement->where;
        kernel_define(parser->program, parser->section, parser->kernel);
    }
    parser->kernel = NULL;
}

/* ---- Metadata ---- */

static struct metadata_node *read_block(struct parser *parser, const struct statement *statement)
{
    const struct argument *block = &statement->arguments[0];
    return metadata_read_yaml(parser->program->job, block->string, block->count, block->where);
}

static void hsa_metadata(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    (void)directive;
    struct metadata_node *root = require_hsa(parser, statement, true) ? read_block(parser, statement) : NULL;
    if (!root || !metadata_check_hsa(root, parser->diags))
        return;
    struct program *program = parser->program;
    *(program->metadata ? VEC_PUSH(&program->job->arena, &program->later_metadata) : &program->metadata) =
        root;
}

static void pal_metadata(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    (void)directive;
    struct metadata_node *root = read_block(parser, statement);
    if (root)
        metadata_set_pal(parser->program, root);
}

/* PAL's older form: register numbers and values by turns. */
static void pal_registers(struct parser *parser, const struct directive *directive,
                          const struct statement *statement)
{
    if (parser->program->target.os != OS_AMDPAL) {
        diag_error(parser->diags, statement->where, "%s needs the triple amdgcn-amd-amdpal", directive->name);
        return;
    }
    if (!statement->count || statement->count % 2) {
        diag_error(parser->diags, statement->where, "%s takes pairs of a register and its value",
                   directive->name);
        return;
    }
    struct metadata_entry *pairs =
        ARENA_ARRAY(&parser->program->job->arena, struct metadata_entry, statement->count / 2);
    for (unsigned i = 0; i < statement->count; i++) {
        int64_t number = 0;
        if (!argument_constant(parser, &statement->arguments[i], &number))
            return;
        *(i % 2 ? &pairs[i / 2].value : &pairs[i / 2].key) = (struct metadata_node){
            METADATA_UNSIGNED, statement->arguments[i].where, .number = (uint32_t)number};
    }
    metadata_add_pal_registers(parser->program, pairs, statement->count / 2);
}

/* ---- Code object v2 ---- */

enum v2_feature { V2_VERSION, V2_ISA, V2_METADATA, V2_KERNEL, V2_HEADER };

/* The whole source has to change, so one message says how, and reading stops. */
static void refuse_v2(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    static const struct {
        const char *old, *replacement;
    } changes[] = {
        [V2_VERSION] = {".hsa_code_object_version", ".amdhsa_code_object_version 5, or nothing"},
        [V2_ISA] = {".hsa_code_object_isa", ".amdgcn_target \"amdgcn-amd-amdhsa--PROCESSOR\", or use -mcpu"},
        [V2_METADATA] = {".amd_amdgpu_hsa_metadata", "an .amdgpu_metadata block"},
        [V2_KERNEL] = {".amdgpu_hsa_kernel", ".type NAME, @function and an .amdhsa_kernel block"},
        [V2_HEADER] = {".amd_kernel_code_t", "an .amdhsa_kernel block in .rodata"},
    };
    diag_error(parser->diags, statement->where,
               "%s belongs to code object v2, which ROCm no longer loads; write %s", directive->name,
               changes[directive->variant].replacement);
    for (int other = 0; other < (int)COUNT_OF(changes); other++) {
        if (other != directive->variant)
            diag_note(parser->diags, NO_LOCATION, "for %s, write %s", changes[other].old,
                      changes[other].replacement);
    }
    lexer_stop(&reader_of(parser)->lexer);
}

/* Mesa still describes its kernels in the v2 way. */
static bool v2_allowed(struct parser *parser, const struct directive *directive,
                       const struct statement *statement)
{
    if (parser->program->target.os == OS_AMDHSA)
        refuse_v2(parser, directive, statement);
    return parser->program->target.os != OS_AMDHSA;
}

static void mark_kernel(struct parser *parser, const struct directive *directive,
                        const struct statement *statement)
{
    if (!require_target(parser, statement->where) || !v2_allowed(parser, directive, statement) ||
        !expect_arguments(parser, statement, 1, 1))
        return;
    struct name *name = argument_name(parser, &statement->arguments[0]);
    if (name)
        program_symbol(parser->program, name, statement->where)->type = STT_AMDGPU_HSA_KERNEL;

    struct register_counter *counters = reader_of(parser)->counters;
    for (unsigned file = 0; file < FILE_SPECIAL; file++) {
        counters[file].used = 0;
        if (counters[file].name && counters[file].name->symbol)
            predefine(parser, counters[file].name->text, 0);
    }
}

static void begin_header(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    report_open_kernel(parser);
    if (!require_target(parser, statement->where))
        return;
    if (v2_allowed(parser, directive, statement))
        expect_arguments(parser, statement, 0, 0);
    parser->kernel_code = kernel_code_new(parser->program, statement->where);
}

static void end_header(struct parser *parser, const struct directive *directive,
                       const struct statement *statement)
{
    if (parser->kernel_code)
        kernel_code_append(parser->program, parser->section, parser->kernel_code);
    else
        diag_error(parser->diags, statement->where, "%s needs an .amd_kernel_code_t before it",
                   directive->name);
    parser->kernel_code = NULL;
}

const struct directive kernel_directives[] = {
    {.name = ".amdgcn_target", amdgcn_target},
    {.name = ".amd_amdgpu_isa", isa_name},
    {.name = ".amdhsa_code_object_version", code_object_version},
    {.name = ".wave_size", wave_size},
    {.name = ".amdhsa_kernel", begin_kernel},
    {.name = ".amdhsa_*", set_field},
    {.name = ".end_amdhsa_kernel", end_kernel},
    {.name = ".amdgpu_metadata", hsa_metadata, SYNTAX_BLOCK, .terminator = ".end_amdgpu_metadata"},
    {.name = ".amdgpu_pal_metadata", pal_metadata, SYNTAX_BLOCK, .terminator = ".end_amdgpu_pal_metadata"},
    {.name = ".amd_amdgpu_pal_metadata", pal_registers},
    {.name = ".amdgpu_hsa_kernel", mark_kernel, .variant = V2_KERNEL},
    {.name = ".amd_kernel_code_t", begin_header, .variant = V2_HEADER},
    {.name = ".end_amd_kernel_code_t", end_header},
    {.name = ".hsa_code_object_version", refuse_v2, SYNTAX_IGNORED, V2_VERSION},
    {.name = ".hsa_code_object_isa", refuse_v2, SYNTAX_IGNORED, V2_ISA},
    {.name = ".amd_amdgpu_hsa_metadata",
     refuse_v2,
     SYNTAX_BLOCK,
     V2_METADATA,
     ".end_amd_amdgpu_hsa_metadata"},
    {0},
};
