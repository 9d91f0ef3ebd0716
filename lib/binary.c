#include "lib/binary.h"

#include "elf/bundle/container.h"
#include "elf/object.h"
#include "lift/lift.h"

/* "gfx90a:xnack-" takes every gfx90a code object but those that were built for "xnack+". */
static bool suits_processor(struct arena *arena, const struct code_object *object, const char *wanted)
{
    size_t length = strcspn(wanted, ":");
    if (strlen(object->processor) != length || strncmp(object->processor, wanted, length) != 0)
        return false;
    for (wanted += length; *wanted && object->id; wanted += length) {
        length = 1 + strcspn(wanted + 1, ":");
        char *opposite = arena_string(arena, wanted, length);
        opposite[length - 1] = wanted[length - 1] == '+' ? '-' : '+';
        if (strstr(object->id, opposite))
            return false;
    }
    return true;
}

static bool is_requested(struct job *job, const struct request *request, const code_object_list *objects,
                         uint32_t index)
{
    const char *processor = request->target.processor;
    return (!request->has_index || request->index == index) &&
           (!processor || suits_processor(&job->arena, &objects->at[index], processor));
}

void note_code_object(struct job *job, const code_object_list *objects, uint32_t index)
{
    const struct code_object *object = &objects->at[index];
    diag_note(&job->diags, NO_LOCATION, "--index=%u is %s, of %zu bytes", index,
              object->id ? object->id : object->processor, object->size);
}

static bool report_no_match(struct job *job, const struct request *request, const char *path,
                            const code_object_list *objects)
{
    const char *processor = request->target.processor;
    diag_error(&job->diags, NO_LOCATION, "%s has no code object%s%s%s", path, processor ? " for " : "",
               processor ? processor : "",
               request->has_index ? arena_format(&job->arena, " at index %u", request->index) : "");
    for (uint32_t index = 0; index < objects->count; index++)
        note_code_object(job, objects, index);
    return false;
}

static bool check_choice(struct job *job, const struct request *request, const char *path,
                         const code_object_list *objects, unsigned flags)
{
    uint32_t matches = 0;
    for (uint32_t index = 0; index < objects->count; index++)
        matches += is_requested(job, request, objects, index);
    if (!matches)
        return report_no_match(job, request, path, objects);
    if (matches == 1 || flags & LOAD_ALL)
        return true;
    if (request->target.processor)
        diag_error(&job->diags, NO_LOCATION, "%s holds %u code objects for %s; choose one with --index=N",
                   path, matches, request->target.processor);
    else
        diag_error(&job->diags, NO_LOCATION,
                   "%s holds %u code objects; choose one with -mcpu=NAME or --index=N", path, matches);
    for (uint32_t index = 0; index < objects->count; index++) {
        if (is_requested(job, request, objects, index))
            note_code_object(job, objects, index);
    }
    return false;
}

/* Features only say how to read the code. What the file records of its target stays. */
static bool lift(struct program *program, const char *features, unsigned flags)
{
    struct target modes = program->target;
    modes.wave_size = 0;
    if (features && !target_parse_features(&modes, features, &program->job->diags, NO_LOCATION))
        return false;
    program->target.real_true16 = modes.real_true16;
    return program_lift(program, &(struct lift_options){.file_name = program->path,
                                                        .wave_size = modes.wave_size,
                                                        .is_for_editing = flags & LOAD_EDITABLE});
}

/* Libraries are built for many processors, and one that gfxas lacks should not hide the others. */
static bool pass_over(struct job *job, const char *name, const struct code_object *object)
{
    if (!*object->processor || processor_named(object->processor, strlen(object->processor)))
        return false;
    diag_warning(&job->diags, WARNING_UNKNOWN_PROCESSOR, NO_LOCATION,
                 "%s is left out, because gfxas does not know %s", name, object->processor);
    return true;
}

bool read_members(struct job *job, const struct request *request, const struct file_contents *input,
                  member_list *members)
{
    if (!archive_list(job, input->path, input->data, input->size, members))
        return false;
    VEC_EACH (member, members) {
        if (member->data)
            continue;
        struct file_contents file = {0};
        const char *problem = request->find_file
                                  ? request->find_file(request->context, member->path, input->path, &file)
                                  : "this job has no access to files";
        if (problem)
            return diag_error(&job->diags, NO_LOCATION, "cannot read %s, which the thin archive %s lists: %s",
                              member->path, input->path, problem);
        if (is_archive(file.data, file.size))
            return diag_error(&job->diags, NO_LOCATION,
                              "the thin archive %s lists the archive %s; give that one itself", input->path,
                              member->path);
        member->data = file.data;
        member->size = file.size;
    }
    return true;
}

static bool list_in(struct job *job, const struct request *request, const struct file_contents *input,
                    struct expansion *expansion, code_object_list *objects)
{
    member_list members = {0};
    return (!is_archive(input->data, input->size) || read_members(job, request, input, &members)) &&
           find_code_objects(job, input->path, input->data, input->size, &members, expansion, objects);
}

