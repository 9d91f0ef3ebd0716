/* The stages, in order: each input becomes a program of its own, and the programs become one output. */
#include "lib/pipeline.h"

#include "elf/bundle/container.h"
#include "elf/object.h"
#include "lib/bare.h"
#include "lib/binary.h"
#include "lib/bundling.h"
#include "lib/callees.h"
#include "lib/inspect.h"
#include "lib/link_inputs.h"
#include "lib/run.h"
#include "lib/sarif.h"
#include "lib/target.h"
#include "listing/annotation.h"
#include "listing/source.h"
#include "passes/checks/checks.h"
#include "passes/edit/blocks.h"
#include "passes/edit/islands.h"
#include "passes/managed/managed.h"

struct pipeline {
    struct job *job;
    const struct request *request;
    struct result *result;
    struct target target; /* as requested */
};

static const char *find_file(void *context, const char *name, const char *includer,
                             struct file_contents *found)
{
    const struct request *request = ((struct pipeline *)context)->request;
    if (!request->find_file)
        return "this job has no access to files";
    return request->find_file(request->context, name, includer, found);
}

static bool choose_target(void *context, struct program *program, const char *id, location where)
{
    const struct pipeline *pipeline = context;
    return target_from_source(&program->target, &pipeline->request->target, id, &pipeline->job->diags, where);
}

/* Linking checks the addresses in all code. */
static bool reads_every_line(const struct request *request)
{
    return request->output == OUTPUT_CODE_OBJECT || request->lints || request->inserts_waits ||
           request->long_branches || request->line_table;
}

static struct program *parse(struct pipeline *pipeline, const struct file_contents *input)
{
    const struct request *request = pipeline->request;
    const struct parse_options options = {
        .definitions = request->definitions.at,
        .definition_count = request->definitions.count,
        .find_file = find_file,
        .choose_target = choose_target,
        .context = pipeline,
        .printed = &pipeline->result->printed,
        .llvm14_macros = request->llvm14_macros,
    };
    struct program *program = program_new(pipeline->job, input->path, &pipeline->target);
    program->debug_options =
        (struct debug_options){request->line_table, request->dwarf_version, request->directory};
    program->joins_data = request->drops_items &&
                          (request->output == OUTPUT_RELOCATABLE || request->output == OUTPUT_CODE_OBJECT);
    program->packs_code = program->joins_data && !reads_every_line(request);
    program->inserts_waits = request->inserts_waits;
    program->default_stage = request->lint.stage;
    parse_source(program, input, &options);
    return program;
}

static bool has_processor(const struct program *program)
{
    return program->target.processor ||
           diag_error(&program->job->diags, NO_LOCATION,
                      "%s names no processor; give one, such as -mcpu=gfx1100, or write .amdgcn_target",
                      program->path);
}

/* A stage runs only if those before it found no error in this input, so that one mistake gives one error. */
static struct program *assemble(struct pipeline *pipeline, const struct file_contents *input)
{
    const struct diags *diags = &pipeline->job->diags;
    const uint32_t earlier_errors = diags->errors;

    struct program *program = parse(pipeline, input);
    if (diags->errors != earlier_errors || !has_processor(program))
        return program;
    if ((program->managed.count || program->inserts_waits) &&
        !lower_managed(program, pipeline->request->dump_after, &pipeline->result->printed))
        return program;
    if (pipeline->request->long_branches && !add_islands(program))
        return program;
    if (pipeline->request->output != OUTPUT_ENCODINGS &&
        finish_kernel_blocks(program, pipeline->request->output == OUTPUT_RELOCATABLE))
        program_finish(program);
    return program;
}

/* Then a function's callers may be in another input, so the linter waits until all have been read. */
static bool lints_at_link(const struct request *request)
{
    return request->lints && request->output == OUTPUT_CODE_OBJECT && request->inputs.count > 1;
}

static struct program *assemble_and_check(struct pipeline *pipeline, const struct file_contents *input)
{
    const uint32_t earlier_errors = pipeline->job->diags.errors;
    struct program *program = assemble(pipeline, input);
    if (pipeline->job->diags.errors != earlier_errors || !program->laid_out)
        return program;
    program->awaits_link = pipeline->request->output == OUTPUT_CODE_OBJECT;
    if (pipeline->request->output != OUTPUT_ENCODINGS && !pipeline->request->skips_kernel_checks)
        check_kernels(program, pipeline->request->lints);
    if (lints_at_link(pipeline->request))
        return program;
    if (pipeline->request->lints)
        lint_program(program, &pipeline->request->lint, &pipeline->result->lint);
    else if (program->managed.count)
        lint_managed(program, &pipeline->request->lint, &pipeline->result->lint);
    return program;
}

/* NULL for an archive, whose members are chosen when all other inputs are known. */
static struct program *read_input(struct pipeline *pipeline, const struct file_contents *input)
{
    const bool archive = is_archive(input->data, input->size);
    if (!archive && !elf_is_object(input->data, input->size))
        return assemble_and_check(pipeline, input);
    if (pipeline->request->output != OUTPUT_CODE_OBJECT) {
        diag_error(&pipeline->job->diags, NO_LOCATION,
                   "%s is %s, not assembly source; link it, or read it with 'gfxas dis'", input->path,
                   archive ? "an archive" : "an ELF object");
        return NULL;
    }
    return archive ? NULL : elf_read(pipeline->job, input->path, input->data, input->size);
}

