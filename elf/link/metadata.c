/* One tree for the metadata of several notes. Nothing that a note says is lost: what two say differently
 * is an error, unless the key has a rule of its own below. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/prefix.h"
#include "elf/link/link.h"

typedef VEC(struct description) description_list;
typedef VEC(struct metadata_node) node_list;

static bool is_same(const struct metadata_node *a, const struct metadata_node *b)
{
    if (a->kind != b->kind || a->kind < METADATA_ARRAY)
        return metadata_compare_keys(a, b) == 0;
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = a->kind == METADATA_ARRAY ? is_same(&a->items[i], &b->items[i])
                                         : is_same(&a->entries[i].key, &b->entries[i].key) &&
                                               is_same(&a->entries[i].value, &b->entries[i].value);
    return same;
}

static bool all_are(const struct description *values, uint32_t count, enum metadata_kind kind)
{
    for (uint32_t i = 0; i < count; i++) {
        if (values[i].node->kind != kind)
            return false;
    }
    return true;
}

static location place_of(const struct description *value)
{
    const struct metadata_node *block = value->input->program->metadata;
    return block ? block->where : NO_LOCATION;
}

static struct metadata_node list_of(const node_list *items)
{
    return (struct metadata_node){METADATA_ARRAY, .count = items->count, .items = items->at};
}

/* A weak or COMDAT kernel is described by each input that has it, but only one of them supplies it. */
static bool is_supplied_by(struct link *link, const struct metadata_node *kernel, const struct input *input)
{
    const struct link_symbol *symbol = link_find_global(link, metadata_text(kernel, ".symbol"));
    return !symbol || symbol->symbol.kind == SYMBOL_UNDEFINED || symbol->input == input;
}

static struct metadata_node join_kernels(struct link *link, const struct description *lists, uint32_t count)
{
    node_list kernels = {0};
    for (uint32_t i = 0; i < count; i++) {
        METADATA_EACH (kernel, lists[i].node) {
            if (is_supplied_by(link, kernel, lists[i].input))
                *VEC_PUSH(link->arena, &kernels) = *kernel;
        }
    }
    return list_of(&kernels);
}

/* What the code passes to choose a format: the number in "ID:COUNT:SIZE:...:TEXT", or the hash in HIP's
 * "0:0:HASH,TEXT". */
static const struct name *format_id(struct names *ids, const char *format)
{
    static const char hashed[] = "0:0:";
    if (starts_with(format, hashed))
        return names_intern(ids, format + strlen(hashed), strcspn(format + strlen(hashed), ","));
    format += strspn(format, " +0");
    return names_intern(ids, format, strcspn(format, ":"));
}

/* The runtime converts COUNT and each SIZE without a check, and aborts on one that is no number. */
static bool has_its_numbers(const char *format)
{
    const char *field = strchr(format, ':');
    for (long index = 0, count = 0; field && index <= count; index++) {
        char *end;
        const long number = strtol(field + 1, &end, 10);
        const char *next = strchr(field + 1, ':');
        if ((next || !index) && (end == field + 1 || number < 0 || number > INT32_MAX))
            return false;
        count = index ? count : number;
        field = next;
    }
    return true;
}

static struct metadata_node join_formats(struct link *link, const struct description *lists, uint32_t count)
{
    node_list formats = {0};
    struct names ids = {.arena = link->arena};
    description_list owners = {0}; /* by the number of an ID */
    for (uint32_t i = 0; i < count; i++) {
        METADATA_EACH (format, lists[i].node) {
            const char *text = format->kind == METADATA_STRING ? format->text : "";
            const struct name *id = format_id(&ids, text);
            if (!has_its_numbers(text))
                diag_harm(&link->job->diags, WARNING_METADATA_VALUE, place_of(&lists[i]),
                          "HIP aborts when it loads the printf format '%.60s' of '%s'; write "
                          "ID:COUNT:SIZE:...:TEXT, with COUNT sizes",
                          text, lists[i].input->program->path);
            if (id->number >= owners.count)
                *VEC_PUSH(link->arena, &owners) = (struct description){format, lists[i].input};
            const struct description *owner = &owners.at[id->number];
            if (owner->node != format && is_same(owner->node, format))
                continue;
            if (owner->input != lists[i].input)
                diag_error(&link->job->diags, place_of(&lists[i]),
                           "'%s' and '%s' give the number %s to different printf formats; compile them as "
                           "one file, or renumber one in amdhsa.printf and in the code that prints it",
                           owner->input->program->path, lists[i].input->program->path, id->text);
            else if (owner->node != format)
                diag_harm(&link->job->diags, WARNING_METADATA_VALUE, place_of(&lists[i]),
                          "'%s' gives the number %s to different printf formats; renumber one in "
                          "amdhsa.printf and in the code that prints it",
                          owner->input->program->path, id->text);
            *VEC_PUSH(link->arena, &formats) = *format;
        }
    }
    return list_of(&formats);
}

