/* A Windows program or library, in the PE format. Section names have eight letters there, so the bundles are
 * in
 * `.hip_fat`. */
#include "elf/bundle/bundle.h"

/* Offsets in the DOS header, from the PE signature, and in a section's header. */
enum { SIGNATURE_PLACE = 0x3c };
enum { SECTION_COUNT = 6, OPTIONAL_HEADER_SIZE = 20, OPTIONAL_HEADER = 24 };
enum { VIRTUAL_SIZE = 8, RAW_SIZE = 16, RAW_OFFSET = 20, SECTION_HEADER_SIZE = 40 };

bool is_windows_program(struct span file)
{
    const uint32_t signature = 'P' | 'E' << 8;
    return span_starts_with(file, "MZ") &&
           span_number_at(file, span_number_at(file, SIGNATURE_PLACE, 4), 4) == signature;
}

bool windows_program_search(struct search *search, struct span file)
{
    const struct span header = span_after(file, span_number_at(file, SIGNATURE_PLACE, 4));
    struct span sections, contents;
    if (!span_part(header, OPTIONAL_HEADER + span_number_at(header, OPTIONAL_HEADER_SIZE, 2),
                   span_number_at(header, SECTION_COUNT, 2) * SECTION_HEADER_SIZE, &sections))
        return search_corrupt(search, "its section headers reach past the end of the file; is it truncated?");
    while (sections.size && !span_starts_with(sections, ".hip_fat"))
        sections = span_after(sections, SECTION_HEADER_SIZE);
    if (!sections.size)
        return true;
    /* The file pads a section, and may leave out zeros at its end. */
    const uint64_t loaded = span_number_at(sections, VIRTUAL_SIZE, 4),
                   stored = span_number_at(sections, RAW_SIZE, 4);
    if (!span_part(file, span_number_at(sections, RAW_OFFSET, 4), loaded < stored ? loaded : stored,
                   &contents))
        return search_corrupt(search, "section '.hip_fat' reaches past the end of the file");
    return bundles_search(search, contents);
}