static void check_processor(struct pipeline *pipeline, const struct program *program,
                            const struct file_contents *file)
{
    const struct processor *requested = pipeline->target.processor;
    if (elf_is_object(file->data, file->size) && requested && program->target.processor != requested)
        diag_error(&pipeline->job->diags, NO_LOCATION, "%s was built for %s, but the options ask for %s",
                   file->path, program->target.processor->name, requested->name);
}

/* The checks come last, so as not to repeat what the linker says, but with -Werror they undo its work. */
static void link_and_check(struct pipeline *pipeline, struct program *const *programs, struct buffer *out)
{
    struct job *job = pipeline->job;
    struct link_inputs inputs = {0};
    if (!gather_link_inputs(job, pipeline->request, programs, &inputs))
        return;
    const uint32_t count = inputs.programs.count;
    for (uint32_t index = 0; index < count; index++)
        check_processor(pipeline, inputs.programs.at[index], &inputs.files.at[index]);
    if (!job->diags.errors)
        cover_callees(job, inputs.programs.at, inputs.files.at, count, lints_at_link(pipeline->request));
    for (uint32_t index = 0; index < count && lints_at_link(pipeline->request); index++) {
        if (!elf_is_object(inputs.files.at[index].data, inputs.files.at[index].size))
            lint_program(inputs.programs.at[index], &pipeline->request->lint, &pipeline->result->lint);
    }
    if (!job->diags.errors && elf_link(job, inputs.programs.at, count, &pipeline->request->elf, out) &&
        !pipeline->request->skips_kernel_checks)
        check_linked(job, inputs.programs.at, count);
    if (pipeline->job->diags.errors)
        out->size = 0;
}

static void write_output(struct pipeline *pipeline, struct program *const *programs)
{
    struct buffer *out = &pipeline->result->output;
    const bool sound = !pipeline->job->diags.errors;
    switch (pipeline->request->output) {
    case OUTPUT_CODE_OBJECT:
        if (sound)
            link_and_check(pipeline, programs, out);
        break;
    case OUTPUT_RELOCATABLE:
        if (sound && pipeline->request->drops_items)
            program_drop_items(programs[0]);
        if (sound)
            elf_write_relocatable(programs[0], &pipeline->request->elf, out);
        break;
    case OUTPUT_SOURCE:
        if (sound)
            listing_source(programs[0], &(struct listing_options){0}, out);
        break;
    case OUTPUT_ENCODINGS:
        if (programs[0] && programs[0]->target.processor)
            listing_encodings(programs[0], out);
        break;
    case OUTPUT_DISASSEMBLY:
    case OUTPUT_INFO:
    case OUTPUT_REPLACED:
    case OUTPUT_FINDINGS:
    case OUTPUT_RUN:
        break;
    }
}

static bool reads_binary(const struct request *request)
{
    return request->output == OUTPUT_DISASSEMBLY || request->output == OUTPUT_INFO;
}

static bool check_input_count(const struct request *request, struct diags *diags)
{
    if (!request->inputs.count)
        return diag_error(diags, NO_LOCATION, "no input file");
    if (request->output == OUTPUT_REPLACED)
        return request->inputs.count == 2 ||
               diag_error(diags, NO_LOCATION,
                          "this command takes two files, the old one and the new code object, not %u",
                          request->inputs.count);
    if (request->inputs.count > 1 && reads_binary(request))
        return diag_error(diags, NO_LOCATION, "this command takes one file, not %u", request->inputs.count);
    if (request->inputs.count > 1 && request->output != OUTPUT_CODE_OBJECT &&
        request->output != OUTPUT_FINDINGS && request->output != OUTPUT_RUN)
        return diag_error(diags, NO_LOCATION,
                          "%u inputs can only be linked; a relocatable object or a listing takes one",
                          request->inputs.count);
    return true;
}

static void build(struct pipeline *pipeline)
{
    const struct request *request = pipeline->request;
    struct job *job = pipeline->job;
    struct program **programs = ARENA_ARRAY(&job->arena, struct program *, request->inputs.count);
    for (uint32_t index = 0; index < request->inputs.count && !diags_full(&job->diags); index++)
        programs[index] = read_input(pipeline, &request->inputs.at[index]);
    pipeline->result->programs = programs;
    write_output(pipeline, programs);
}

/* From here to `end_findings`, faults that have names are findings. */
struct tally {
    uint32_t errors, warnings;
};

static struct tally begin_findings(struct diags *diags, bool only_harm)
{
    diags->harm_is_finding = true;
    diags->shows_only_harm = only_harm;
    return (struct tally){diags->errors, diags->warnings};
}

/* Returns false after an error. */
static bool end_findings(struct pipeline *pipeline, struct diags *diags, struct tally before)
{
    diags->harm_is_finding = diags->shows_only_harm = false;
    pipeline->result->lint.findings += diags->warnings - before.warnings;
    return diags->errors == before.errors;
}

