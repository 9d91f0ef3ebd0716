#include "lib/inspect.h"

#include "base/suggestion.h"
#include "lib/allowances.h"
#include "lib/binary.h"
#include "listing/info.h"
#include "listing/source.h"

static bool is_code_label(const struct symbol *symbol)
{
    return symbol->name && symbol->kind == SYMBOL_LABEL && symbol->section->flags & SHF_EXECINSTR;
}

static const struct symbol *find_function(struct program *program, const char *name)
{
    struct suggestion suggestion = suggestion_start(name, strlen(name));
    const char *nearest = NULL;
    VEC_EACH (symbol, &program->symbols) {
        if (!is_code_label(*symbol))
            continue;
        const struct name *candidate = (*symbol)->name;
        if (strcmp(candidate->text, name) == 0)
            return *symbol;
        if (suggestion_consider(&suggestion, candidate->text, candidate->length))
            nearest = candidate->text;
    }
    struct diags *diags = &program->job->diags;
    if (nearest)
        diag_error(diags, NO_LOCATION, "%s has no function '%s'; did you mean '%s'?", program->path, name,
                   nearest);
    else
        diag_error(diags, NO_LOCATION, "%s has no function '%s'; 'gfxas info' lists the kernels",
                   program->path, name);
    return NULL;
}

void disassemble(struct job *job, const struct request *request, struct buffer *out)
{
    loaded_objects loaded = {0};
    if (!load_binary(job, request, &request->inputs.at[0],
                     LOAD_LIFTED | (request->function ? 0 : LOAD_EDITABLE), &loaded))
        return;
    struct program *program = loaded.at[0].program;
    if (!request->function) {
        list_with_allowances(program, request->addresses, out);
        return;
    }
    const struct symbol *function = find_function(program, request->function);
    if (function)
        listing_source(program,
                       &(struct listing_options){.addresses = request->addresses, .function = function}, out);
}

static void describe_as_json(const char *path, const loaded_objects *loaded, struct buffer *out)
{
    json_t *objects = json_array();
    VEC_EACH (object, loaded)
        json_put(&objects, NULL, listing_info_json(object->program, object->index));
    json_write(json_pack("{s:o, s:o}", "file", json_from_string(path), "code_objects", objects),
               JSON_INDENT(2), out);
    buffer_add_char(out, '\n');
}

static void describe_as_tables(const loaded_objects *loaded, struct buffer *out)
{
    VEC_EACH (object, loaded) {
        if (object > loaded->at)
            buffer_add_char(out, '\n');
        if (loaded->count > 1)
            buffer_printf(out, "index: %u\n", object->index);
        listing_info(object->program, out);
    }
}

void describe_objects(struct job *job, const struct request *request, const loaded_objects *loaded,
                      struct buffer *out)
{
    (void)job;
    const struct file_contents *input = &request->inputs.at[0];
    if (request->format == FORMAT_JSON)
        describe_as_json(input->path, loaded, out);
    else
        describe_as_tables(loaded, out);
}
