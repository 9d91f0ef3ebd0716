/* The shape of HSA metadata, as tables. A key that the tables do not know may hold anything, and draws a
 * warning. */
#include "base/suggestion.h"
#include "program/metadata/metadata.h"

enum expected { EXPECT_INTEGER, EXPECT_BOOLEAN, EXPECT_STRING, EXPECT_MAP, EXPECT_ANYTHING };

struct key_rule {
    const char *key;
    enum expected type;
    bool required;
    bool is_list;                  /* of values of that type */
    uint8_t length;                /* of the list; 0 for any */
    const char *choices;           /* for a string, separated by ", "; NULL for any */
    const struct key_rule *fields; /* for a map; ends with a row without a key */
};

#define LIST_OF(count) .is_list = true, .length = (count)
#define ACCESS_CHOICES "read_only, write_only, read_write"

static const struct key_rule argument_rules[] = {
    {.key = ".name", EXPECT_STRING},
    {.key = ".type_name", EXPECT_STRING},
    {.key = ".size", EXPECT_INTEGER, .required = true},
    {.key = ".offset", EXPECT_INTEGER, .required = true},
    {.key = ".value_kind",
     EXPECT_STRING,
     .required = true,
     .choices =
         "by_value, global_buffer, dynamic_shared_pointer, sampler, image, pipe, queue, "
         "hidden_block_count_x, hidden_block_count_y, hidden_block_count_z, "
         "hidden_group_size_x, hidden_group_size_y, hidden_group_size_z, "
         "hidden_remainder_x, hidden_remainder_y, hidden_remainder_z, "
         "hidden_global_offset_x, hidden_global_offset_y, hidden_global_offset_z, "
         "hidden_grid_dims, hidden_none, hidden_printf_buffer, hidden_hostcall_buffer, hidden_heap_v1, "
         "hidden_default_queue, hidden_completion_action, hidden_multigrid_sync_arg, "
         "hidden_dynamic_lds_size, hidden_private_base, hidden_shared_base, hidden_queue_ptr"},
    {.key = ".pointee_align", EXPECT_INTEGER},
    {.key = ".address_space", EXPECT_STRING, .choices = "private, global, constant, local, generic, region"},
    {.key = ".access", EXPECT_STRING, .choices = ACCESS_CHOICES},
    {.key = ".actual_access", EXPECT_STRING, .choices = ACCESS_CHOICES},
    {.key = ".is_const", EXPECT_BOOLEAN},
    {.key = ".is_restrict", EXPECT_BOOLEAN},
    {.key = ".is_volatile", EXPECT_BOOLEAN},
    {.key = ".is_pipe", EXPECT_BOOLEAN},
    {.key = ".value_type", EXPECT_ANYTHING},
    {0},
};

static const struct key_rule kernel_rules[] = {
    {.key = ".name", EXPECT_STRING, .required = true},
    {.key = ".symbol", EXPECT_STRING, .required = true},
    {.key = ".language", EXPECT_STRING, .choices = "OpenCL C, OpenCL C++, HCC, HIP, OpenMP, Assembler"},
    {.key = ".language_version", EXPECT_INTEGER, LIST_OF(2)},
    {.key = ".args", EXPECT_MAP, LIST_OF(0), .fields = argument_rules},
    {.key = ".reqd_workgroup_size", EXPECT_INTEGER, LIST_OF(3)},
    {.key = ".workgroup_size_hint", EXPECT_INTEGER, LIST_OF(3)},
    {.key = ".cluster_dims", EXPECT_INTEGER, LIST_OF(3)},
    {.key = ".vec_type_hint", EXPECT_STRING},
    {.key = ".device_enqueue_symbol", EXPECT_STRING},
    {.key = ".kernarg_segment_size", EXPECT_INTEGER, .required = true},
    {.key = ".kernarg_segment_align", EXPECT_INTEGER, .required = true},
    {.key = ".group_segment_fixed_size", EXPECT_INTEGER, .required = true},
    {.key = ".private_segment_fixed_size", EXPECT_INTEGER, .required = true},
    {.key = ".uses_dynamic_stack", EXPECT_BOOLEAN},
    {.key = ".workgroup_processor_mode", EXPECT_INTEGER},
    {.key = ".wavefront_size", EXPECT_INTEGER, .required = true},
    {.key = ".sgpr_count", EXPECT_INTEGER, .required = true},
    {.key = ".vgpr_count", EXPECT_INTEGER, .required = true},
    {.key = ".max_flat_workgroup_size", EXPECT_INTEGER, .required = true},
    {.key = ".sgpr_spill_count", EXPECT_INTEGER},
    {.key = ".vgpr_spill_count", EXPECT_INTEGER},
    {.key = ".uniform_work_group_size", EXPECT_INTEGER},
    {.key = ".agpr_count", EXPECT_ANYTHING},
    {.key = ".kind", EXPECT_ANYTHING},
    {.key = ".max_num_workgroups_x", EXPECT_ANYTHING},
    {.key = ".max_num_workgroups_y", EXPECT_ANYTHING},
    {.key = ".max_num_workgroups_z", EXPECT_ANYTHING},
    {0},
};

