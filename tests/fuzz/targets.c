#include "tests/fuzz/targets.h"

#include "lib/npy.h"

static const struct request assembling[] = {
    {.output = OUTPUT_CODE_OBJECT},
    {.output = OUTPUT_CODE_OBJECT, .line_table = true},
    {.output = OUTPUT_RELOCATABLE, .llvm14_macros = true},
    {.output = OUTPUT_SOURCE},
    {.output = OUTPUT_ENCODINGS},
    {.output = OUTPUT_RELOCATABLE, .long_branches = true},
    {.output = OUTPUT_INFO},
    {.output = OUTPUT_DISASSEMBLY, .bare = BARE_WORDS},
    {.output = OUTPUT_DISASSEMBLY, .bare = BARE_TEXT_WITH_ENCODINGS},
};

static const struct request reading[] = {
    {.output = OUTPUT_DISASSEMBLY},
    {.output = OUTPUT_DISASSEMBLY, .addresses = true},
    {.output = OUTPUT_INFO, .format = FORMAT_JSON},
    {.output = OUTPUT_FINDINGS},
    {.output = OUTPUT_CODE_OBJECT},
};

static const struct request analysing[] = {
    {.output = OUTPUT_CODE_OBJECT, .lints = true},
    {.output = OUTPUT_SOURCE, .lints = true, .dump_after = "registers"},
    {.output = OUTPUT_FINDINGS, .format = FORMAT_SARIF, .lint.stage = STAGE_PS},
    {.output = OUTPUT_FINDINGS, .format = FORMAT_ANNOTATED},
    {.output = OUTPUT_FINDINGS, .format = FORMAT_GRAPH, .lint.stage = STAGE_FUNC},
};

static const struct launch launches[] = {
    {.block = {70, 1, 1}, .grid = {2, 1, 1}},
    {.block = {5, 7, 2}, .rules_off = ~0U},
    {.block = {64, 1, 1}, .rules_off = 1 << RUN_BOUNDS | 1 << RUN_UNWRITTEN, .traces = true},
};

static const struct request running[] = {
    {.output = OUTPUT_RUN, .launch = &launches[0]},
    {.output = OUTPUT_RUN, .launch = &launches[1]},
    {.output = OUTPUT_RUN, .launch = &launches[2]},
};

static const struct fuzz_target targets[] = {
    {"assembler", true, assembling, COUNT_OF(assembling)},
    {"reader", false, reading, COUNT_OF(reading)},
    {"passes", true, analysing, COUNT_OF(analysing)},
    {"simulator", true, running, COUNT_OF(running)},
};

const struct fuzz_target *fuzz_target_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    }
    return NULL;
}

/* The command line's own reader would open whatever files a mutant names. */
static const char *flag_value(struct arena *arena, const char *line, const char *flag)
{
    const char *value = strstr(line, flag);
    if (!value)
        return NULL;
    value += strlen(flag);
    return arena_string(arena, value, strcspn(value, " "));
}

static struct target_request stated_target(struct arena *arena, const char *text, size_t size)
{
    const char *end = memchr(text, '\n', size);
    const char *line = arena_string(arena, text, end ? (size_t)(end - text) : size);
    return (struct target_request){.triple = flag_value(arena, line, "-triple="),
                                   .processor = flag_value(arena, line, "-mcpu="),
                                   .features = flag_value(arena, line, "-mattr=")};
}

bool fuzz_one(const struct request *request, const uint8_t *data, size_t size)
{
    struct job job;
    job_init(&job);
    struct file_contents input = {.path = "input", .data = (const char *)data, .size = size};
    struct request whole = *request;
    whole.target = stated_target(&job.arena, input.data, size);
    if (request->launch && is_npy(data, size)) {
        const bool survives = npy_survives(&job, &input);
        arena_reset(&job.arena);
        return survives;
    }
    if (request->launch)
        prepare_launch(&job, &whole, &input);
    *VEC_PUSH(&job.arena, &whole.inputs) = input;

    struct result result;
    enum outcome outcome = pipeline_run(&job, &whole, &result);
    bool failed = outcome == OUTCOME_BAD_INPUT || outcome == OUTCOME_BAD_REQUEST;
    bool agrees = outcome == OUTCOME_FINDINGS || failed == (job.diags.errors > 0);
    /* Every diagnostic must have a place that can be shown. */
    VEC_EACH (diagnostic, &job.diags.all)
        sources_place(&job.sources, diagnostic->where);
    arena_reset(&job.arena);
    return agrees;
}
