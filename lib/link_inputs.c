#include "lib/link_inputs.h"

#include "elf/bundle/bundle.h"
#include "lib/binary.h"

static void add(struct arena *arena, struct link_inputs *inputs, struct program *program,
                struct file_contents file, bool needed)
{
    *VEC_PUSH(arena, &inputs->programs) = program;
    *VEC_PUSH(arena, &inputs->files) = file;
    *VEC_PUSH(arena, &inputs->needed) = needed;
}

static bool is_linked_whole(const struct request *request, uint32_t index)
{
    bool whole = false;
    VEC_EACH (mode, &request->archive_modes) {
        if (mode->first_input <= index)
            whole = mode->whole;
    }
    return whole;
}

static bool add_members(struct job *job, const struct request *request, uint32_t index,
                        struct link_inputs *inputs)
{
    const bool whole = is_linked_whole(request, index);
    member_list members = {0};
    if (!read_members(job, request, &request->inputs.at[index], &members))
        return false;
    VEC_EACH (member, &members) {
        /* Code for the host, or for an unknown processor, can supply nothing. */
        if (!whole && !code_object_processor((struct span){member->data, member->size}))
            continue;
        struct program *program = elf_read(job, member->path, member->data, member->size);
        if (!program)
            return false;
        add(&job->arena, inputs, program,
            (struct file_contents){member->path, member->data, .size = member->size}, whole);
    }
    return true;
}

bool gather_link_inputs(struct job *job, const struct request *request, struct program *const *programs,
                        struct link_inputs *inputs)
{
    struct link_inputs all = {0};
    for (uint32_t index = 0; index < request->inputs.count; index++) {
        if (programs[index])
            add(&job->arena, &all, programs[index], request->inputs.at[index], true);
        else if (!add_members(job, request, index, &all))
            return false;
    }
    elf_mark_needed(&job->arena, all.programs.at, all.programs.count, all.needed.at);
    for (uint32_t index = 0; index < all.programs.count; index++) {
        if (all.needed.at[index])
            add(&job->arena, inputs, all.programs.at[index], all.files.at[index], true);
    }
    return inputs->programs.count ||
           diag_error(&job->diags, NO_LOCATION,
                      "nothing needs a member of %s; to link them all, give --whole-archive before it",
                      request->inputs.at[0].path);
}