static const struct key_rule root_rules[] = {
    {.key = "amdhsa.version", EXPECT_INTEGER, .required = true, LIST_OF(2)},
    {.key = "amdhsa.target", EXPECT_ANYTHING},
    {.key = "amdhsa.printf", EXPECT_STRING, LIST_OF(0)},
    {.key = "amdhsa.kernels", EXPECT_MAP, .required = true, LIST_OF(0), .fields = kernel_rules},
    {0},
};

static const char *const type_names[] = {
    [EXPECT_INTEGER] = "an integer",
    [EXPECT_BOOLEAN] = "true or false",
    [EXPECT_STRING] = "a string",
    [EXPECT_MAP] = "a map of keys and values",
};

static bool has_type(const struct metadata_node *node, enum expected type)
{
    switch (type) {
    case EXPECT_INTEGER:
        return node->kind == METADATA_UNSIGNED || node->kind == METADATA_SIGNED;
    case EXPECT_BOOLEAN:
        return node->kind == METADATA_BOOLEAN;
    case EXPECT_STRING:
        return node->kind == METADATA_STRING;
    default:
        return node->kind == METADATA_MAP;
    }
}

static bool is_choice(const char *choices, const struct metadata_node *string)
{
    for (;; choices += strlen(", ")) {
        size_t length = strcspn(choices, ",");
        if (length == string->count && memcmp(choices, string->text, length) == 0)
            return true;
        choices += length;
        if (!*choices)
            return false;
    }
}

static bool report_choice(const struct metadata_node *string, const struct key_rule *rule,
                          struct diags *diags)
{
    struct suggestion suggestion = suggestion_start(string->text, string->count);
    const char *nearest = NULL;
    for (const char *choice = rule->choices; *choice; choice += strspn(choice, ", ")) {
        size_t length = strcspn(choice, ",");
        if (suggestion_consider(&suggestion, choice, length))
            nearest = choice;
        choice += length;
    }
    if (nearest)
        return diag_error(diags, string->where, "%s cannot be '%s'; did you mean '%.*s'?", rule->key,
                          string->text, (int)strcspn(nearest, ","), nearest);
    return diag_error(diags, string->where, "%s must be one of: %s", rule->key, rule->choices);
}

static const char *advice(const struct metadata_node *node, enum expected type)
{
    if (type == EXPECT_STRING && node->kind < METADATA_STRING)
        return "; write !str before text that could be read as something else";
    if (type == EXPECT_INTEGER && node->kind == METADATA_STRING)
        return "; symbols and expressions are not evaluated in metadata";
    return "";
}

static bool check_map(struct metadata_node *map, const struct key_rule *owner, struct diags *diags);

static bool check_value(struct metadata_node *node, const struct key_rule *rule, struct diags *diags)
{
    if (rule->type == EXPECT_ANYTHING)
        return true;
    if (node->kind == METADATA_STRING && rule->type != EXPECT_STRING)
        *node = metadata_scalar(node->text, node->count, node->where);
    if (!has_type(node, rule->type))
        return diag_error(diags, node->where, "%s%s must be %s%s", rule->is_list ? "each item of " : "",
                          rule->key, type_names[rule->type], advice(node, rule->type));
    if (rule->choices && !is_choice(rule->choices, node))
        return report_choice(node, rule, diags);
    return !rule->fields || check_map(node, rule, diags);
}

