#include "lib/target.h"

/* Choosing a processor resets these, so they come after it. */
static bool apply_modes(struct target *target, const char *features, uint8_t code_object_version,
                        struct diags *diags, location where)
{
    if (code_object_version)
        target->code_object_version = code_object_version;
    return !features || target_parse_features(target, features, diags, where);
}

bool target_from_request(struct target *target, const struct target_request *request, struct diags *diags)
{
    *target = (struct target){.code_object_version = request->code_object_version};
    const char *triple = request->triple ? request->triple : "amdgcn-amd-amdhsa";
    if (!target_parse_triple(target, triple, request->processor, diags, NO_LOCATION))
        return false;
    return !target->processor ||
           apply_modes(target, request->features, request->code_object_version, diags, NO_LOCATION);
}

bool target_from_source(struct target *target, const struct target_request *request, const char *id,
                        struct diags *diags, location where)
{
    const struct target before = *target;
    if (!target_parse_id(target, id, diags, where))
        return false;
    if (request->triple && target->os != before.os)
        return diag_error(diags, where, "this target disagrees with the triple in the options, '%s'",
                          request->triple);
    return apply_modes(target, request->features, before.code_object_version, diags, where);
}
