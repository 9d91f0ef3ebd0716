/* The one target that all inputs of a link can run on. */
#include "elf/link/link.h"

static const char *target_id(struct link *link, const struct program *program)
{
    struct buffer id = {.arena = link->arena};
    target_print_id(&program->target, &id);
    return buffer_string(&id);
}

static bool report_mixed_targets(struct link *link, const struct program *first, const struct program *second)
{
    return diag_error(&link->job->diags, NO_LOCATION,
                      "cannot link '%s', which is for %s, with '%s', which is for %s", first->path,
                      target_id(link, first), second->path, target_id(link, second));
}

static bool check_same_system(struct link *link, const struct program *first, const struct program *second)
{
    const struct target *one = &first->target, *other = &second->target;
    if (one->processor != other->processor || one->os != other->os)
        return report_mixed_targets(link, first, second);
    if (one->os != OS_AMDHSA || one->code_object_version == other->code_object_version)
        return true;
    return diag_error(&link->job->diags, NO_LOCATION,
                      "cannot link '%s', which is code object v%u, with '%s', which is v%u; "
                      "build both with -mcode-object-version=%u, or both with -mcode-object-version=%u",
                      first->path, one->code_object_version, second->path, other->code_object_version,
                      one->code_object_version, other->code_object_version);
}

/* Code for "any" runs with either setting, so the first input that needs one decides. */
struct choice {
    enum setting *setting;
    const struct program *made_by;
};

static bool choose(struct link *link, struct choice *choice, enum setting wanted,
                   const struct program *program)
{
    if (wanted == SETTING_ANY || wanted == *choice->setting)
        return true;
    if (*choice->setting != SETTING_ANY)
        return report_mixed_targets(link, choice->made_by, program);
    *choice->setting = wanted;
    choice->made_by = program;
    return true;
}

bool link_choose_target(struct link *link)
{
    const struct program *first = link->inputs.at[0].program;
    struct choice xnack = {&link->file.target.xnack, first}, sramecc = {&link->file.target.sramecc, first};
    VEC_EACH (input, &link->inputs) {
        const struct program *program = input->program;
        if (!check_same_system(link, first, program) ||
            !choose(link, &xnack, program->target.xnack, program) ||
            !choose(link, &sramecc, program->target.sramecc, program))
            return false;
    }
    return true;
}
