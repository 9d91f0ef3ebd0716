/* A note's MessagePack to a metadata tree.
 *
 * msgpack-c's ready-made reader allocates whatever a list claims to hold, so a corrupt note could cost
 * gigabytes. Its parser is also offered as a template over callbacks; these build straight into the arena,
 * and refuse a claim that the note is too short to keep. */
#include <assert.h>
#include <msgpack.h>
#include <msgpack/unpack_define.h>

#include "program/metadata/metadata.h"

static_assert(MSGPACK_EMBED_STACK_SIZE == MAX_METADATA_DEPTH, "whatever is written can be read back");

struct unpacker {
    struct arena *arena;
    size_t unclaimed; /* nodes that the note still has room for, at a byte each */
    const char *problem;
};

typedef struct metadata_node node;
enum { ACCEPT = 0, REFUSE = -1 };

static int refuse(struct unpacker *unpacker, const char *problem)
{
    unpacker->problem = problem;
    return REFUSE;
}

static int yield(struct unpacker *unpacker, node *out, node value)
{
    (void)unpacker;
    *out = value;
    return ACCEPT;
}

static int on_bytes(struct unpacker *unpacker, enum metadata_kind kind, const char *text, uint32_t length,
                    node *out)
{
    *out = (node){kind, .count = length, .text = arena_string(unpacker->arena, text, length)};
    return ACCEPT;
}

/* The collection's count grows as its contents arrive. */
static int on_collection(struct unpacker *unpacker, enum metadata_kind kind, size_t nodes, node *out)
{
    if (nodes > unpacker->unclaimed)
        return refuse(unpacker, "it claims more items than it has room for");
    unpacker->unclaimed -= nodes;
    *out = (node){kind, .items = ARENA_ARRAY(unpacker->arena, node, nodes)};
    return ACCEPT;
}

static int on_entry(struct unpacker *unpacker, node *map, node key, node value)
{
    if (key.kind >= METADATA_ARRAY)
        return refuse(unpacker, "it uses a list or a map as a key");
    map->entries[map->count++] = (struct metadata_entry){key, value};
    return ACCEPT;
}

static int on_signed(struct unpacker *unpacker, int64_t value, node *out)
{
    return yield(unpacker, out,
                 (node){value < 0 ? METADATA_SIGNED : METADATA_UNSIGNED, .number = (uint64_t)value});
}

#define on_root(user) ((node){.kind = METADATA_NIL})
#define on_nil(user, out) yield(user, out, (node){.kind = METADATA_NIL})
#define on_true(user, out) yield(user, out, (node){METADATA_BOOLEAN, .number = 1})
#define on_false(user, out) yield(user, out, (node){METADATA_BOOLEAN, .number = 0})
#define on_uint64(user, value, out) yield(user, out, (node){METADATA_UNSIGNED, .number = (value)})
#define on_uint32 on_uint64
#define on_uint16 on_uint64
#define on_uint8 on_uint64
#define on_int64 on_signed
#define on_int32 on_signed
#define on_int16 on_signed
#define on_int8 on_signed
#define on_double(user, value, out)                                                                          \
    yield(user, out, (node){METADATA_FLOAT, .count = sizeof(value), .real = (value)})
#define on_float on_double
#define on_str(user, start, text, length, out) on_bytes(user, METADATA_STRING, text, length, out)
#define on_bin(user, start, data, length, out) on_bytes(user, METADATA_BINARY, data, length, out)
#define on_ext(user, start, data, length, out) on_bytes(user, METADATA_EXTENSION, data, length, out)
#define on_array(user, count, out) on_collection(user, METADATA_ARRAY, count, out)
#define on_array_item(user, list, item) yield(user, &(list)->items[(list)->count++], item)
#define on_map(user, count, out) on_collection(user, METADATA_MAP, 2 * (size_t)(count), out)
#define on_map_item on_entry

#define msgpack_unpack_func(type, name) static inline type unpack##name
#define msgpack_unpack_struct(name) struct unpack##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object node
#define msgpack_unpack_user struct unpacker
#include <msgpack/unpack_template.h>

static void sort_maps(node *tree)
{
    if (tree->kind == METADATA_MAP)
        *tree = metadata_map(tree->entries, tree->count, NO_LOCATION);
    for (uint32_t i = 0; tree->kind >= METADATA_ARRAY && i < tree->count; i++)
        sort_maps(tree->kind == METADATA_MAP ? &tree->entries[i].value : &tree->items[i]);
}

struct metadata_node *metadata_read_note(struct arena *arena, const void *payload, size_t size,
                                         const char **problem)
{
    struct unpack_context context = {.user = {arena, size, "it is not MessagePack, or nests too deeply"}};
    unpack_init(&context);
    size_t offset = 0;
    int outcome = unpack_execute(&context, payload, size, &offset);
    if (outcome <= 0) {
        *problem = outcome == 0 ? "it is cut short" : context.user.problem;
        return NULL;
    }
    node root = unpack_data(&context);
    sort_maps(&root);
    return arena_copy(arena, &root, sizeof root);
}