static void lint_and_list(struct pipeline *pipeline, struct program *program)
{
    const enum text_format format = pipeline->request->format;
    struct lint_options options = pipeline->request->lint;
    if (format == FORMAT_ANNOTATED || format == FORMAT_GRAPH) {
        name_nameless_symbols(program);
        options.list = format == FORMAT_GRAPH ? listing_graph : listing_annotated;
        options.listing = &pipeline->result->output;
    }
    lint_program(program, &options, &pipeline->result->lint);
}

/* Without metadata, a source or an object may be only a part of what is linked. */
static bool lint_one(struct program *program, void *context)
{
    struct pipeline *pipeline = context;
    struct job *job = program->job;
    const struct tally before = begin_findings(&job->diags, false);
    check_kernels(program, true);
    if (program->linked || (program->metadata && program->kernels.count))
        check_linked(job, &program, 1);
    if (!end_findings(pipeline, &job->diags, before))
        return false;
    lint_and_list(pipeline, program);
    return true;
}

/* The assembler's warnings are left out. */
static bool lint_source(struct pipeline *pipeline, const struct file_contents *input)
{
    struct diags *diags = &pipeline->job->diags;
    const struct tally before = begin_findings(diags, true);
    struct program *program = assemble(pipeline, input);
    pipeline->result->programs[input - pipeline->request->inputs.at] = program;
    return end_findings(pipeline, diags, before) && lint_one(program, pipeline);
}

void report_lint_counts(struct diags *diags, const struct lint_counts *counts, bool all_read)
{
    if (all_read || counts->checked || counts->not_checked)
        diag_remark(diags, NULL, NO_LOCATION, "%u finding%s; %u function%s checked, %u not checked",
                    counts->findings, counts->findings == 1 ? "" : "s", counts->checked,
                    counts->checked == 1 ? "" : "s", counts->not_checked);
}

static enum outcome lint_inputs(struct pipeline *pipeline)
{
    const struct request *request = pipeline->request;
    struct job *job = pipeline->job;
    struct lint_counts *counts = &pipeline->result->lint;
    bool all_read = true;
    pipeline->result->programs = ARENA_ARRAY(&job->arena, struct program *, request->inputs.count);
    VEC_EACH (input, &request->inputs) {
        if (diags_full(&job->diags))
            break;
        all_read &= is_binary_input(input->data, input->size)
                        ? visit_binary(job, request, input, lint_one, pipeline)
                        : lint_source(pipeline, input);
    }
    if (request->format == FORMAT_SARIF)
        write_sarif(job, request, all_read, &pipeline->result->output);
    if (!request->lint.omits_summary)
        report_lint_counts(&job->diags, counts, all_read);
    return !all_read                               ? OUTCOME_BAD_INPUT
           : counts->findings || job->diags.errors ? OUTCOME_FINDINGS
                                                   : OUTCOME_SUCCESS;
}

static void describe(struct pipeline *pipeline, const struct file_contents *input)
{
    struct job *job = pipeline->job;
    loaded_objects loaded = {0};
    if (!input->size || is_binary_input(input->data, input->size) || memchr(input->data, 0, input->size)) {
        load_binary(job, pipeline->request, input, LOAD_ALL, &loaded);
    } else {
        struct program *program = assemble(pipeline, input);
        *VEC_PUSH(&job->arena, &loaded) = (struct loaded_object){.program = program};
    }
    if (!job->diags.errors)
        describe_objects(job, pipeline->request, &loaded, &pipeline->result->output);
}

static enum outcome run_stages(void *context)
{
    struct pipeline *pipeline = context;
    const struct request *request = pipeline->request;
    struct diags *diags = &pipeline->job->diags;
    if (!check_input_count(request, diags) ||
        !target_from_request(&pipeline->target, &request->target, diags))
        return OUTCOME_BAD_REQUEST;

    if (request->output == OUTPUT_FINDINGS)
        return lint_inputs(pipeline);
    if (request->output == OUTPUT_RUN)
        return run_request(pipeline->job, request, pipeline->result);
    if (request->output == OUTPUT_REPLACED)
        replace_code_object(pipeline->job, request, &pipeline->result->output);
    else if (request->output == OUTPUT_DISASSEMBLY && request->bare)
        disassemble_bare(pipeline->job, request, &pipeline->target, &pipeline->result->output);
    else if (request->output == OUTPUT_DISASSEMBLY)
        disassemble(pipeline->job, request, &pipeline->result->output);
    else if (request->output == OUTPUT_INFO)
        describe(pipeline, &request->inputs.at[0]);
    else
        build(pipeline);
    return diags->errors ? OUTCOME_BAD_INPUT : OUTCOME_SUCCESS;
}

enum outcome pipeline_run(struct job *job, const struct request *request, struct result *result)
{
    *result = (struct result){.output.arena = &job->arena, .printed.arena = &job->arena};
    struct pipeline pipeline = {.job = job, .request = request, .result = result};
    return run_guarded(job, run_stages, &pipeline);
}
