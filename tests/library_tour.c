#include "tests/library_tour.h"

#include <stdlib.h>

#include "cli/input.h"
#include "tests/samples.h"
#include "tests/suite.h"

static struct buffer text(struct job *job, const char *contents)
{
    struct buffer buffer = {.arena = &job->arena};
    buffer_add_string(&buffer, contents);
    return buffer;
}

static struct buffer example(struct job *job, const char *name)
{
    struct file_contents file;
    const char *path = arena_format(&job->arena, "%s/examples/%s", getenv("SRCDIR"), name);
    ck_assert_msg(read_file(&job->arena, path, &file) == 0, "cannot read %s", path);
    return text(job, file.data);
}

static const char *find_include(void *context, gfxas *handle, const char *name, const char *includer)
{
    static const char macros[] = ".macro put value\n v_mov_b32 v0, \\value\n.endm\n";
    (void)context;
    (void)includer;
    if (strcmp(name, "put.inc") != 0)
        return "there is no such file";
    gfxas_supply_include(handle, name, macros, strlen(macros));
    return NULL;
}

gfxas_status tour_visit(gfxas *handle, const struct tour_stop *stop)
{
    gfxas_set_processor(handle, "gfx1100");
    gfxas_set_symbol(handle, "COUNT", 10);
    gfxas_set_warning(handle, "user-warning", 0);
    gfxas_set_option(handle, GFXAS_OPTION_LINE_TABLE, 1);
    gfxas_set_include_callback(handle, find_include, NULL);
    gfxas_add_input(handle, "first", stop->inputs[0].data, stop->inputs[0].size);
    if (stop->inputs[1].size)
        gfxas_add_input(handle, "second", stop->inputs[1].data, stop->inputs[1].size);
    return stop->job(handle);
}

uint32_t tour_digest(const gfxas *handle)
{
    uint32_t digest = gfxas_output(handle) ? hash_text(gfxas_output(handle), gfxas_output_size(handle)) : 0;
    for (size_t index = 0; index < gfxas_diagnostic_count(handle); index++) {
        const char *lines = gfxas_diagnostic_at(handle, index)->text;
        digest = 31 * digest + hash_text(lines, strlen(lines));
    }
    return digest;
}

void tour_plan(struct job *job, struct tour_stop *stops)
{
    const struct buffer kernel = example(job, "vector_add_gfx1100.s");
    const struct buffer linked = sample_kernel(job, "gfx1100", OUTPUT_CODE_OBJECT);
    const struct buffer bundle = sample_bundle(linked, "gfx1100");
    const struct buffer packed = sample_compressed(bundle, 2, COMPRESSION_ZSTD);
    struct buffer truncated = linked;
    truncated.size /= 2;

    const struct tour_stop plan[] = {
        {gfxas_assemble, GFXAS_OK, .inputs = {example(job, "wave_max_gfx1100.s")}},
        {gfxas_assemble, GFXAS_OK,
         .inputs = {text(job, ".include \"put.inc\"\n.warning\n.rept COUNT\nput 1.5\n.endr\n")}},
        {gfxas_assemble, GFXAS_BAD_INPUT,
         .inputs = {text(job, ".include \"put.inc\"\nput v[0:1]\n.include \"other.inc\"\n")}},
        {gfxas_assemble, GFXAS_BAD_INPUT,
         .inputs = {text(job, ".amdgpu_metadata\na: [1, {b: 2\n.end_amdgpu_metadata\n")}},
        {gfxas_link, GFXAS_OK, .inputs = {kernel, sample_kernel(job, "gfx1100", OUTPUT_RELOCATABLE)}},
        {gfxas_link, GFXAS_BAD_INPUT, .inputs = {kernel, kernel}},
        {gfxas_lint, GFXAS_OK, .inputs = {kernel}},
        {gfxas_lint, GFXAS_FINDINGS,
         .inputs = {text(job, "f: s_cmp_eq_u32 s2, 0\ns_or_b32 exec_lo, exec_lo, s4\n"
                              "s_cselect_b32 s3, 1, 2\ns_endpgm\n"),
                    linked}},
        {gfxas_disassemble, GFXAS_OK, .inputs = {linked}},
        {gfxas_disassemble, GFXAS_OK, .inputs = {sample_compressed(bundle, 2, COMPRESSION_ZLIB)}},
        {gfxas_disassemble, GFXAS_OK, .inputs = {sample_archive(sample_host(job, packed))}},
        {gfxas_disassemble, GFXAS_BAD_INPUT, .inputs = {truncated}},
    };
    _Static_assert(COUNT_OF(plan) == TOUR_STOPS, "the header counts the stops");

    for (int index = 0; index < TOUR_STOPS; index++) {
        stops[index] = plan[index];
        gfxas *handle = gfxas_new();
        gfxas_status status = tour_visit(handle, &stops[index]);
        const gfxas_diagnostic *first = gfxas_diagnostic_at(handle, 0);
        ck_assert_msg(status == plan[index].status, "stop %d ends with %d: %s", index, status,
                      first ? first->text : "");
        stops[index].digest = tour_digest(handle);
        gfxas_free(handle);
    }
}
