#include "elf/bundle/write.h"

#include "base/round.h"

/* Every runtime that reads compressed bundles of a known size reads this version. */
enum { WRITTEN_VERSION = 2, LEAST_ALIGNMENT = 8 };

struct bundle bundle_new(struct arena *arena, bool compressed)
{
    struct bundle bundle = {.alignment = BUNDLE_ALIGNMENT,
                            .compression = compressed ? COMPRESSION_ZSTD : COMPRESSION_NONE,
                            .version = WRITTEN_VERSION};
    *VEC_PUSH(arena, &bundle.entries) =
        (struct bundle_entry){"host-x86_64-unknown-linux-gnu-", {(const uint8_t *)"", 0}};
    return bundle;
}

void bundle_add(struct arena *arena, struct bundle *bundle, const struct target *target, struct span object)
{
    struct buffer id = {.arena = arena};
    buffer_add_string(&id, "hipv4-");
    target_print_id(target, &id);
    *VEC_PUSH(arena, &bundle->entries) = (struct bundle_entry){buffer_string(&id), object};
}

static void pad_to(struct buffer *out, size_t size)
{
    const size_t missing = size - out->size;
    memset(buffer_extend(out, missing), 0, missing);
}

static void write_plain(const struct bundle *bundle, struct buffer *out)
{
    const size_t start = out->size;
    uint64_t end = strlen(BUNDLE_MAGIC) + BUNDLE_NUMBER_WIDTH;
    VEC_EACH (entry, &bundle->entries)
        end += 3 * (size_t)BUNDLE_NUMBER_WIDTH + strlen(entry->id);
    buffer_add_string(out, BUNDLE_MAGIC);
    add_little_endian(out, bundle->entries.count, BUNDLE_NUMBER_WIDTH);
    VEC_EACH (entry, &bundle->entries) {
        const uint64_t offset = round_up(end, bundle->alignment);
        add_little_endian(out, offset, BUNDLE_NUMBER_WIDTH);
        add_little_endian(out, entry->contents.size, BUNDLE_NUMBER_WIDTH);
        add_little_endian(out, strlen(entry->id), BUNDLE_NUMBER_WIDTH);
        buffer_add_string(out, entry->id);
        end = offset + entry->contents.size;
    }
    VEC_EACH (entry, &bundle->entries) {
        pad_to(out, start + round_up(out->size - start, bundle->alignment));
        buffer_add(out, entry->contents.data, entry->contents.size);
    }
}

/* `tightly` gives up time, or else the entries' alignment, for size. */
static void write_bundle(struct bundle bundle, bool tightly, struct buffer *out)
{
    if (!bundle.compression) {
        if (tightly && bundle.alignment > LEAST_ALIGNMENT)
            bundle.alignment = LEAST_ALIGNMENT;
        write_plain(&bundle, out);
        return;
    }
    struct buffer plain = {.arena = out->arena};
    write_plain(&bundle, &plain);
    bundle_compress(&bundle, (struct span){(const uint8_t *)plain.data, plain.size}, tightly, out);
}

void bundle_write(const struct bundle *bundle, struct buffer *out)
{
    write_bundle(*bundle, false, out);
}

static struct bundle with_entry(struct arena *arena, const struct code_object *old,
                                const struct member *fresh)
{
    struct bundle bundle = *old->bundle;
    bundle.entries.at =
        arena_copy(arena, bundle.entries.at, bundle.entries.count * sizeof *bundle.entries.at);
    bundle.entries.at[old->entry].contents = (struct span){(const uint8_t *)fresh->data, fresh->size};
    return bundle;
}

static bool fill_old_place(const struct bundle *bundle, size_t start, struct buffer *out)
{
    return !bundle->compression || bundle_pad(bundle, start, bundle->stored.size, out);
}

bool bundle_replace(struct job *job, const struct member *file, const struct code_object *old,
                    const struct member *fresh, struct buffer *out)
{
    const struct span whole = {(const uint8_t *)file->data, file->size};
    if (!old->bundle || !span_holds(whole, old->bundle->stored.data))
        return diag_error(
            &job->diags, NO_LOCATION,
            "%s does not hold that code object in an offload bundle, so it cannot be replaced there",
            file->path);
    const struct bundle bundle = with_entry(&job->arena, old, fresh);
    const size_t start = (size_t)(bundle.stored.data - whole.data), end = start + bundle.room;
    buffer_add(out, whole.data, start);
    write_bundle(bundle, false, out);
    if (is_bundle(whole) && end == whole.size)
        return true;
    if (out->size > end || !fill_old_place(&bundle, start, out)) {
        out->size = start;
        write_bundle(bundle, true, out);
        fill_old_place(&bundle, start, out);
    }
    if (out->size > end) {
        diag_error(&job->diags, NO_LOCATION,
                   "%s does not fit: it has %zu bytes in place of %zu, so its bundle needs %zu, and %s has "
                   "room for %zu",
                   fresh->path, fresh->size, old->size, out->size - start, file->path, bundle.room);
        out->size = 0;
        return false;
    }
    pad_to(out, end);
    buffer_add(out, whole.data + end, whole.size - end);
    return true;
}
