/* The options that shape a launch, and what is checked and shown while it runs. */
#include "cli/options/tables.h"

static bool parse_count(const char *text, uint64_t most, uint64_t *count)
{
    const char *end = number_read(number_type_of('u', sizeof *count), text, count);
    return end && !*end && *count <= most;
}

OPTION_HANDLER(set_kernel)
{
    settings->launch.kernel = value;
    return true;
}

OPTION_HANDLER(set_shape)
{
    uint32_t *shape = option->variant ? settings->launch.block : settings->launch.grid;
    const char *at = value;
    for (unsigned axis = 0; axis < AXES; axis++) {
        uint64_t size = 1;
        if (!axis || *at == ',')
            at = number_read(number_type_of('u', sizeof *shape), at + (axis > 0), &size);
        if (!at || !size)
            break;
        shape[axis] = (uint32_t)size;
        if (axis == AXES - 1 && !*at)
            return true;
    }
    return bad_value(settings, option, value, "one to three counts, each from 1 up");
}

OPTION_HANDLER(set_bytes)
{
    uint64_t bytes;
    if (!parse_count(value, UINT32_MAX, &bytes))
        return bad_value(settings, option, value, "a number of bytes");
    *(option->variant ? &settings->launch.stack_bytes : &settings->launch.lds_bytes) = (uint32_t)bytes;
    return true;
}

OPTION_HANDLER(set_instruction_limit)
{
    return parse_count(value, INT64_MAX, &settings->launch.max_instructions) ||
           bad_value(settings, option, value, "a count");
}

OPTION_HANDLER(stop_sanitizing)
{
    settings->launch.rules_off = *value ? 0 : ~0U;
    for (const char *name = value; *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        enum run_rule rule = 0;
        while (rule < RUN_RULE_COUNT &&
               (strncmp(name, run_rule_names[rule], length) != 0 || run_rule_names[rule][length]))
            rule++;
        if (rule == RUN_HANG)
            return diag_error(&settings->job->diags, NO_LOCATION,
                              "run-hang cannot be turned off; raise --max-instructions");
        if (rule == RUN_RULE_COUNT)
            return bad_value(settings, option, value,
                             "run-bounds, run-unwritten, run-in-flight, run-race or run-barrier");
        settings->launch.rules_off |= 1U << rule;
        name += length;
    }
    return true;
}

OPTION_HANDLER(add_print)
{
    *VEC_PUSH(&settings->job->arena, &settings->launch.prints) = value;
    return true;
}

OPTION_HANDLER(trace)
{
    settings->launch.traces = true;
    return true;
}

const struct option run_options[] = {
    GROUP("Launch", FOR_RUN),
    {"--kernel NAME", set_kernel, .help = "the kernel to run, if there are several"},
    {"--grid X,Y,Z", set_shape, false, .help = "the number of work-groups; what is left out is 1"},
    {"--block X,Y,Z", set_shape, true,
     .help = "the work-items in each; default the required size, or one wave"},
    {"--lds BYTES", set_bytes, false, .help = "dynamic LDS, after the descriptor's fixed size"},
    {"--stack BYTES", set_bytes, true, .help = "for each lane of a dynamic stack; default 16384"},
    {"--max-instructions N", set_instruction_limit, .help = "for each wave; default 100000000"},
    GROUP("Watching", FOR_RUN),
    {"--no-sanitize[=RULE,...]", stop_sanitizing, .help = "turn off these run-* rules, or all"},
    {"--print LABEL:REG/TYPE,...", add_print, .help = "show registers at a label; /TYPE may be left out"},
    {"--trace", trace, .help = "show each instruction that runs, and what it wrote"},
    {0},
};