bool list_code_objects(struct job *job, const struct request *request, const struct file_contents *input,
                       code_object_list *objects)
{
    return list_in(job, request, input, NULL, objects);
}

/* A code object that the request asks for. */
struct choice {
    const struct code_object *object;
    const char *name;
    uint32_t index;
};

typedef VEC(struct choice) choices;

static bool choose(struct job *job, const struct request *request, const struct file_contents *input,
                   unsigned flags, struct expansion *expansion, choices *chosen)
{
    code_object_list objects = {0};
    if (!list_in(job, request, input, expansion, &objects) ||
        !check_choice(job, request, input->path, &objects, flags))
        return false;
    const bool several = objects.count > 1;
    for (uint32_t index = 0; index < objects.count; index++) {
        const struct code_object *object = &objects.at[index];
        if (!is_requested(job, request, &objects, index))
            continue;
        const char *name = several ? arena_format(&job->arena, "%s[%u]", input->path, index) : input->path;
        if (several && !request->has_index && pass_over(job, name, object))
            continue;
        *VEC_PUSH(&job->arena, chosen) = (struct choice){object, name, index};
    }
    return chosen->count || diag_error(&job->diags, NO_LOCATION,
                                       "%s has no code object for a processor that gfxas knows", input->path);
}

/* NULL after an error. */
static struct program *read_choice(struct job *job, const struct request *request,
                                   const struct choice *choice, unsigned flags)
{
    struct program *program = elf_read(job, choice->name, choice->object->data, choice->object->size);
    return program && (!(flags & LOAD_LIFTED) || lift(program, request->target.features, flags)) ? program
                                                                                                 : NULL;
}

bool load_binary(struct job *job, const struct request *request, const struct file_contents *input,
                 unsigned flags, loaded_objects *loaded)
{
    choices chosen = {0};
    if (!choose(job, request, input, flags, NULL, &chosen))
        return false;
    VEC_EACH (choice, &chosen) {
        struct program *program = read_choice(job, request, choice, flags);
        if (!program)
            return false;
        *VEC_PUSH(&job->arena, loaded) = (struct loaded_object){program, choice->index};
    }
    return true;
}

/* A job with the outer one's diagnostics, and memory of its own. */
struct inner_job {
    struct job job, *outer;
    const struct request *request;
    const struct choice *choice;
    bool (*visit)(struct program *program, void *context);
    void *context;
    bool is_sound;
};

static void visit_choice(void *context)
{
    struct inner_job *inner = context;
    inner->job.arena.on_exhaustion = inner->outer->arena.on_exhaustion;
    struct program *program = read_choice(&inner->job, inner->request, inner->choice, LOAD_LIFTED);
    inner->is_sound = program && inner->visit(program, inner->context);
    /* Diagnostics may point into the code object's functions; without any, these need no locations. */
    struct sources *sources = &inner->job.sources;
    if (inner->job.diags.all.count == inner->outer->diags.all.count)
        sources->all.count = inner->outer->sources.all.count;
    for (uint32_t i = inner->outer->sources.all.count; i < sources->all.count; i++)
        sources->all.at[i].name = arena_format(sources->arena, "%s", sources->all.at[i].name);
}

static bool visit_apart(struct job *outer, struct inner_job *inner)
{
    inner->outer = outer;
    inner->job = *outer;
    inner->job.arena = (struct arena){0};
    inner->job.diags.sources = &inner->job.sources;
    /* The outer arena takes the diagnostics, and may run out too. */
    const bool had_room = arena_try(&outer->arena, visit_choice, inner);
    outer->sources = inner->job.sources;
    outer->diags = inner->job.diags;
    outer->diags.sources = &outer->sources;
    arena_reset(&inner->job.arena);
    if (!had_room)
        arena_exhausted(&outer->arena);
    return inner->is_sound;
}

bool visit_binary(struct job *job, const struct request *request, const struct file_contents *input,
                  bool (*visit)(struct program *program, void *context), void *context)
{
    choices chosen = {0};
    struct expansion expansion = {.arena = arena_child(&job->arena)};
    bool is_sound = choose(job, request, input, LOAD_ALL, &expansion, &chosen);
    job->diags.binary = input->path;
    for (uint32_t i = 0; i < chosen.count && !diags_full(&job->diags); i++) {
        struct code_object object = *chosen.at[i].object;
        const struct choice choice = {&object, chosen.at[i].name, chosen.at[i].index};
        object.data = code_object_data(job, input->path, &object, &expansion);
        struct inner_job inner = {.request = request, .choice = &choice, .visit = visit, .context = context};
        is_sound &= object.data && visit_apart(job, &inner);
    }
    job->diags.binary = NULL;
    arena_reset(expansion.arena);
    return is_sound;
}
