/* The fuzz target for `gfxas run`: a NumPy file, a source or a binary, or else bytes that are taken for code.
 */
#include "elf/object.h"
#include "lib/npy.h"
#include "tests/fuzz/targets.h"

enum { BUFFER_BYTES = 512, MOST_INSTRUCTIONS = 1000 };

bool npy_survives(struct job *job, const struct file_contents *input)
{
    struct array array, again;
    struct buffer written = {.arena = &job->arena};
    if (!npy_read(job, input->path, input->data, input->size, &array))
        return job->diags.errors;
    npy_write(&array, &written);
    return npy_read(job, input->path, written.data, written.size, &again) && again.size == array.size &&
           (!array.size || memcmp(again.bytes, array.bytes, array.size) == 0);
}

static bool is_text(const struct file_contents *input)
{
    return input->size && !memchr(input->data, 0, input->size) &&
           (*input->data == '/' || *input->data == '.');
}

/* The first byte chooses the processor and the wave's size. The code finds a pointer in s[0:1]. */
static void wrap_code(struct arena *arena, struct file_contents *input, struct target_request *target)
{
    const uint8_t *bytes = (const uint8_t *)input->data;
    const struct processor *processor = &processors[bytes[0] / 2 % PROCESSOR_COUNT];
    struct buffer source = {.arena = arena};
    *target = (struct target_request){.processor = processor->name,
                                      .features = bytes[0] % 2 ? "+wavefrontsize64" : NULL};
    buffer_add_string(&source, ".globl k\n.p2align 8\nk:\n");
    for (size_t i = 1; i < input->size; i++)
        buffer_printf(&source, ".byte %u\n", bytes[i]);
    buffer_printf(&source,
                  ".p2align 2\ns_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                  ".amdhsa_kernarg_size 256\n.amdhsa_group_segment_fixed_size "
                  "300\n.amdhsa_private_segment_fixed_size 30\n"
                  ".amdhsa_next_free_vgpr 256\n.amdhsa_next_free_sgpr 80\n%s.end_amdhsa_kernel\n",
                  processor->has[FEATURE_UNIFIED_VGPRS] ? ".amdhsa_accum_offset 128\n" : "");
    *input = (struct file_contents){.path = input->path, .data = source.data, .size = source.size};
}

void prepare_launch(struct job *job, struct request *request, struct file_contents *input)
{
    struct launch *launch = arena_copy(&job->arena, request->launch, sizeof *launch);
    launch->max_instructions = MOST_INSTRUCTIONS;
    *VEC_PUSH(&job->arena, &launch->arguments) =
        (struct launch_argument){ARENA_ARRAY(&job->arena, uint8_t, BUFFER_BYTES), BUFFER_BYTES, true};
    request->launch = launch;
    job->diags.permissive = true;
    if (input->size && !is_text(input) && !elf_is_object(input->data, input->size))
        wrap_code(&job->arena, input, &request->target);
}
