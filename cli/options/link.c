/* Options for the ELF file that is written, spelt as clang, llvm-mc and ld.lld spell them. */
#include <stdlib.h>

#include "cli/options/tables.h"

OPTION_HANDLER(set_compression)
{
    enum compression *compression = &settings->request.elf.compression;
    if (!value || !*value || strcmp(value, "zlib") == 0)
        *compression = COMPRESSION_ZLIB;
    else if (strcmp(value, "zstd") == 0)
        *compression = COMPRESSION_ZSTD;
    else if (strcmp(value, "none") == 0)
        *compression = COMPRESSION_NONE;
    else
        return bad_value(settings, option, value, "zlib, zstd or none");
    return true;
}

static bool parse_given_id(struct arena *arena, const char *text, struct build_id *id)
{
    if (text[0] != '0' || (text[1] != 'x' && text[1] != 'X'))
        return false;
    const char *digits = text + 2;
    const size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (!count || count % 2 || digits[count])
        return false;
    uint8_t *bytes = arena_alloc(arena, count / 2);
    for (size_t i = 0; i < count / 2; i++)
        bytes[i] = (uint8_t)strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    *id = (struct build_id){BUILD_ID_GIVEN, (uint32_t)(count / 2), bytes};
    return true;
}

OPTION_HANDLER(set_build_id)
{
    /* As in ld.lld, the name of a hash chooses only its length. */
    static const struct {
        char name[8];
        struct build_id id;
    } styles[] = {
        {"", {BUILD_ID_HASH, .size = 20}},     {"sha1", {BUILD_ID_HASH, .size = 20}},
        {"tree", {BUILD_ID_HASH, .size = 20}}, {"md5", {BUILD_ID_HASH, .size = 16}},
        {"fast", {BUILD_ID_HASH, .size = 8}},  {"uuid", {BUILD_ID_RANDOM, .size = 16}},
        {"none", {BUILD_ID_NONE, .size = 0}},
    };
    const char *style = value ? value : "";
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        if (strcmp(style, styles[i].name) == 0) {
            settings->request.elf.build_id = styles[i].id;
            return true;
        }
    }
    return parse_given_id(&settings->job->arena, style, &settings->request.elf.build_id) ||
           bad_value(settings, option, style, "sha1, md5, fast, uuid, none, or 0x and pairs of hex digits");
}

OPTION_HANDLER(set_archive_mode)
{
    *VEC_PUSH(&settings->job->arena, &settings->request.archive_modes) =
        (struct archive_mode){settings->inputs.count, option->variant};
    return true;
}

const struct option link_options[] = {
    GROUP("Linking", FOR_ASSEMBLE),
    {"--build-id[=STYLE]", set_build_id, .help = "add an ID: sha1 (default), md5, fast, uuid, 0xHEX or none"},
    {"--whole-archive", set_archive_mode, true, .help = "link every member of the archives that follow"},
    {"--no-whole-archive", set_archive_mode, false, .help = "link only the members that are needed"},
    {"-gz[=TYPE]", set_compression, .help = "compress debug sections: zlib (default), zstd or none"},
    {"--compress-debug-sections[=TYPE]", set_compression, .unlisted = true},
    {0},
};
