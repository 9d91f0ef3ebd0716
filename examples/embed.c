/* Generates a kernel for each of several factors, and assembles them in process with libgfxas.
 *
 *     cc embed.c $(pkg-config --cflags --libs gfxas) -o embed && ./embed
 *
 * launch.c shows how to run a code object; hipModuleLoadData takes these bytes as they are. */
#include <gfxas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each work-item of one work-group stores its own number times FACTOR. */
static const char kernel[] = ".include \"kernel.inc\"\n"
                             "begin_kernel multiples\n"
                             "    s_load_b64 s[0:1], s[0:1], 0\n"
                             "    v_mul_u32_u24 v1, FACTOR, v0\n"
                             "    v_lshlrev_b32 v0, 2, v0\n"
                             "    s_waitcnt lgkmcnt(0)\n"
                             "    global_store_b32 v0, v1, s[0:1]\n"
                             "    s_endpgm\n"
                             "end_kernel multiples\n";

/* What kernels of one pointer argument share. */
static const char macros[] =
    ".macro begin_kernel name\n"
    "    .globl \\name\n"
    "    .protected \\name\n"
    "    .type \\name, @function\n"
    "    .p2align 8\n"
    "\\name:\n"
    ".endm\n"
    ".macro end_kernel name\n"
    "    .size \\name, . - \\name\n"
    "    .p2alignl 7, 0xbf9f0000\n"
    "    .fill 96, 4, 0xbf9f0000 // s_code_end, for the prefetcher\n"
    "    .rodata\n"
    "    .p2align 6\n"
    "    .amdhsa_kernel \\name\n"
    "        .amdhsa_kernarg_size 8\n"
    "        .amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
    "        .amdhsa_user_sgpr_count 15\n"
    "        .amdhsa_next_free_sgpr 16\n"
    "        .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr\n"
    "        .amdhsa_wavefront_size32 1\n"
    "    .end_amdhsa_kernel\n"
    "    .amdgpu_metadata\n"
    "amdhsa.version: [1, 2]\n"
    "amdhsa.kernels:\n"
    "  - .name: \\name\n"
    "    .symbol: \\name\\().kd\n"
    "    .kernarg_segment_size: 8\n"
    "    .kernarg_segment_align: 8\n"
    "    .group_segment_fixed_size: 0\n"
    "    .private_segment_fixed_size: 0\n"
    "    .wavefront_size: 32\n"
    "    .sgpr_count: 18\n"
    "    .vgpr_count: 2\n"
    "    .max_flat_workgroup_size: 256\n"
    "    .args:\n"
    "      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}\n"
    "    .end_amdgpu_metadata\n"
    ".endm\n";

static const char *find_include(void *context, gfxas *handle, const char *name, const char *includer)
{
    (void)context;
    (void)includer;
    if (strcmp(name, "kernel.inc") != 0)
        return "this program has only kernel.inc";
    gfxas_supply_include(handle, name, macros, strlen(macros));
    return NULL;
}

/* A call that fails makes the job fail, so the job's status is the only one to check. */
static void finish(gfxas *handle, gfxas_status status)
{
    for (size_t index = 0; index < gfxas_diagnostic_count(handle); index++)
        fputs(gfxas_diagnostic_at(handle, index)->text, stderr);
    if (status == GFXAS_OK)
        return;
    if (status == GFXAS_OUT_OF_MEMORY)
        fputs("out of memory\n", stderr);
    gfxas_free(handle);
    exit(EXIT_FAILURE);
}

int main(void)
{
    printf("libgfxas %s\n", gfxas_version());
    gfxas *handle = gfxas_new();
    gfxas_set_processor(handle, "gfx1100");
    gfxas_set_include_callback(handle, find_include, NULL);
    gfxas_set_option(handle, GFXAS_OPTION_LINT, 1);
    gfxas_set_option(handle, GFXAS_OPTION_WARNINGS_ARE_ERRORS, 1);

    for (int factor = 10; factor <= 1000; factor *= 10) {
        gfxas_set_symbol(handle, "FACTOR", factor);
        gfxas_add_input(handle, "multiples.s", kernel, strlen(kernel));
        finish(handle, gfxas_link(handle));
        printf("factor %d: a code object of %zu bytes\n", factor, gfxas_output_size(handle));
    }

    /* One job's output can be the next one's input. */
    gfxas_add_input(handle, "multiples.hsaco", gfxas_output(handle), gfxas_output_size(handle));
    finish(handle, gfxas_disassemble(handle));
    printf("\nThe last one, disassembled:\n%s", (const char *)gfxas_output(handle));

    gfxas_free(handle);
    return EXIT_SUCCESS;
}