static bool is_older(const struct metadata_node *a, const struct metadata_node *b)
{
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        if (a->items[i].kind == METADATA_UNSIGNED && !is_same(&a->items[i], &b->items[i]))
            return metadata_compare_keys(&a->items[i], &b->items[i]) < 0;
    }
    return false;
}

/* The inputs have one code object version, so an older number only lags behind it. */
static struct metadata_node newest_version(struct link *link, const struct description *lists, uint32_t count)
{
    (void)link;
    const struct metadata_node *newest = lists[0].node;
    for (uint32_t i = 1; i < count; i++) {
        if (is_older(newest, lists[i].node))
            newest = lists[i].node;
    }
    return *newest;
}

/* One input may need a feature that another leaves open. */
static struct metadata_node linked_target(struct link *link, const struct description *ids, uint32_t count)
{
    (void)ids, (void)count;
    struct buffer id = {.arena = link->arena};
    target_print_id(&link->file.target, &id);
    return (struct metadata_node){METADATA_STRING, .count = (uint32_t)id.size, .text = buffer_string(&id)};
}

static const struct {
    char key[16];
    enum metadata_kind kind;
    struct metadata_node (*join)(struct link *link, const struct description *values, uint32_t count);
} known_keys[] = {
    {"amdhsa.kernels", METADATA_ARRAY, join_kernels},
    {"amdhsa.printf", METADATA_ARRAY, join_formats},
    {"amdhsa.target", METADATA_STRING, linked_target},
    {"amdhsa.version", METADATA_ARRAY, newest_version},
};

static const char *extend_path(struct link *link, const char *path, const struct metadata_node *key)
{
    const char *name = key->kind == METADATA_STRING ? key->text
                       : key->kind <= METADATA_UNSIGNED
                           ? arena_format(link->arena, "%" PRId64, (int64_t)key->number)
                           : "?";
    return *path ? arena_format(link->arena, "%s/%s", path, name) : name;
}

/* One note's value for a key. */
struct claim {
    const struct metadata_node *key;
    struct description value;
    uint32_t order;
};

static int compare_claims(const void *left, const void *right)
{
    const struct claim *one = left, *other = right;
    int order = metadata_compare_keys(one->key, other->key);
    return order ? order : (one->order > other->order) - (one->order < other->order);
}

static struct metadata_node join(struct link *link, const char *path, const struct description *values,
                                 uint32_t count);

static struct metadata_node join_maps(struct link *link, const char *path, const struct description *maps,
                                      uint32_t count)
{
    VEC(struct claim) claims = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t at = 0; at < maps[i].node->count; at++) {
            const struct metadata_entry *entry = &maps[i].node->entries[at];
            *VEC_PUSH(link->arena, &claims) = (struct claim){&entry->key, {&entry->value, maps[i].input}, i};
        }
    }
    if (claims.count)
        qsort(claims.at, claims.count, sizeof *claims.at, compare_claims);
    VEC(struct metadata_entry) entries = {0};
    description_list values = {0};
    for (uint32_t i = 0; i < claims.count; i++) {
        const struct metadata_node *key = claims.at[i].key;
        *VEC_PUSH(link->arena, &values) = claims.at[i].value;
        if (i + 1 < claims.count && is_same(key, claims.at[i + 1].key))
            continue;
        struct metadata_node value = join(link, extend_path(link, path, key), values.at, values.count);
        *VEC_PUSH(link->arena, &entries) = (struct metadata_entry){*key, value};
        values.count = 0;
    }
    return metadata_map(entries.at, entries.count, NO_LOCATION);
}

static struct metadata_node join(struct link *link, const char *path, const struct description *values,
                                 uint32_t count)
{
    for (size_t i = 0; i < COUNT_OF(known_keys); i++) {
        if (strcmp(path, known_keys[i].key) == 0 && all_are(values, count, known_keys[i].kind))
            return known_keys[i].join(link, values, count);
    }
    if (all_are(values, count, METADATA_MAP))
        return join_maps(link, path, values, count);
    uint32_t other = 1;
    while (other < count && is_same(values[0].node, values[other].node))
        other++;
    if (other < count)
        diag_error(&link->job->diags, place_of(&values[other]),
                   "'%s' and '%s' give different values to the metadata key '%s', and a code object has room "
                   "for one; make them equal, or remove one",
                   values[0].input->program->path, values[other].input->program->path, path);
    return *values[0].node;
}

struct metadata_node link_join_metadata(struct link *link, const struct description *roots, uint32_t count)
{
    return join_maps(link, "", roots, count);
}

void link_check_formats(struct link *link, const struct description *root)
{
    const struct description list = {metadata_find(root->node, "amdhsa.printf"), root->input};
    if (list.node && list.node->kind == METADATA_ARRAY)
        join_formats(link, &list, 1);
}
