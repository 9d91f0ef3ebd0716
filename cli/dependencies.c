#include "cli/dependencies.h"

#include <ctype.h>

enum role { AS_TARGET, AS_FIRST_PREREQUISITE, AS_PREREQUISITE };

void add_dependency(struct dependencies *dependencies, struct arena *arena, const char *path)
{
    dependencies->known.arena = arena;
    const struct name *name = names_intern_string(&dependencies->known, path);
    if (name->number == dependencies->files.count)
        *VEC_PUSH(arena, &dependencies->files) = name->text;
}

/* These would start a recipe, end the rule, or make an archive member or a grouped target. */
static bool has_no_escape(const char *character)
{
    return iscntrl((unsigned char)*character) || strchr(";|", *character) ||
           (!character[1] && strchr("\\)&", *character));
}

/* Make reads an assignment where the `=` is in a target or the first prerequisite, or starts the second. */
static bool would_assign(const char *path, const char *equals, enum role role)
{
    return role != AS_PREREQUISITE || equals == path + strspn(path, "+?!");
}

static bool add_path(struct buffer *out, const char *path, enum role role, struct diags *diags)
{
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        if (has_no_escape(at))
            return diag_error(diags, NO_LOCATION,
                              "a rule for Make cannot hold the character %#04x in the path '%s'; rename it",
                              *at, path);
        if (strchr(role == AS_TARGET ? " #:%" : " #:", *at)) {
            /* Backslashes before an escape are doubled; elsewhere they stand for themselves. */
            memset(buffer_extend(out, backslashes + 1), '\\', backslashes + 1);
            buffer_add_char(out, *at);
        } else if (*at == '$') {
            buffer_add_string(out, "$$");
        } else if (*at == '=' && would_assign(path, at, role)) {
            /* Make has no escape for it, and Ninja does not read this way round. */
            buffer_add_string(out, "$(firstword =)");
        } else {
            buffer_add_char(out, *at);
        }
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return true;
}

/* The first without an `=`, so that no prerequisite needs the escape. */
static const char *const *choose_first(const path_list *files)
{
    VEC_EACH (file, files) {
        if (!strchr(*file, '='))
            return file;
    }
    return files->at;
}

static bool add_prerequisites(struct buffer *out, const path_list *files, struct diags *diags)
{
    if (!files->count)
        return true;
    const char *const *first = choose_first(files);
    buffer_add_char(out, ' ');
    if (!add_path(out, *first, AS_FIRST_PREREQUISITE, diags))
        return false;
    VEC_EACH (file, files) {
        if (file == first)
            continue;
        buffer_add_string(out, " \\\n  ");
        if (!add_path(out, *file, AS_PREREQUISITE, diags))
            return false;
    }
    return true;
}

bool format_dependencies(const struct dependencies *dependencies, struct diags *diags, struct buffer *out)
{
    VEC_EACH (target, &dependencies->targets) {
        if (target != dependencies->targets.at)
            buffer_add_char(out, ' ');
        if (!target->needs_escapes)
            buffer_add_string(out, target->name);
        else if (!add_path(out, target->name, AS_TARGET, diags))
            return false;
    }
    buffer_add_char(out, ':');
    if (!add_prerequisites(out, &dependencies->files, diags))
        return false;
    buffer_add_char(out, '\n');
    if (!dependencies->empty_rules)
        return true;
    for (uint32_t index = dependencies->input_count; index < dependencies->files.count; index++) {
        add_path(out, dependencies->files.at[index], AS_TARGET, diags);
        buffer_add_string(out, ":\n");
    }
    return true;
}