static bool check_list(struct metadata_node *list, const struct key_rule *rule, struct diags *diags)
{
    if (list->kind != METADATA_ARRAY)
        return diag_error(diags, list->where, "%s must be a list", rule->key);
    if (rule->length && list->count != rule->length)
        return diag_error(diags, list->where, "%s must list %u integers, not %u", rule->key, rule->length,
                          list->count);
    for (uint32_t i = 0; i < list->count; i++)
        if (!check_value(&list->items[i], rule, diags))
            return false;
    return true;
}

static bool is_among(const struct key_rule *rules, const struct metadata_node *key)
{
    for (const struct key_rule *rule = rules; rule->key && key->kind == METADATA_STRING; rule++) {
        if (strcmp(rule->key, key->text) == 0)
            return true;
    }
    return false;
}

/* The rule that an unknown key was meant for, among those that the map lacks; or NULL. */
static const struct key_rule *likely_rule(const struct metadata_node *map, const struct key_rule *rules,
                                          const struct metadata_node *key)
{
    if (key->kind != METADATA_STRING || is_among(rules, key))
        return NULL;
    struct suggestion suggestion = suggestion_start(key->text, key->count);
    const struct key_rule *nearest = NULL;
    for (const struct key_rule *rule = rules; rule->key; rule++) {
        if (!metadata_find(map, rule->key) && suggestion_consider(&suggestion, rule->key, strlen(rule->key)))
            nearest = rule;
    }
    return nearest;
}

/* The ABI leaves keys of the form `vendor.name` to others. */
static bool is_vendor_key(const struct metadata_node *key)
{
    return key->text[0] != '.' && strchr(key->text, '.') &&
           strncmp(key->text, "amdhsa.", strlen("amdhsa.")) != 0;
}

static const char *home_of(const struct metadata_node *key)
{
    if (is_among(root_rules, key))
        return "the top level";
    if (is_among(kernel_rules, key))
        return "a kernel";
    return is_among(argument_rules, key) ? "an argument" : NULL;
}

static void warn_of_key(const struct metadata_node *map, const struct key_rule *rules,
                        const struct metadata_node *key, struct diags *diags)
{
    const struct key_rule *meant = likely_rule(map, rules, key);
    if (key->kind != METADATA_STRING)
        diag_warning(diags, WARNING_METADATA_KEY, key->where, "this key is no name, and is ignored");
    else if (home_of(key))
        diag_warning(diags, WARNING_METADATA_KEY, key->where,
                     "%s belongs to %s, and is ignored here; check its indentation", key->text, home_of(key));
    else if (meant)
        diag_warning(diags, WARNING_METADATA_KEY, key->where, "unknown key %s; did you mean %s?", key->text,
                     meant->key);
    else if (!is_vendor_key(key))
        diag_untidy(diags, WARNING_METADATA_KEY, key->where, "unknown key %s, which the runtime ignores",
                    key->text);
}

static bool report_missing(const struct metadata_node *map, const struct key_rule *owner,
                           const struct key_rule *rule, struct diags *diags)
{
    diag_error(diags, map->where, "%s%s must have the key %s", owner->is_list ? "this item of " : "",
               owner->key, rule->key);
    for (uint32_t i = 0; i < map->count; i++) {
        if (likely_rule(map, owner->fields, &map->entries[i].key) == rule) {
            diag_note(diags, map->entries[i].key.where, "did you mean it here?");
            break;
        }
    }
    return false;
}

static bool check_map(struct metadata_node *map, const struct key_rule *owner, struct diags *diags)
{
    uint32_t known = 0;
    for (const struct key_rule *rule = owner->fields; rule->key; rule++) {
        struct metadata_node *value = known < map->count ? metadata_find(map, rule->key) : NULL;
        if (!value && rule->required)
            return report_missing(map, owner, rule, diags);
        if (value && !(rule->is_list ? check_list : check_value)(value, rule, diags))
            return false;
        known += value != NULL;
    }
    for (uint32_t i = 0; known < map->count && i < map->count; i++) {
        if (!is_among(owner->fields, &map->entries[i].key))
            warn_of_key(map, owner->fields, &map->entries[i].key, diags);
    }
    return true;
}

bool metadata_check_hsa(struct metadata_node *root, struct diags *diags)
{
    static const struct key_rule whole = {.key = "the metadata", EXPECT_MAP, .fields = root_rules};
    return check_value(root, &whole, diags);
}
