/* The linker: finished programs to a code object, by the rules of `ld.lld -shared --no-undefined`. */
#include "elf/link/link.h"

#include "elf/compression.h"

static void add_input(struct link *link, const struct program *program)
{
    struct input *input = VEC_PUSH(link->arena, &link->inputs);
    *input = (struct input){
        .program = program,
        .pieces = ARENA_ARRAY(link->arena, struct piece, program->sections.count),
        .symbols = ARENA_ARRAY(link->arena, struct link_symbol *, program->symbols.count),
    };
    VEC_EACH (section, &program->sections)
        input->pieces[(*section)->index] = (struct piece){.section = *section, .input = input};
}

static void list_placements(const struct link *link, placement_list *placements)
{
    VEC_EACH (input, &link->inputs) {
        VEC_EACH (section, &input->program->sections) {
            const struct piece *piece = &input->pieces[(*section)->index];
            if (piece_is_loaded(piece) && (*section)->flags & SHF_EXECINSTR)
                *VEC_PUSH(link->arena, placements) =
                    (struct placement){input->program, *section, piece_address(piece, 0)};
        }
    }
}

bool elf_link(struct job *job, struct program *const *programs, size_t count,
              const struct elf_options *options, struct buffer *out)
{
    if (!count)
        return diag_error(&job->diags, NO_LOCATION, "there is nothing to link");
    struct arena *arena = &job->arena;
    struct link link = {
        .job = job,
        .arena = arena,
        .file = elf_file_new(job, programs[0]->path, ET_DYN, &programs[0]->target),
        .global_names.arena = arena,
        .output_names.arena = arena,
        .own_names.arena = arena,
    };
    VEC_RESERVE(arena, &link.inputs, count); /* pieces point at their input, so it must not move */
    for (size_t i = 0; i < count; i++) {
        if (programs[i]->linked)
            return diag_error(&job->diags, NO_LOCATION,
                              "'%s' is already linked; expected a relocatable object, as -c writes",
                              programs[i]->path);
        add_input(&link, programs[i]);
    }
    if (!link_choose_target(&link))
        return false;

    uint32_t earlier_errors = job->diags.errors;
    link_resolve_symbols(&link);
    link_join_notes(&link);
    link_add_build_id(&link, &options->build_id);
    link_align_kernels(&link);
    link_gather_sections(&link);
    link_check_loadable(&link);
    link_define_boundaries(&link);
    link_scan_relocations(&link);
    if (job->diags.errors > earlier_errors || diags_full(&job->diags))
        return false;

    link_size_dynamic_tables(&link);
    if (!link_gather_addresses(&link) || !link_lay_out(&link))
        return false;
    if (options->placements)
        list_placements(&link, options->placements);
    link_copy_sections(&link);
    link_apply_relocations(&link);
    link_fill_dynamic_tables(&link);
    link_add_symbol_table(&link);
    image_compress_debug_sections(&link.file, options->compression);
    const size_t start = out->size;
    return job->diags.errors == earlier_errors && elf_file_write(&link.file, out) &&
           link_fill_build_id(&link, &options->build_id, out->data + start, out->size - start);
}
