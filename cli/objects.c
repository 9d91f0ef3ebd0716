/* One source may include the file that another's object would replace, and only reading them all can tell.
 * So the workers write nothing: their objects wait in a file without a name. */
#include "cli/objects.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/convert.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "cli/workers.h"

struct object {
    const struct input_path *source;
    path_list files; /* that were read for it */
    size_t size;
};

struct batch {
    struct settings *settings;
    FILE *spool;
    VEC(struct object) objects; /* in the spool's order */
    struct names files_read;    /* by identity */
    path_list readers;          /* for each of those, the first source to read it */
};

/* Hands over the paths that it read, an empty one, and the object. */
static enum outcome assemble_one(struct settings *settings, struct buffer *handover)
{
    struct buffer object = {0};
    settings->held_output = &object;
    const enum outcome outcome = convert_files(settings);
    VEC_EACH (file, &settings->dependencies.files)
        buffer_add(handover, *file, strlen(*file) + 1);
    buffer_add_char(handover, '\0');
    buffer_add(handover, object.data, object.size);
    return outcome;
}

/* The same for every path to one regular file, and else empty. */
static const char *identity_of(struct arena *arena, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode)
               ? arena_format(arena, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
               : "";
}

static void receive(void *context, const struct input_path *source, enum outcome outcome,
                    const struct buffer *handover)
{
    struct batch *batch = context;
    struct arena *arena = &batch->settings->job->arena;
    struct object object = {.source = source};
    const char *at = handover->data;
    for (; *at; at += strlen(at) + 1) {
        const char *identity = identity_of(arena, at);
        if (*identity && names_intern_string(&batch->files_read, identity)->number == batch->readers.count)
            *VEC_PUSH(arena, &batch->readers) = source->path;
        *VEC_PUSH(arena, &object.files) = arena_string(arena, at, strlen(at));
    }
    if (outcome != OUTCOME_SUCCESS)
        return;
    object.size = handover->size - (size_t)(++at - handover->data);
    fwrite(at, 1, object.size, batch->spool);
    *VEC_PUSH(arena, &batch->objects) = object;
}

static bool replaces_no_input(const struct batch *batch, const struct object *object, const char *output)
{
    struct job *job = batch->settings->job;
    const struct name *file = names_find(&batch->files_read, identity_of(&job->arena, output));
    return !file || diag_error(&job->diags, NO_LOCATION,
                               "%s would replace a file that is read for %s; assemble %s apart, with -o",
                               output, batch->readers.at[file->number], object->source->path);
}

static enum outcome write_object(const struct batch *batch, const struct object *object,
                                 const struct buffer *contents)
{
    struct settings settings = *batch->settings;
    narrow_to_input(&settings, object->source);
    settings.dependencies.files = object->files;
    settings.dependencies.input_count = 1;
    if (!choose_paths(&settings) ||
        (!settings.discard_output && !replaces_no_input(batch, object, settings.output_path)) ||
        (settings.dependencies.wanted && !replaces_no_input(batch, object, settings.dependencies.path)))
        return OUTCOME_BAD_REQUEST;
    return write_products(&settings, contents) ? OUTCOME_SUCCESS : OUTCOME_BAD_INPUT;
}

static enum outcome report_spool(const struct batch *batch)
{
    diag_error(&batch->settings->job->diags, NO_LOCATION, "cannot keep the objects in a temporary file: %s",
               strerror(errno));
    return OUTCOME_BAD_INPUT;
}

static enum outcome assemble_batch(struct batch *batch)
{
    enum outcome worst = run_for_each_input(batch->settings, assemble_one, receive, batch);
    if (ferror(batch->spool) || fseek(batch->spool, 0, SEEK_SET) != 0)
        return report_spool(batch);
    struct buffer contents = {.arena = &batch->settings->job->arena};
    VEC_EACH (object, &batch->objects) {
        contents.size = 0;
        if (fread(buffer_extend(&contents, object->size), 1, object->size, batch->spool) != object->size)
            return report_spool(batch);
        const enum outcome outcome = write_object(batch, object, &contents);
        worst = outcome > worst ? outcome : worst;
    }
    return worst;
}

enum outcome assemble_files(struct settings *settings)
{
    if (settings->request.output != OUTPUT_RELOCATABLE || settings->inputs.count < 2)
        return convert_files(settings);
    if (!check_target(settings) || !check_separate_paths(settings))
        return OUTCOME_BAD_REQUEST;
    struct batch batch = {settings, tmpfile(), .files_read.arena = &settings->job->arena};
    if (!batch.spool)
        return report_spool(&batch);
    const enum outcome outcome = assemble_batch(&batch);
    fclose(batch.spool);
    return outcome;
}
