/* The spellings of section flags, section types and symbol types. */
#include "program/spelling.h"

const struct spelling section_flag_letters[] = {
    {"a", SHF_ALLOC},
    {"e", SHF_EXCLUDE},
    {"x", SHF_EXECINSTR},
    {"w", SHF_WRITE},
    {"M", SHF_MERGE},
    {"S", SHF_STRINGS},
    {"T", SHF_TLS},
    {"R", SHF_GNU_RETAIN},
    {"o", SHF_LINK_ORDER},
    {"G", SHF_GROUP},
    {0},
};

const struct spelling section_type_names[] = {
    {"progbits", SHT_PROGBITS},
    {"nobits", SHT_NOBITS},
    {"note", SHT_NOTE},
    {"init_array", SHT_INIT_ARRAY},
    {"fini_array", SHT_FINI_ARRAY},
    {"preinit_array", SHT_PREINIT_ARRAY},
    {0},
};

const struct spelling symbol_type_names[] = {
    {"function", STT_FUNC},
    {"object", STT_OBJECT},
    {"notype", STT_NOTYPE},
    {"tls_object", STT_TLS},
    {"common", STT_OBJECT},
    {"gnu_indirect_function", STT_GNU_IFUNC},
    {"STT_FUNC", STT_FUNC},
    {"STT_OBJECT", STT_OBJECT},
    {"STT_NOTYPE", STT_NOTYPE},
    {"STT_TLS", STT_TLS},
    {"STT_COMMON", STT_OBJECT},
    {"STT_GNU_IFUNC", STT_GNU_IFUNC},
    {0},
};

const struct spelling *spelling_of_text(const struct spelling *list, const char *text)
{
    while (list->text && strcmp(list->text, text) != 0)
        list++;
    return list->text ? list : NULL;
}

const struct spelling *spelling_of_value(const struct spelling *list, uint32_t value)
{
    while (list->text && list->value != value)
        list++;
    return list->text ? list : NULL;
}
