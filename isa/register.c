#include "isa/register.h"

#include <strings.h>

#include "base/suggestion.h"
#include "isa/form.h"

enum { NAMED_DWORD = 0x1000 }; /* see `names register` in table/common.isa */

static const struct {
    char prefix[5];
    uint16_t first, count;
    char beyond[48];
} files[] = {
    [FILE_SGPR] = {"s", REG_S0, REG_VCC_LO - REG_S0, "scalar registers run from s0 to s105"},
    [FILE_TTMP] = {"ttmp", REG_TTMP0, REG_M0 - REG_TTMP0, "trap registers run from ttmp0 to ttmp15"},
    [FILE_VGPR] = {"v", REG_V0, REG_A0 - REG_V0, "vector registers run from v0 to v255"},
    [FILE_AGPR] = {"a", REG_A0, REG_COUNT - REG_A0, "accumulation registers run from a0 to a255"},
};

const char *register_range(enum register_file file, int64_t first, int64_t last, struct reg *out)
{
    if (first > last)
        return "a register range names its lower end first";
    if (first < 0 || last >= files[file].count)
        return files[file].beyond;
    if (last - first >= 32)
        return "a register range holds at most 32 registers";
    *out = (struct reg){(uint16_t)(files[file].first + first), (uint8_t)(last - first + 1), HALF_NONE};
    return NULL;
}

bool register_append(struct reg *list, struct reg next)
{
    enum register_file file = register_file(list->first);
    if (next.count != 1 || next.half || list->half || next.first != list->first + list->count ||
        register_file(next.first) != file)
        return false;
    if (file == FILE_SPECIAL && !names_word(NAMES_REGISTER, NULL, 2 * NAMED_DWORD + list->first))
        return false;
    list->count++;
    return true;
}

bool register_named(unsigned word, struct reg *out)
{
    int32_t value;
    if (word <= WORD_UNKNOWN || !names_value(NAMES_REGISTER, NULL, word, &value))
        return false;
    *out = (struct reg){(uint16_t)(value % NAMED_DWORD), (uint8_t)(value / NAMED_DWORD), HALF_NONE};
    return true;
}

const char *register_special_name(struct reg reg)
{
    enum word word = names_word(NAMES_REGISTER, NULL, reg.count * NAMED_DWORD + reg.first);
    return word ? word_text(word) : NULL;
}

static bool is_numbered(const char *text, const char *prefix)
{
    if (strncasecmp(text, prefix, strlen(prefix)) != 0)
        return false;
    text += strlen(prefix);
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= 3 &&
           (!text[digits] || strcasecmp(text + digits, ".l") == 0 || strcasecmp(text + digits, ".h") == 0);
}

const char *register_resembled(struct arena *arena, const struct name *name)
{
    enum { SHORTEST_MISSPELT = 5 }; /* a shorter name is one edit from too many things */
    for (unsigned file = 0; file < COUNT_OF(files); file++) {
        if (is_numbered(name->text, files[file].prefix))
            return arena_lower_case(arena, name->text, name->length);
    }
    struct suggestion suggestion = suggestion_start(name->text, name->length);
    suggestion.edits_to_beat = name->length < SHORTEST_MISSPELT ? 1 : 2;
    const char *meant = NULL;
    for (unsigned i = isa_first_named_value[NAMES_REGISTER]; i < isa_first_named_value[NAMES_REGISTER + 1];
         i++) {
        const char *text = word_text(isa_named_values[i].word);
        if (suggestion_consider(&suggestion, text, strlen(text)))
            meant = text;
    }
    return meant;
}

void register_print(struct reg reg, struct buffer *out)
{
    enum register_file file = register_file(reg.first);
    if (file == FILE_SPECIAL) {
        const char *name = register_special_name(reg);
        buffer_add_string(out, name ? name : register_special_name((struct reg){reg.first, 1, HALF_NONE}));
        return;
    }
    int index = reg.first - files[file].first;
    for (const char *letter = files[file].prefix; *letter; letter++)
        buffer_add_char(out, *letter);
    if (reg.count > 1) {
        buffer_add_char(out, '[');
        buffer_add_decimal(out, index);
        buffer_add_char(out, ':');
        buffer_add_decimal(out, index + reg.count - 1);
        buffer_add_char(out, ']');
    } else {
        buffer_add_decimal(out, index);
    }
    if (reg.half)
        buffer_add(out, reg.half == HALF_HIGH ? ".h" : ".l", 2);
}
