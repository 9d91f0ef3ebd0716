/* The calls of gfxas.h that prepare a job: making a handle, its settings and its inputs. */
#include "lib/api/handle.h"

#include <stdlib.h>

#include "config.h"

const char *gfxas_version(void)
{
    return PACKAGE_VERSION;
}

gfxas *gfxas_new(void)
{
    gfxas *handle = malloc(sizeof *handle);
    if (!handle)
        return NULL;
    *handle = (gfxas){
        .symbols.arena = &handle->settings,
        .launch = DEFAULT_LAUNCH,
        .error_limit = ERROR_LIMIT_DEFAULT,
        .plain_locale = newlocale(LC_ALL_MASK, "C", NULL),
    };
    if (handle->plain_locale)
        return handle;
    free(handle);
    return NULL;
}

void gfxas_free(gfxas *handle)
{
    if (!handle)
        return;
    arena_reset(&handle->settings);
    arena_reset(&handle->input_memory);
    arena_reset(&handle->job.arena);
    freelocale(handle->plain_locale);
    free(handle);
}

/* ---- Changes that can fail ---- */

gfxas_status handle_fail(gfxas *handle, gfxas_status status, const char *reason)
{
    if (!handle->failure.status)
        handle->failure = (struct failure){status, reason};
    return status;
}

/* The arguments of a call, on their way through `arena_try`. */
struct change {
    gfxas *handle;
    const char *name;
    int64_t value;
    const char **setting;
    const void *data;
    size_t size;
};

static gfxas_status apply(struct arena *arena, void (*make)(void *change), struct change change)
{
    return arena_try(arena, make, &change) ? GFXAS_OK : handle_fail(change.handle, GFXAS_OUT_OF_MEMORY, NULL);
}

/* ---- Settings ---- */

static const char *keep_string(gfxas *handle, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(arena_resize(&handle->settings, NULL, size), text, size);
}

static void release_string(gfxas *handle, const char *text)
{
    arena_release(&handle->settings, (void *)text);
}

static void replace_string(void *context)
{
    const struct change *change = context;
    const char *copy = change->name ? keep_string(change->handle, change->name) : NULL;
    release_string(change->handle, *change->setting);
    *change->setting = copy;
}

gfxas_status handle_set_string(gfxas *handle, const char **setting, const char *text)
{
    return apply(&handle->settings, replace_string, (struct change){handle, text, .setting = setting});
}

gfxas_status gfxas_set_processor(gfxas *handle, const char *processor)
{
    gfxas_status status = handle_readiness(handle);
    return status ? status : handle_set_string(handle, &handle->request.target.processor, processor);
}

gfxas_status gfxas_set_features(gfxas *handle, const char *features)
{
    gfxas_status status = handle_readiness(handle);
    return status ? status
                  : handle_set_string(handle, &handle->request.target.features,
                                      features && *features ? features : NULL);
}

gfxas_status gfxas_set_triple(gfxas *handle, const char *triple)
{
    gfxas_status status = handle_readiness(handle);
    return status ? status : handle_set_string(handle, &handle->request.target.triple, triple);
}

static void define(void *context)
{
    const struct change *change = context;
    gfxas *handle = change->handle;
    /* Room first, so that a failure cannot leave a name without its definition. */
    VEC_RESERVE(&handle->settings, &handle->request.definitions, handle->symbols.count + 1);
    const struct name *name = names_intern_string(&handle->symbols, change->name);
    handle->request.definitions.at[name->number] = (struct definition){name->text, change->value};
    handle->request.definitions.count = handle->symbols.count;
}

gfxas_status gfxas_set_symbol(gfxas *handle, const char *name, int64_t value)
{
    gfxas_status status = handle_readiness(handle);
    if (status)
        return status;
    if (!name || !*name)
        return handle_fail(handle, GFXAS_BAD_USAGE, "gfxas_set_symbol was given no name");
    return apply(&handle->settings, define, (struct change){handle, name, .value = value});
}

static void silence(void *context)
{
    const struct change *change = context;
    gfxas *handle = change->handle;
    VEC_RESERVE(&handle->settings, &handle->silenced_rules, handle->silenced_rules.count + 1);
    const char *rule = keep_string(handle, change->name);
    *VEC_PUSH(&handle->settings, &handle->silenced_rules) = rule;
}

gfxas_status gfxas_set_warning(gfxas *handle, const char *rule, int enabled)
{
    gfxas_status status = handle_readiness(handle);
    if (status)
        return status;
    if (!rule)
        return handle_fail(handle, GFXAS_BAD_USAGE, "gfxas_set_warning was given no rule");
    VEC_EACH (silenced, &handle->silenced_rules) {
        if (strcmp(*silenced, rule) != 0)
            continue;
        if (enabled) {
            release_string(handle, *silenced);
            *silenced = handle->silenced_rules.at[--handle->silenced_rules.count];
        }
        return GFXAS_OK;
    }
    return enabled ? GFXAS_OK : apply(&handle->settings, silence, (struct change){handle, .name = rule});
}

static gfxas_status set_switch(gfxas *handle, bool *setting, int64_t value)
{
    if (value != 0 && value != 1)
        return handle_fail(handle, GFXAS_BAD_USAGE, "gfxas_set_option takes 0 or 1 for a switch");
    *setting = value;
    return GFXAS_OK;
}

