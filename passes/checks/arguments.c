/* Do a kernel's arguments fit into their segment, and can the kernel get at them? */
#include <stdlib.h>

#include "base/prefix.h"
#include "passes/checks/checked.h"

enum { POINTER_SIZE = 8 };

struct span {
    uint64_t start, size;
    const struct metadata_node *argument;
    const char *kind;
};

static const char *kind_of(const struct metadata_node *argument)
{
    return metadata_text(argument, ".value_kind");
}

/* The size in which the runtime writes a hidden argument, or 0 if any will do. */
static unsigned hidden_size(const struct metadata_node *argument)
{
    static const struct {
        const char *prefix;
        unsigned size;
    } sizes[] = {
        {"block_count", 4}, {"group_size", 2}, {"remainder", 2},        {"global_offset", POINTER_SIZE},
        {"grid_dims", 2},   {"none", 0},       {"dynamic_lds_size", 4}, {"private_base", 4},
        {"shared_base", 4}};
    const char *kind = hidden_argument_kind(argument);
    if (!kind)
        return 0;
    for (unsigned i = 0; i < COUNT_OF(sizes); i++) {
        if (*kind == *sizes[i].prefix && starts_with(kind, sizes[i].prefix))
            return sizes[i].size;
    }
    return POINTER_SIZE;
}

bool has_arguments(const struct checked_kernel *checked)
{
    const struct metadata_node *arguments = metadata_find(checked->info.metadata, ".args");
    if (!arguments)
        return kernel_field(&checked->info, KD_KERNARG_SIZE) ||
               metadata_number(checked->info.metadata, ".kernarg_segment_size");
    METADATA_EACH (argument, arguments) {
        if (!hidden_argument_kind(argument))
            return true;
    }
    return false;
}

static bool is_scalar_load(const struct item *item)
{
    return item->kind == ITEM_INSTRUCTION &&
           (isa_traits(&item->instruction) & (TRAIT_SMEM | TRAIT_LOAD)) == (TRAIT_SMEM | TRAIT_LOAD);
}

static bool loads_through_entry_value(const struct checked_kernel *checked, const struct item *item)
{
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(&checked->info.kernel->target, &item->instruction, operands);
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->field == WORD_SBASE && operand->kind == OPERAND_REGISTER)
            return first_reader(checked, operand->reg.first) == item;
    }
    return false;
}

/* The dispatch packet holds the pointer too. A kernel that loads nothing may just not want its arguments. */
void check_argument_pointer(struct checked_kernel *checked)
{
    if (kernel_field(&checked->info, KD_KERNARG_SEGMENT_PTR) ||
        kernel_field(&checked->info, KD_PRELOAD_LENGTH) || kernel_field(&checked->info, KD_DISPATCH_PTR) ||
        kernel_field(&checked->info, KD_QUEUE_PTR) || !has_arguments(checked))
        return;
    const struct item *load = checked->first;
    while (load < checked->end && !is_scalar_load(load))
        load++;
    if (load == checked->end || !loads_through_entry_value(checked, load))
        return;
    checked->lacks_arguments = diags_wants(checked->diags, WARNING_KERNEL_ARGUMENTS);
    diag_warning(checked->diags, WARNING_KERNEL_ARGUMENTS, load->where,
                 "'%s' has arguments, but gets no pointer to load them from; write %s 1", checked->info.name,
                 directive_of(KD_KERNARG_SEGMENT_PTR));
    note_field(checked, KD_KERNARG_SEGMENT_PTR);
}

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->argument > b->argument) - (a->argument < b->argument);
}

static bool is_global_pointer(const struct metadata_node *argument, const char *kind)
{
    if (strcmp(kind, "global_buffer") != 0)
        return false;
    const char *space = metadata_text(argument, ".address_space");
    return strcmp(space, "private") != 0 && strcmp(space, "local") != 0 && strcmp(space, "region") != 0;
}

const struct metadata_node *pointer_argument_at(const struct checked_kernel *checked, int64_t offset)
{
    METADATA_EACH (argument, metadata_find(checked->info.metadata, ".args")) {
        if (metadata_number(argument, ".offset") == offset &&
            metadata_number(argument, ".size") == POINTER_SIZE &&
            is_global_pointer(argument, kind_of(argument)))
            return argument;
    }
    return NULL;
}

/* A value may be a structure of smaller parts. But then no more is skipped before it than those
 * parts need. */
