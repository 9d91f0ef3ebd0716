#include "elf/compression.h"

#include "base/prefix.h"

#include <inttypes.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static const char *expand_zlib(struct arena *arena, struct span *packed, uint8_t *plain, size_t *size)
{
    uLong used = packed->size, made = *size;
    int status = uncompress2(plain, &made, packed->data, &used);
    if (status == Z_MEM_ERROR)
        arena_exhausted(arena);
    packed->size = used;
    *size = made;
    return status == Z_OK ? NULL : zError(status);
}

static const char *expand_zstd(struct arena *arena, struct span *packed, uint8_t *plain, size_t *size)
{
    packed->size = ZSTD_findFrameCompressedSize(packed->data, packed->size);
    if (ZSTD_isError(packed->size))
        return ZSTD_getErrorName(packed->size);
    *size = ZSTD_decompress(plain, *size, packed->data, packed->size);
    if (ZSTD_getErrorCode(*size) == ZSTD_error_memory_allocation)
        arena_exhausted(arena);
    return ZSTD_isError(*size) ? ZSTD_getErrorName(*size) : NULL;
}

/* With room for the worst case, either can fail only for lack of memory. */
static struct span compress_zlib(struct arena *arena, struct span plain, bool tightly)
{
    uLong size = compressBound(plain.size);
    uint8_t *packed = arena_alloc(arena, size);
    if (compress2(packed, &size, plain.data, plain.size,
                  tightly ? Z_BEST_COMPRESSION : Z_DEFAULT_COMPRESSION) != Z_OK)
        arena_exhausted(arena);
    return (struct span){packed, size};
}

static struct span compress_zstd(struct arena *arena, struct span plain, bool tightly)
{
    enum { TIGHT_LEVEL = 19 };
    size_t size = ZSTD_compressBound(plain.size);
    uint8_t *packed = arena_alloc(arena, size);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        arena_exhausted(arena);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, tightly ? TIGHT_LEVEL : ZSTD_CLEVEL_DEFAULT);
    /* The code for each processor is much like that for the others, and far from it. */
    if (tightly)
        ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
    size = ZSTD_compress2(context, packed, size, plain.data, plain.size);
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(size))
        arena_exhausted(arena);
    return (struct span){packed, size};
}

const struct method *compression_method(uint64_t compression)
{
    static const struct method zlib = {"zlib", 1032, expand_zlib, compress_zlib},
                               zstd = {"zstd", 32768, expand_zstd, compress_zstd};
    return compression == COMPRESSION_ZLIB ? &zlib : compression == COMPRESSION_ZSTD ? &zstd : NULL;
}

/* Between the file's byte order and the host's, in either direction. */
static void translate(Elf64_Chdr *header)
{
    Elf_Data data = {
        .d_buf = header, .d_type = ELF_T_CHDR, .d_size = sizeof *header, .d_version = EV_CURRENT};
    libelf_start();
    elf64_xlatetom(&data, &data, ELFDATA2LSB);
}

bool image_expand_section(const struct elf_file *file, struct file_section *section)
{
    Elf64_Chdr header;
    if (!section->data || section->header.sh_size < sizeof header)
        return elf_file_corrupt(file, "the compressed section '%s' has no header", section->name);
    memcpy(&header, section->data, sizeof header);
    translate(&header);
    struct span packed = span_after((struct span){section->data, section->header.sh_size}, sizeof header);
    const struct method *method = compression_method(header.ch_type);
    if (!method)
        return elf_file_corrupt(file, "section '%s' is compressed by method %u; expected zlib or zstd",
                                section->name, header.ch_type);
    if (header.ch_size > MAX_IMAGE_SIZE || header.ch_size / method->best_ratio > packed.size ||
        header.ch_addralign & (header.ch_addralign - 1))
        return elf_file_corrupt(file,
                                "the compressed section '%s' claims %" PRIu64 " bytes, aligned to %" PRIu64,
                                section->name, header.ch_size, header.ch_addralign);
    size_t size = header.ch_size;
    uint8_t *plain = arena_alloc(&file->job->arena, size);
    const char *problem = method->expand(&file->job->arena, &packed, plain, &size);
    if (problem || size != header.ch_size)
        return elf_file_corrupt(file, "section '%s' cannot be expanded: %s", section->name,
                                problem ? problem : "it is shorter than it claims");
    section->data = plain;
    section->header.sh_size = size;
    section->header.sh_addralign = header.ch_addralign;
    section->header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
    return true;
}

static void compress_section(struct arena *arena, struct file_section *section, enum compression compression)
{
    Elf64_Shdr *plain = &section->header;
    Elf64_Chdr header = {
        .ch_type = compression, .ch_size = plain->sh_size, .ch_addralign = plain->sh_addralign};
    struct span packed =
        compression_method(compression)->compress(arena, (struct span){section->data, plain->sh_size}, false);
    if (sizeof header + packed.size >= plain->sh_size)
        return;
    struct buffer contents = {.arena = arena};
    translate(&header);
    buffer_add(&contents, &header, sizeof header);
    buffer_add(&contents, packed.data, packed.size);
    elf_file_section_fill(section, &contents);
    section->header.sh_flags |= SHF_COMPRESSED;
    section->header.sh_addralign = sizeof header.ch_size;
}

void image_compress_debug_sections(struct elf_file *file, enum compression compression)
{
    static const char prefix[] = ".debug_";
    VEC_EACH (each, &file->sections) {
        struct file_section *section = *each;
        if (compression != COMPRESSION_NONE && section->data &&
            !(section->header.sh_flags & (SHF_ALLOC | SHF_COMPRESSED)) && starts_with(section->name, prefix))
            compress_section(&file->job->arena, section, compression);
    }
}
