#define _XOPEN_SOURCE                                                                                        \
    700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for wcwidth                     \
         */

#include "base/utf8.h"

#include <locale.h>
#include <stdbool.h>
#include <wchar.h>

struct character utf8_read(const char *text, size_t available)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    const struct character broken = {bytes[0], 0};
    if (bytes[0] < 0x80)
        return (struct character){bytes[0], 1};
    uint32_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > available)
        return broken;
    uint32_t code = bytes[0] & 0x7fU >> length;
    for (uint32_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return broken;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code > 0x10ffff || surrogate ? broken
                                                                   : (struct character){code, length};
}

/* Soft hyphens, joiners and the marks that change the direction of text. */
static bool is_formatting(uint32_t code)
{
    return code == 0xad || code == 0x61c || (code >= 0x200b && code <= 0x200f) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2060 && code <= 0x206f) || code == 0xfeff;
}

int character_width(uint32_t code)
{
    if (code < 0xa0)
        return code >= ' ' && code <= '~' ? 1 : -1;
    locale_t unicode = is_formatting(code) ? (locale_t)0 : newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!unicode)
        return -1;
    locale_t chosen = uselocale(unicode);
    int width = wcwidth((wchar_t)code);
    uselocale(chosen);
    freelocale(unicode);
    return width;
}