static bool is_misaligned(const struct span *span, uint64_t free_from)
{
    if ((span->size != 2 && span->size != 4 && span->size != 8) || span->start % span->size == 0)
        return false;
    return strcmp(span->kind, "by_value") != 0 || span->start - free_from >= (span->start & -span->start);
}

static location place_of(const struct span *span, const char *key)
{
    return metadata_find(span->argument, key)->where;
}

/* `before` reaches furthest of those that start no later. Returns false after a warning. */
static bool check_span(struct diags *diags, const struct span *span, const struct span *before,
                       const struct metadata_node *segment)
{
    const uint64_t free_from = before ? before->start + before->size : 0;
    const unsigned fixed_size = hidden_size(span->argument);
    if (span->start > segment->number || span->size > segment->number - span->start) {
        diag_warning(diags, WARNING_METADATA_ARGUMENTS, place_of(span, ".offset"),
                     "this argument of %" PRId64 " bytes at offset %" PRId64 " lies outside the %" PRIu64
                     " bytes of the kernarg segment",
                     (int64_t)span->size, (int64_t)span->start, segment->number);
        diag_note(diags, segment->where, "the segment's size is given here");
    } else if (before && span->size && span->start < free_from) {
        diag_warning(diags, WARNING_METADATA_ARGUMENTS, place_of(span, ".offset"),
                     "this argument at offset %" PRIu64 " overlaps another; the next free offset is %" PRIu64,
                     span->start, free_from);
        diag_note(diags, place_of(before, ".offset"), "this one takes bytes %" PRIu64 " to %" PRIu64,
                  before->start, free_from - 1);
    } else if (span->size < POINTER_SIZE && is_global_pointer(span->argument, span->kind)) {
        diag_warning(diags, WARNING_METADATA_ARGUMENTS, place_of(span, ".size"),
                     "a global_buffer is a pointer of %d bytes, not %" PRIu64, POINTER_SIZE, span->size);
    } else if (fixed_size && span->size != fixed_size) {
        diag_warning(diags, WARNING_METADATA_ARGUMENTS, place_of(span, ".size"),
                     "a %s has %u bytes, not %" PRIu64, span->kind, fixed_size, span->size);
    } else if (is_misaligned(span, free_from)) {
        diag_warning(diags, WARNING_METADATA_ARGUMENTS, place_of(span, ".offset"),
                     "this argument's offset, %" PRIu64 ", is no multiple of its size, %" PRIu64
                     ", so a host that packs the arguments as a structure puts it elsewhere",
                     span->start, span->size);
    } else {
        return true;
    }
    return false;
}

static void check_segment_alignment(struct diags *diags, const struct metadata_node *entry)
{
    const struct metadata_node *alignment = metadata_find(entry, ".kernarg_segment_align");
    if (__builtin_popcountll(alignment->number) != 1) {
        diag_warning(diags, WARNING_METADATA_VALUE, alignment->where,
                     ".kernarg_segment_align must be a power of two, not %" PRId64,
                     (int64_t)alignment->number);
        return;
    }
    METADATA_EACH (argument, alignment->number < POINTER_SIZE ? metadata_find(entry, ".args") : NULL) {
        if (is_global_pointer(argument, kind_of(argument))) {
            diag_untidy(diags, WARNING_METADATA_ARGUMENTS, alignment->where,
                        ".kernarg_segment_align is %" PRIu64 ", but a pointer needs %d", alignment->number,
                        POINTER_SIZE);
            diag_note(diags, argument->where, "this argument is one");
            return;
        }
    }
}

/* Only the first fault is reported, since one wrong size moves all that follows it. */
void check_argument_layout(struct diags *diags, const struct metadata_node *entry, struct arena *arena)
{
    check_segment_alignment(diags, entry);
    const struct metadata_node *arguments = metadata_find(entry, ".args");
    if (!arguments || !arguments->count)
        return;
    struct span *spans = ARENA_ARRAY(arena, struct span, arguments->count), *end = spans;
    bool is_sorted = true;
    METADATA_EACH (argument, arguments) {
        *end = (struct span){(uint64_t)metadata_number(argument, ".offset"),
                             (uint64_t)metadata_number(argument, ".size"), argument, kind_of(argument)};
        is_sorted &= end == spans || end[-1].start <= end->start;
        end++;
    }
    if (!is_sorted)
        qsort(spans, arguments->count, sizeof *spans, compare_spans);
    const struct metadata_node *segment = metadata_find(entry, ".kernarg_segment_size");
    const struct span *before = NULL;
    for (const struct span *span = spans; span < end && check_span(diags, span, before, segment); span++)
        before = span->size ? span : before;
}
