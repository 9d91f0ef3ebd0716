/* The calls of gfxas.h that prepare a launch, and hand out its buffers. */
#include "lib/api/handle.h"

gfxas_status gfxas_set_kernel(gfxas *handle, const char *name)
{
    const gfxas_status status = handle_readiness(handle);
    return status ? status : handle_set_string(handle, &handle->launch.kernel, name);
}

static gfxas_status set_shape(gfxas *handle, uint32_t *shape, uint32_t x, uint32_t y, uint32_t z)
{
    if ((x || y || z) && !(x && y && z))
        return handle_fail(handle, GFXAS_BAD_USAGE,
                           "a grid or a block takes three counts from 1 up, or three zeros");
    shape[0] = x;
    shape[1] = y;
    shape[2] = z;
    return GFXAS_OK;
}

gfxas_status gfxas_set_grid(gfxas *handle, uint32_t x, uint32_t y, uint32_t z)
{
    const gfxas_status status = handle_readiness(handle);
    return status ? status : set_shape(handle, handle->launch.grid, x, y, z);
}

gfxas_status gfxas_set_block(gfxas *handle, uint32_t x, uint32_t y, uint32_t z)
{
    const gfxas_status status = handle_readiness(handle);
    return status ? status : set_shape(handle, handle->launch.block, x, y, z);
}

struct addition {
    gfxas *handle;
    const void *data;
    size_t size;
    bool is_buffer;
};

static void add_argument(void *context)
{
    const struct addition *addition = context;
    struct arena *arena = &addition->handle->input_memory;
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, addition->size + 1);
    if (addition->data)
        memcpy(bytes, addition->data, addition->size);
    *VEC_PUSH(arena, &addition->handle->launch.arguments) =
        (struct launch_argument){bytes, addition->size, addition->is_buffer};
}

static void add_print(void *context)
{
    const struct addition *addition = context;
    struct arena *arena = &addition->handle->input_memory;
    const char *text = arena_string(arena, addition->data, strlen(addition->data));
    *VEC_PUSH(arena, &addition->handle->launch.prints) = text;
}

static gfxas_status add(void (*make)(void *addition), struct addition addition)
{
    gfxas *handle = addition.handle;
    const gfxas_status status = handle_readiness(handle);
    if (status)
        return status;
    if (!addition.data && !addition.is_buffer)
        return handle_fail(handle, GFXAS_BAD_USAGE, "a value or a print is NULL");
    if (addition.size > MAX_BUFFER_BYTES)
        return handle_fail(handle, GFXAS_BAD_INPUT, "an argument is larger than the limit of 1 GiB");
    return arena_try(&handle->input_memory, make, &addition) ? GFXAS_OK
                                                             : handle_fail(handle, GFXAS_OUT_OF_MEMORY, NULL);
}

gfxas_status gfxas_add_value(gfxas *handle, const void *data, size_t size)
{
    return add(add_argument, (struct addition){handle, data, size, false});
}

gfxas_status gfxas_add_buffer(gfxas *handle, const void *data, size_t size)
{
    return add(add_argument, (struct addition){handle, data, size, true});
}

gfxas_status gfxas_add_print(gfxas *handle, const char *print)
{
    return add(add_print, (struct addition){handle, print, 0, false});
}

static const struct launch_argument *final_buffer(const gfxas *handle, size_t index)
{
    return handle && index < handle->final_argument_count && handle->final_arguments[index].is_buffer
               ? &handle->final_arguments[index]
               : NULL;
}

const void *gfxas_buffer(const gfxas *handle, size_t index)
{
    const struct launch_argument *buffer = final_buffer(handle, index);
    return buffer ? buffer->bytes : NULL;
}

size_t gfxas_buffer_size(const gfxas *handle, size_t index)
{
    const struct launch_argument *buffer = final_buffer(handle, index);
    return buffer ? buffer->size : 0;
}
