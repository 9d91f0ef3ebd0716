#include "lib/bundling.h"

#include "lib/binary.h"

static const char *id_of(struct arena *arena, const struct target *target)
{
    struct buffer id = {.arena = arena};
    target_print_id(target, &id);
    return strstr(buffer_string(&id), target->processor->name);
}

static bool exclude_each_other(enum setting one, enum setting other)
{
    return one != other && one != SETTING_ANY && other != SETTING_ANY;
}

bool bundling_add(struct job *job, struct bundling *bundling, const struct request *request,
                  const struct result *result)
{
    const struct target *target = NULL;
    for (uint32_t i = 0; i < request->inputs.count && !target; i++)
        target = result->programs[i] ? &result->programs[i]->target : NULL;
    if (!target)
        return diag_error(&job->diags, NO_LOCATION,
                          "a bundle needs a source or an object, not only archives");
    for (uint32_t i = 0; i < bundling->targets.count; i++) {
        const struct target *earlier = bundling->targets.at[i];
        if (earlier->processor == target->processor && !exclude_each_other(earlier->xnack, target->xnack) &&
            !exclude_each_other(earlier->sramecc, target->sramecc))
            return diag_error(&job->diags, NO_LOCATION,
                              "the code for %s and for %s would suit the same device; keep one, or give them "
                              "opposite settings",
                              id_of(&job->arena, earlier), id_of(&job->arena, target));
    }
    *VEC_PUSH(&job->arena, &bundling->targets) = target;
    bundle_add(&job->arena, &bundling->bundle, target,
               (struct span){(const uint8_t *)result->output.data, result->output.size});
    return true;
}

/* Code that leaves a setting open runs wherever the old code did. */
enum fit { FIT_NONE, FIT_OPEN, FIT_SAME };

static enum fit setting_fit(enum setting fresh, enum setting old)
{
    return fresh == old ? FIT_SAME : fresh == SETTING_ANY ? FIT_OPEN : FIT_NONE;
}

/* A runtime goes by the entry's ID. */
static enum fit fit_of(struct arena *arena, const struct target *fresh, const struct code_object *old)
{
    struct diags unheard = {.arena = arena};
    struct target target = {0};
    const char *id = old->id ? strstr(old->id, "-gfx") : NULL;
    if (!target_parse_processor(&target, id ? id + 1 : old->processor, &unheard, NO_LOCATION) ||
        target.processor != fresh->processor)
        return FIT_NONE;
    const enum fit xnack = setting_fit(fresh->xnack, target.xnack),
                   sramecc = setting_fit(fresh->sramecc, target.sramecc);
    return xnack < sramecc ? xnack : sramecc;
}

static const struct code_object *choose(struct job *job, const struct request *request,
                                        const struct target *fresh, const code_object_list *objects)
{
    enum fit *fits = ARENA_ARRAY(&job->arena, enum fit, objects->count), best = FIT_OPEN;
    uint32_t matches = 0, chosen = 0;
    for (uint32_t i = 0; i < objects->count; i++) {
        fits[i] = !request->has_index || request->index == i ? fit_of(&job->arena, fresh, &objects->at[i])
                                                             : FIT_NONE;
        if (fits[i] < best)
            continue;
        matches = fits[i] > best ? 1 : matches + 1;
        best = fits[i];
        chosen = i;
    }
    if (matches == 1)
        return &objects->at[chosen];
    const char *path = request->inputs.at[0].path, *id = id_of(&job->arena, fresh);
    if (matches)
        diag_error(&job->diags, NO_LOCATION, "%s holds %u code objects for %s; choose one with --index=N",
                   path, matches, id);
    else
        diag_error(&job->diags, NO_LOCATION, "%s is for %s, and %s has no such code object%s",
                   request->inputs.at[1].path, id, path,
                   request->has_index ? arena_format(&job->arena, " at index %u", request->index) : "");
    for (uint32_t i = 0; i < objects->count; i++) {
        if (!matches || fits[i] == best)
            note_code_object(job, objects, i);
    }
    return NULL;
}

static bool check_same_kind(struct job *job, const struct file_contents *file, const struct code_object *old,
                            const struct program *fresh)
{
    const struct program *program = elf_read(job, file->path, old->data, old->size);
    if (!program)
        return false;
    if (program->target.os != fresh->target.os)
        return diag_error(
            &job->diags, NO_LOCATION,
            "%s is for another system than the code object in %s; assemble it with that one's -triple",
            fresh->path, file->path);
    return program->linked == fresh->linked ||
           diag_error(&job->diags, NO_LOCATION,
                      "the code object in %s is %s, but %s is not; assemble it %s -c", file->path,
                      program->linked ? "linked" : "relocatable", fresh->path,
                      program->linked ? "without" : "with");
}

void replace_code_object(struct job *job, const struct request *request, struct buffer *out)
{
    const struct file_contents *file = &request->inputs.at[0], *fresh = &request->inputs.at[1];
    code_object_list objects = {0};
    if (!list_code_objects(job, request, file, &objects))
        return;
    if (!elf_is_object(fresh->data, fresh->size)) {
        diag_error(&job->diags, NO_LOCATION, "%s is not a code object; make one with 'gfxas SOURCE -o FILE'",
                   fresh->path);
        return;
    }
    const struct program *program = elf_read(job, fresh->path, fresh->data, fresh->size);
    const struct code_object *old = program ? choose(job, request, &program->target, &objects) : NULL;
    if (old && check_same_kind(job, file, old, program))
        bundle_replace(job, &(struct member){file->path, file->data, file->size}, old,
                       &(struct member){fresh->path, fresh->data, fresh->size}, out);
}