gfxas_status gfxas_set_option(gfxas *handle, gfxas_option option, int64_t value)
{
    gfxas_status status = handle_readiness(handle);
    if (status)
        return status;
    struct request *request = &handle->request;
    switch (option) {
    case GFXAS_OPTION_WARNINGS_ARE_ERRORS:
        return set_switch(handle, &handle->warnings_are_errors, value);
    case GFXAS_OPTION_PERMISSIVE:
        return set_switch(handle, &handle->permissive, value);
    case GFXAS_OPTION_EXTRA_WARNINGS:
        return set_switch(handle, &handle->shows_untidy, value);
    case GFXAS_OPTION_LINT:
        return set_switch(handle, &request->lints, value);
    case GFXAS_OPTION_INSERT_WAITS:
        return set_switch(handle, &request->inserts_waits, value);
    case GFXAS_OPTION_LINE_TABLE:
        return set_switch(handle, &request->line_table, value);
    case GFXAS_OPTION_COMPAT_LLVM14:
        return set_switch(handle, &request->llvm14_macros, value);
    case GFXAS_OPTION_TRACE:
        return set_switch(handle, &handle->launch.traces, value);
    case GFXAS_OPTION_NO_SANITIZE:
        return set_switch(handle, &handle->skips_sanitizer, value);
    case GFXAS_OPTION_LDS:
    case GFXAS_OPTION_STACK:
        if (value < 0 || value > UINT32_MAX)
            return handle_fail(handle, GFXAS_BAD_USAGE,
                               "GFXAS_OPTION_LDS and GFXAS_OPTION_STACK take a number of bytes");
        *(option == GFXAS_OPTION_LDS ? &handle->launch.lds_bytes : &handle->launch.stack_bytes) =
            (uint32_t)value;
        return GFXAS_OK;
    case GFXAS_OPTION_MAX_INSTRUCTIONS:
        if (value < 0)
            return handle_fail(handle, GFXAS_BAD_USAGE, "GFXAS_OPTION_MAX_INSTRUCTIONS takes a count");
        handle->launch.max_instructions = (uint64_t)value;
        return GFXAS_OK;
    case GFXAS_OPTION_CODE_OBJECT_VERSION:
        if (value && (value < CODE_OBJECT_OLDEST || value > CODE_OBJECT_NEWEST))
            return handle_fail(handle, GFXAS_BAD_USAGE,
                               "GFXAS_OPTION_CODE_OBJECT_VERSION takes 4, 5, 6 or 0");
        request->target.code_object_version = (uint8_t)value;
        return GFXAS_OK;
    case GFXAS_OPTION_ERROR_LIMIT:
        if (value < 0 || value > UINT32_MAX)
            return handle_fail(handle, GFXAS_BAD_USAGE,
                               "GFXAS_OPTION_ERROR_LIMIT takes a count, or 0 for no limit");
        handle->error_limit = (uint32_t)value;
        return GFXAS_OK;
    case GFXAS_OPTION_INDEX:
        if (value < -1 || value > UINT32_MAX)
            return handle_fail(handle, GFXAS_BAD_USAGE, "GFXAS_OPTION_INDEX takes a number from 0 up, or -1");
        request->has_index = value >= 0;
        request->index = (uint32_t)value;
        return GFXAS_OK;
    default:
        return handle_fail(handle, GFXAS_BAD_USAGE,
                           "gfxas_set_option was given an option that " PACKAGE_STRING " does not have");
    }
}

gfxas_status gfxas_set_include_callback(gfxas *handle, gfxas_include_callback *callback, void *context)
{
    gfxas_status status = handle_readiness(handle);
    if (status)
        return status;
    handle->include = callback;
    handle->include_context = context;
    return GFXAS_OK;
}

/* ---- Inputs ---- */

static gfxas_status check_file(gfxas *handle, const struct change *file)
{
    if (!file->name)
        return handle_fail(handle, GFXAS_BAD_USAGE, "an input's name is NULL");
    if (!file->data && file->size)
        return handle_fail(handle, GFXAS_BAD_USAGE, "an input's data is NULL, but its size is not 0");
    if (file->size > MAX_INPUT_SIZE)
        return handle_fail(handle, GFXAS_BAD_INPUT, "an input is larger than the limit of 1 GiB");
    return GFXAS_OK;
}

/* With room to spare, so that this is the only copy. */
static struct file_contents copy_file(struct arena *arena, const struct change *file)
{
    char *copy = arena_alloc(arena, file->size + USEFUL_SPARE);
    if (file->size)
        memcpy(copy, file->data, file->size);
    memset(copy + file->size, 0, USEFUL_SPARE);
    return (struct file_contents){arena_string(arena, file->name, strlen(file->name)), copy, file->size,
                                  USEFUL_SPARE, NULL};
}

static void add_input(void *context)
{
    const struct change *change = context;
    gfxas *handle = change->handle;
    struct file_contents file = copy_file(&handle->input_memory, change);
    *VEC_PUSH(&handle->input_memory, &handle->inputs) = file;
}

gfxas_status gfxas_add_input(gfxas *handle, const char *name, const void *data, size_t size)
{
    const struct change file = {handle, name, .data = data, .size = size};
    gfxas_status status = handle_readiness(handle);
    if (!status)
        status = check_file(handle, &file);
    return status ? status : apply(&handle->input_memory, add_input, file);
}

static void supply_include(void *context)
{
    const struct change *change = context;
    *change->handle->wanted_include = copy_file(&change->handle->input_memory, change);
}

gfxas_status gfxas_supply_include(gfxas *handle, const char *name, const void *data, size_t size)
{
    if (!handle)
        return GFXAS_OUT_OF_MEMORY;
    if (!handle->wanted_include)
        return handle_fail(handle, GFXAS_BAD_USAGE,
                           "gfxas_supply_include was called outside the include callback");
    const struct change file = {handle, name, .data = data, .size = size};
    gfxas_status status = check_file(handle, &file);
    return status ? status : apply(&handle->input_memory, supply_include, file);
}
