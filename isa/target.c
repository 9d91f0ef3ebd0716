#include "isa/target.h"
#include "isa/form.h"

#include <strings.h>

static const char *const os_names[] = {
    [OS_NONE] = "", [OS_AMDHSA] = "amdhsa", [OS_AMDPAL] = "amdpal", [OS_MESA3D] = "mesa3d"};

static bool spells(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

const struct processor *processor_named(const char *name, size_t length)
{
    for (unsigned i = 0; i < PROCESSOR_COUNT; i++) {
        if (spells(name, length, processors[i].name))
            return &processors[i];
    }
    int32_t elf_machine;
    return names_value(NAMES_PROCESSOR, NULL, isa_find_word(name, length), &elf_machine)
               ? processor_for_elf((unsigned)elf_machine)
               : NULL;
}

const struct processor *processor_for_elf(unsigned elf_machine)
{
    for (unsigned i = 0; i < PROCESSOR_COUNT; i++) {
        if (processors[i].elf_machine == elf_machine)
            return &processors[i];
    }
    return NULL;
}

void target_select(struct target *target, const struct processor *processor)
{
    *target = (struct target){.processor = processor, .os = target->os};
    target->xnack = target_has(target, FEATURE_XNACK) ? SETTING_ANY : SETTING_UNSUPPORTED;
    target->sramecc = target_has(target, FEATURE_SRAMECC) ? SETTING_ANY : SETTING_UNSUPPORTED;
    target->wave_size = target_has(target, FEATURE_WAVE32) ? 32 : 64;
    target->code_object_version = processor->generic_version ? 6 : 5;
    target->real_true16 = target_has(target, FEATURE_HALVES_BY_DEFAULT);
}

/* The start of the dash-separated part with that index, or the end of the text. */
static const char *triple_part(const char *text, unsigned index)
{
    for (; index && *text; text++)
        index -= *text == '-';
    return text;
}

/* As in LLVM, the system may be any part, so that the vendor can be left out. */
static bool parse_system(struct target *target, const char *triple, struct diags *diags, location where)
{
    for (const char *part = triple; *part; part = triple_part(part, 1)) {
        for (target->os = OS_AMDHSA; target->os < COUNT_OF(os_names); target->os++) {
            if (spells(part, strcspn(part, "-"), os_names[target->os]))
                return true;
        }
    }
    target->os = OS_NONE;
    const char *os = triple_part(triple, 2);
    size_t length = strcspn(os, "-");
    if (!length || spells(os, length, "unknown") || spells(os, length, "none") || spells(os, length, "linux"))
        return true;
    return diag_error(diags, where, "unknown system in the triple '%s'; expected amdhsa, amdpal or mesa3d",
                      triple);
}

static bool names_setting(const char *name, size_t length)
{
    return spells(name, length, "xnack") || spells(name, length, "sramecc");
}

static enum setting *setting_named(struct target *target, const char *name)
{
    return *name == 'x' ? &target->xnack : &target->sramecc;
}

/* A near name is another chip, so only the same name in other letters, or with old settings, is suggested. */
static bool report_unknown_processor(const char *text, size_t length, struct diags *diags, location where)
{
    const size_t stem = strcspn(text, ":+");
    for (unsigned i = 0; i < PROCESSOR_COUNT; i++) {
        const char *name = processors[i].name;
        if (strlen(name) == stem && strncasecmp(text, name, stem) == 0)
            return diag_error(diags, where, "unknown processor '%.*s'; write %s%s", (int)length, text, name,
                              stem < length ? ", and then settings such as :xnack+" : "");
    }
    struct buffer known = {.arena = diags->arena};
    for (unsigned i = 0; i < PROCESSOR_COUNT; i++)
        buffer_printf(&known, "%s%s", i ? ", " : "", processors[i].name);
    return diag_error(diags, where, "unknown processor '%.*s'; gfxas knows %s", (int)length, text,
                      buffer_string(&known));
}

bool target_parse_processor(struct target *target, const char *text, struct diags *diags, location where)
{
    size_t length = strcspn(text, ":");
    const struct processor *processor = processor_named(text, length);
    if (!processor)
        return report_unknown_processor(text, length, diags, where);
    target_select(target, processor);
    for (text += length; *text; text += length) {
        length = strcspn(++text, ":");
        enum setting *setting = setting_named(target, text);
        if (!length || !names_setting(text, length - 1) || !strchr("+-", text[length - 1]))
            return diag_error(diags, where, "expected xnack or sramecc, then + or -, not '%.*s'", (int)length,
                              text);
        if (*setting == SETTING_UNSUPPORTED)
            return diag_error(diags, where, "%s has no %.*s setting", processor->name, (int)length - 1, text);
        *setting = text[length - 1] == '+' ? SETTING_ON : SETTING_OFF;
    }
    return true;
}

static bool set_feature(struct target *target, const char *name, size_t length, bool on)
{
    if (names_setting(name, length)) {
        enum setting *setting = setting_named(target, name);
        if (*setting != SETTING_UNSUPPORTED)
            *setting = on ? SETTING_ON : SETTING_OFF;
    } else if (spells(name, length, "wavefrontsize32") || spells(name, length, "wavefrontsize64")) {
        /* Switching either size off leaves the default, which is 32. */
        const bool is_64 = name[length - 1] == '4';
        if ((on || is_64) && target_has(target, FEATURE_WAVE32))
            target->wave_size = on && is_64 ? 64 : 32;
    } else if (spells(name, length, "cumode")) {
        target->cumode = on;
    } else if (spells(name, length, "tgsplit")) {
        target->tgsplit = on;
    } else if (spells(name, length, "real-true16")) {
        target->real_true16 = on && target_has(target, FEATURE_HALF_REGISTERS);
    } else {
        return false;
    }
    return true;
}

bool target_parse_features(struct target *target, const char *text, struct diags *diags, location where)
{
    while (*(text += strspn(text, ","))) {
        bool on = *text != '-';
        text += *text == '+' || *text == '-';
        size_t length = strcspn(text, ",");
        const char *name = arena_lower_case(diags->arena, text, length);
        if (!set_feature(target, name, length, on))
            diag_warning(diags, WARNING_UNKNOWN_FEATURE, where, "the feature '%.*s' has no effect in gfxas",
                         (int)length, text);
        text += length;
    }
    return true;
}

/* In LLVM after 22, a triple may name the processor: amdgpu9.0a is gfx90a, and amdgpu10.3 is gfx10-3-generic.
 */
static const struct processor *processor_of_subarch(struct arena *arena, const char *text, size_t length)
{
    const int major = (int)strcspn(text, ".-"), rest = (int)length - major - 1;
    const char *name = rest < 0    ? arena_format(arena, "gfx%.*s-generic", major, text)
                       : rest == 1 ? arena_format(arena, "gfx%.*s-%c-generic", major, text, text[major + 1])
                       : rest == 2 ? arena_format(arena, "gfx%.*s%.2s", major, text, text + major + 1)
                                   : "";
    return processor_named(name, strlen(name));
}

/* Sets `*named` to the processor that the architecture names, or to NULL. */
static bool parse_architecture(const char *triple, const struct processor **named, struct diags *diags,
                               location where)
{
    static const char stem[] = "amdgpu";
    const size_t length = strcspn(triple, "-");
    *named = NULL;
    /* Real build scripts have the misspelling. */
    if (spells(triple, length, "amdgcn") || spells(triple, length, "amdcgn") || spells(triple, length, stem))
        return true;
    if (strncmp(triple, stem, strlen(stem)) != 0)
        return diag_error(diags, where, "'%s' is not an AMD GPU triple; write amdgcn-amd-amdhsa", triple);
    *named = processor_of_subarch(diags->arena, triple + strlen(stem), length - strlen(stem));
    return *named ||
           diag_error(diags, where, "unknown processor in the triple '%s'; gfx90a is amdgpu9.0a", triple);
}

/* Whether code for the first runs on the second. */
static bool covers(const struct processor *generic, const struct processor *member)
{
    return generic == member || (generic->generic_version && generic->family == member->family);
}

bool target_parse_triple(struct target *target, const char *triple, const char *processor,
                         struct diags *diags, location where)
{
    const struct processor *named;
    if (!parse_architecture(triple, &named, diags, where) || !parse_system(target, triple, diags, where))
        return false;
    if (!processor) {
        if (named)
            target_select(target, named);
        return true;
    }
    return target_parse_processor(target, processor, diags, where) &&
           (!named || covers(named, target->processor) ||
            diag_error(diags, where, "the triple '%s' is for %s, not %s", triple, named->name,
                       target->processor->name));
}

bool target_parse_id(struct target *target, const char *text, struct diags *diags, location where)
{
    const char *processor = triple_part(text, 4);
    if (!*processor)
        return diag_error(diags, where, "expected a target such as amdgcn-amd-amdhsa--gfx1100, not '%s'",
                          text);
    return target_parse_triple(target, text, processor, diags, where);
}

static void print_setting(const char *name, enum setting setting, struct buffer *out)
{
    if (setting == SETTING_ON || setting == SETTING_OFF)
        buffer_printf(out, ":%s%c", name, setting == SETTING_ON ? '+' : '-');
}

void target_print_id(const struct target *target, struct buffer *out)
{
    buffer_printf(out, "amdgcn-amd-%s--%s", os_names[target->os], target->processor->name);
    print_setting("sramecc", target->sramecc, out);
    print_setting("xnack", target->xnack, out);
}
