/* The options that say what the code is for, and which of a binary's code objects to take. */
#include "cli/options/tables.h"

OPTION_HANDLER(set_processor)
{
    settings->request.target.processor = value;
    settings->offload_processors.count = 0;
    return true;
}

OPTION_HANDLER(add_processors)
{
    struct arena *arena = &settings->job->arena;
    char *rest, *name = strtok_r(arena_string(arena, value, strlen(value)), ",", &rest);
    if (!name)
        return bad_value(settings, option, value, "a processor");
    for (; name; name = strtok_r(NULL, ",", &rest)) {
        bool is_new = true;
        for (uint32_t i = 0; i < settings->offload_processors.count; i++)
            is_new &= strcmp(settings->offload_processors.at[i], name) != 0;
        if (!is_new)
            continue;
        *VEC_PUSH(arena, &settings->offload_processors) = name;
        settings->request.target.processor = name;
    }
    return settings->offload_processors.count == 1 || settings->command->bit == FOR_ASSEMBLE ||
           diag_error(&settings->job->diags, NO_LOCATION, "'gfxas %s' takes one processor at a time",
                      settings->command->name);
}

OPTION_HANDLER(ask_for_bundle)
{
    settings->bundles = option->variant;
    return true;
}

OPTION_HANDLER(compress_bundle)
{
    settings->compresses_bundle = option->variant;
    return true;
}

OPTION_HANDLER(set_triple)
{
    settings->request.target.triple = value;
    return true;
}

OPTION_HANDLER(check_architecture)
{
    return strcmp(value, "amdgcn") == 0 || bad_value(settings, option, value, "only amdgcn");
}

void append_features(struct settings *settings, const char *more)
{
    const char **features = &settings->request.target.features;
    if (*more)
        *features = *features ? arena_format(&settings->job->arena, "%s,%s", *features, more) : more;
}

OPTION_HANDLER(add_features)
{
    append_features(settings, value);
    return true;
}

/* -mNAME is +NAME, and -mno-NAME is -NAME. */
OPTION_HANDLER(switch_feature)
{
    const char *name = option->usage + strlen(option->variant ? "-m" : "-mno-");
    append_features(settings, arena_format(&settings->job->arena, "%c%s", option->variant ? '+' : '-', name));
    return true;
}

OPTION_HANDLER(set_sramecc)
{
    append_features(settings, option->variant ? "+sramecc" : "-sramecc");
    return true;
}

OPTION_HANDLER(set_wave64)
{
    settings->wave64 = option->variant;
    return true;
}

OPTION_HANDLER(set_code_object_version)
{
    int64_t version;
    if (!parse_integer(value, &version) || version < CODE_OBJECT_OLDEST || version > CODE_OBJECT_NEWEST)
        return bad_value(settings, option, value, "4, 5 or 6");
    settings->request.target.code_object_version = (uint8_t)version;
    return true;
}

OPTION_HANDLER(set_index)
{
    int64_t index;
    if (!parse_integer(value, &index) || index < 0 || index > UINT32_MAX)
        return bad_value(settings, option, value, "a number from 0 up");
    settings->request.has_index = true;
    settings->request.index = (uint32_t)index;
    return true;
}

const struct option target_options[] = {
    GROUP("Input", FOR_DIS),
    {"-mcpu=NAME", set_processor, .help = "take only code objects for this processor"},
    {"--offload-arch=NAME", add_processors, .help = NULL},
    {"--index=N", set_index, .help = "take only the file's Nth code object, from 0"},
    {"-mattr=FEATURES", add_features, .help = "+wavefrontsize32 or 64, where no descriptor tells"},

    GROUP("Target", FOR_ASSEMBLE | FOR_LINT | FOR_RUN | FOR_INFO),
    {"-mcpu=NAME", set_processor, .help = "the processor, such as gfx1100 or gfx90a:xnack-"},
    {"--offload-arch=NAME", add_processors, .help = NULL},
    {"-triple=TRIPLE", set_triple, .help = "amdgcn-amd-amdhsa (default), -amdpal or -mesa3d"},
    {"-target TRIPLE", set_triple, .help = NULL},
    {"-arch=ARCH", check_architecture, .help = "must be amdgcn"},
    {"-mattr=FEATURES", add_features, .help = "features, such as +wavefrontsize64,-xnack"},
    {"-target-feature FEATURE", add_features, .unlisted = true},
    {"-mwavefrontsize64", set_wave64, true, .help = "waves of 64 lanes on gfx10 and gfx11"},
    {"-mno-wavefrontsize64", set_wave64, false, .help = NULL},
    {"-mcumode", switch_feature, true, .help = "keep a work-group on one compute unit"},
    {"-mno-cumode", switch_feature, false, .help = NULL},
    {"-mtgsplit", switch_feature, true, .help = "let a work-group span compute units"},
    {"-mno-tgsplit", switch_feature, false, .help = NULL},
    {"-mxnack", switch_feature, true, .unlisted = true},
    {"-mno-xnack", switch_feature, false, .unlisted = true},
    {"-msram-ecc", set_sramecc, true, .unlisted = true},
    {"-mno-sram-ecc", set_sramecc, false, .unlisted = true},
    {"-mcode-object-version=N", set_code_object_version, .help = "4, 5 or 6; default 5, or 6 for -generic"},
    {"--amdhsa-code-object-version=N", set_code_object_version, .help = NULL},
    GROUP("Offload bundles, which a second --offload-arch also asks for", FOR_ASSEMBLE),
    {"--gpu-bundle-output", ask_for_bundle, true, .help = "write a bundle, even for one processor"},
    {"--offload-compress", compress_bundle, true, .help = "write a compressed bundle"},
    {"--no-offload-compress", compress_bundle, false, .unlisted = true},
    GROUP("Input", FOR_REPLACE),
    {"--index=N", set_index, .help = "replace the file's Nth code object, from 0"},
    GROUP(NULL, FOR_INFO | FOR_LINT | FOR_RUN),
    {"--index=N", set_index, .help = "take only a binary's Nth code object, from 0"},
    {0},
};
