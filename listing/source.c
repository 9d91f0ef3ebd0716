/* Prints a whole program: its target, each section with its labels, the other symbols, and the metadata. */
#include "listing/source.h"

#include <inttypes.h>

#include "base/number_map.h"
#include "listing/debug.h"
#include "listing/item.h"
#include "listing/kernel.h"
#include "listing/symbol.h"
#include "program/spelling.h"

/* Where the line for an instruction of up to three words stands in the output. */
struct printed_line {
    struct line_key {
        uint32_t words[3];
        uint16_t form;
        uint8_t size, wave_size;
    } key;
    uint32_t start, size;
};

struct printer {
    struct listing listing;
    const struct listing_options *options;
    struct printed_line *printed; /* recent ones, by a hash of their first words */
    uint32_t printed_mask;
    uint8_t *roles;     /* by symbol */
    unsigned wave_size; /* that a reader of the text so far assumes */
};

enum { ADDRESS_COLUMN = 64, USUAL_LINE_SIZE = 56 };

void name_nameless_symbols(struct program *program)
{
    unsigned next = 0;
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        while (!symbol->name) {
            struct name *name =
                names_intern_string(&program->names, arena_format(&program->job->arena, ".Ltmp%u", next++));
            if (!name->symbol) {
                name->symbol = symbol;
                symbol->name = name;
            }
        }
    }
}

static void print_section_header(const struct section *section, struct buffer *out)
{
    buffer_add_string(out, "\n\t.section ");
    symbol_print(&(struct symbol){.name = section->name}, out);
    buffer_add_string(out, ",\"");
    for (const struct spelling *flag = section_flag_letters; flag->text; flag++) {
        if (section->flags & flag->value)
            buffer_add_string(out, flag->text);
    }
    const struct spelling *type = spelling_of_value(section_type_names, section->type);
    if (type)
        buffer_printf(out, "\",@%s", type->text);
    else
        buffer_printf(out, "\",@0x%x", section->type);
    if (section->flags & SHF_MERGE)
        buffer_printf(out, ",%u", section->entry_size);
    if (section->linked_to)
        print_symbol_after(",", section->linked_to, out);
    else if (section->flags & SHF_LINK_ORDER)
        buffer_add_string(out, ",0");
    if (section->group) {
        print_symbol_after(",", section->group, out);
        buffer_add_string(out, section->comdat ? ",comdat" : "");
    }
    if (section->unique)
        buffer_printf(out, ",unique,%u", section->unique - 1);
    buffer_add_char(out, '\n');
}

/* States the section's alignment, unless an item will. */
static void print_section_alignment(const struct section *section, uint32_t first, uint32_t end,
                                    struct buffer *out)
{
    for (uint32_t i = first; i < end; i++) {
        const struct item *item = &section->items.at[i];
        if (item->kind == ITEM_ALIGN && item->align.boundary >= section->alignment)
            return;
    }
    if (section->alignment > 1)
        buffer_printf(out, "\t.p2align %d\n", __builtin_ctz(section->alignment));
}

/* LLVM has no such directive, and must be given the size as an option. 0 leaves the size as it is. */
static void state_wave_size(struct printer *printer, unsigned wave_size)
{
    if (!wave_size || wave_size == printer->wave_size)
        return;
    buffer_printf(printer->listing.out, "\t.ifdef .gfxas\n\t.wave_size %u\n\t.endif\n", wave_size);
    printer->wave_size = wave_size;
}

/* That of the item, or of the one that its labels lead to, so that it is stated above a function's name. */
static unsigned wave_size_at(const struct item *item, const struct item *end)
{
    while (item + 1 < end && item->kind == ITEM_LABEL)
        item++;
    if (item->kind == ITEM_DESCRIPTOR)
        return item->kernel->target.wave_size;
    return item->kind == ITEM_INSTRUCTION ? item->instruction.wave_size : 0;
}

static void print_digits(uint64_t value, unsigned count, struct buffer *out)
{
    for (char *digits = buffer_extend(out, count); count--; value >>= 4)
        digits[count] = "0123456789abcdef"[value & 15];
}

/* Adds a comment to the line that starts at `start` and has just been ended. */
static void append_address(const struct section *section, const struct item *item, size_t start,
                           struct buffer *out)
{
    size_t width = --out->size - start;
    size_t gap = width < ADDRESS_COLUMN ? ADDRESS_COLUMN - width : 1;
    memset(buffer_extend(out, gap), ' ', gap);
    uint64_t address = section->address + item->offset;
    buffer_add_string(out, "; ");
    print_digits(address, address >> 32 ? 16 : 8, out);
    buffer_add_char(out, ':');
    for (unsigned at = 0; at < item->instruction.size; at += 4) {
        buffer_add_char(out, ' ');
        for (unsigned byte = 4; byte--;)
            print_digits(section->bytes[item->offset + at + byte], 2, out);
    }
    buffer_add_char(out, '\n');
}

static bool has_key(const struct item *item)
{
    return item->kind == ITEM_INSTRUCTION && !item->expr && !item->as_data && !item->reason &&
           !item->instruction.address_dwords &&
           item->instruction.size <= sizeof(((struct line_key *)0)->words);
}

static struct printed_line *line_for(const struct printer *printer, const struct item *item)
{
    const uint32_t *words = item->instruction.words;
    return &printer->printed[hash_number((uint64_t)words[1] << 32 | words[0]) & printer->printed_mask];
}

/* Most instructions come many times, and a copy of the line costs far less than the line. Returns the end of
 * the run of those that have keys, which may be empty. */
static const struct item *print_or_repeat(struct printer *printer, const struct item *item,
                                          const struct item *end)
{
    enum { AHEAD = 8 };
    struct buffer *out = printer->listing.out;
    for (; item < end && has_key(item) && item->instruction.wave_size == printer->wave_size &&
           out->size < INT32_MAX;
         item++) {
        if (end - item > AHEAD)
            __builtin_prefetch(line_for(printer, item + AHEAD));
        const struct instruction *code = &item->instruction;
        const struct line_key key = {
            {code->words[0], code->words[1], code->words[2]}, code->form, code->size, code->wave_size};
        struct printed_line *line = line_for(printer, item);
        const uint32_t start = (uint32_t)out->size;
        /* Two lines that share a place would else drive each other out. */
        if (line->size && memcmp(&line->key, &key, sizeof key) != 0 &&
            (!line[1].size || memcmp(&line[1].key, &key, sizeof key) == 0))
            line++;
        if (memcmp(&line->key, &key, sizeof key) != 0) {
            listing_item(&printer->listing, item);
            line->key = key;
            line->size = (uint32_t)out->size - start;
        } else {
            char *copy = buffer_extend(out, line->size);
            memcpy(copy, out->data + line->start, line->size);
        }
        line->start = start;
    }
    return item;
}

static void print_item(struct printer *printer, const struct section *section, const struct item *item)
{
    struct buffer *out = printer->listing.out;
    if (item->kind == ITEM_LABEL) {
        const enum symbol_role role = printer->roles[item->label->index];
        if (role == ROLE_DESCRIPTOR || (role == ROLE_IDLE && !item->mark))
            return;
        declare_label(item->label, role, out);
    }
    const size_t start = out->size;
    if (!item->generated)
        listing_item(&printer->listing, item);
    if (printer->options->addresses && item->kind == ITEM_INSTRUCTION && section->bytes)
        append_address(section, item, start, out);
}

static bool is_left_out_of_outline(const struct section *section, const struct item *item)
{
    if (item->kind != ITEM_INSTRUCTION || item->instruction.is_suspect)
        return false;
    const struct expr *expr = item->expr;
    return !expr ||
           (item->instruction.pending == PENDING_BRANCH && expr->op == EXPR_SYMBOL &&
            symbol_is_temporary(expr->symbol) && expr->symbol->section == section && !expr->symbol->expr &&
            expr->symbol->value % 4 == 0 && (uint64_t)expr->symbol->value < section->size);
}

/* One word stands for the run, which may be empty. Returns its end. */
static const struct item *print_run_as_zeros(const struct section *section, const struct item *first,
                                             const struct item *end, struct buffer *out)
{
    const struct item *item = first;
    while (item < end && is_left_out_of_outline(section, item))
        item++;
    if (item > first)
        buffer_add_string(out, "\t.zero 4\n");
    return item;
}

static void print_items(struct printer *printer, const struct section *section, uint32_t first, uint32_t end)
{
    const struct item *items = section->items.at;
    print_section_header(section, printer->listing.out);
    if (section->stated_address && !printer->options->function)
        buffer_printf(printer->listing.out, "\t.ifdef .gfxas\n\t.section_address %#" PRIx64 "\n\t.endif\n",
                      section->stated_address);
    print_section_alignment(section, first, end, printer->listing.out);
    if (first == end)
        return;
    for (const struct item *item = items + first; item < items + end; item++) {
        if (printer->options->is_outline)
            item = print_run_as_zeros(section, item, items + end, printer->listing.out);
        else if (!printer->options->addresses)
            item = print_or_repeat(printer, item, items + end);
        if (item == items + end)
            break;
        if (item == items + first || item[-1].kind != ITEM_LABEL)
            state_wave_size(printer, wave_size_at(item, items + end));
        print_item(printer, section, item);
        if (printer->options->drops_items)
            arena_discard(section->items.at, (size_t)(item - items) * sizeof *item);
    }
}

/* LLVM wants its triple spelt as in the options, and outside HSA several spellings are in use. */
static void print_target(const struct target *target, struct buffer *out)
{
    const bool hsa = target->os == OS_AMDHSA;
    if (hsa)
        buffer_printf(out, "\t.amdhsa_code_object_version %u\n", target->code_object_version);
    else
        buffer_add_string(out, "\t.ifdef .gfxas\n");
    buffer_add_string(out, "\t.amdgcn_target \"");
    target_print_id(target, out);
    buffer_add_string(out, hsa ? "\"\n" : "\"\n\t.endif\n");
}

/* LLVM has no such directive. */
static void print_assertions(const struct program *program, struct buffer *out)
{
    static const char *const kinds[] = {[ASSERT_DISTANCE] = "distance",
                                        [ASSERT_ORDER] = "order",
                                        [ASSERT_OFFSETS] = "offsets",
                                        [ASSERT_PC_LABELS] = "pc_labels"};
    if (!program->assertions.count)
        return;
    buffer_add_string(out, "\t.ifdef .gfxas\n");
    VEC_EACH (assertion, &program->assertions) {
        buffer_printf(out, "\t.assert_%s ", kinds[assertion->kind]);
        if (assertion->from) {
            expr_print(assertion->from, out);
            buffer_add_string(out, ", ");
        }
        if (assertion->to && assertion->kind != ASSERT_OFFSETS) {
            expr_print(assertion->to, out);
            buffer_add_string(out, ", ");
        }
        if (assertion->kind == ASSERT_DISTANCE)
            buffer_printf(out, "%" PRId64 ", ", assertion->distance);
        print_quoted(assertion->why, strlen(assertion->why), out);
        buffer_add_char(out, '\n');
    }
    buffer_add_string(out, "\t.endif\n");
}

static void print_program(struct printer *printer)
{
    struct program *program = printer->listing.program;
    struct buffer *out = printer->listing.out;
    if (program->lost_dwarf)
        buffer_add_string(
            out, "\t// DWARF other than the line table is left out, since it cannot follow the code.\n");
    if (program->debug)
        listing_debug_heading(program->debug, out);
    VEC_EACH (kernel, &program->kernels) {
        printer->roles[(*kernel)->entry->index] = ROLE_ENTRY;
        printer->roles[(*kernel)->descriptor->index] = ROLE_DESCRIPTOR;
        declare_before_descriptor(*kernel, out);
    }
    VEC_EACH (each, &program->sections) {
        const struct section *section = *each;
        if (!section->items.count || !section->items.at[0].generated)
            print_items(printer, section, 0, section->items.count);
    }
    buffer_add_char(out, '\n');
    VEC_EACH (kernel, &program->kernels)
        declare_after_descriptor(*kernel, out);
    VEC_EACH (symbol, &program->symbols) {
        /* Compilers leave ten such constants for each function. If one is needed, its absence draws an error.
         */
        if (!(printer->options->is_outline && (*symbol)->kind == SYMBOL_CONSTANT &&
              (*symbol)->binding == STB_LOCAL))
            declare_other_symbol(*symbol, printer->roles[(*symbol)->index], out);
    }
    if (!printer->options->is_outline)
        print_assertions(program, out);
    listing_metadata(program, out);
}

/* A function without a size runs up to the next. Temporary labels at its end may be part of its size. */
static bool is_past(const struct symbol *function, const struct item *item)
{
    const bool is_label = item->kind == ITEM_LABEL;
    if (!function->size)
        return is_label && item->label->type == STT_FUNC && item->offset > function->value;
    const uint64_t distance = item->offset - (uint64_t)function->value;
    return distance >= function->size + (is_label && symbol_is_temporary(item->label));
}

static bool defines(const struct item *item, const struct symbol *label)
{
    return item->kind == ITEM_LABEL && item->label == label;
}

static void print_function(struct printer *printer, const struct symbol *function)
{
    const struct section *section = function->section;
    uint32_t first = 0;
    while (first < section->items.count && !defines(&section->items.at[first], function))
        first++;
    uint32_t end = first;
    while (end < section->items.count && !is_past(function, &section->items.at[end]))
        end++;
    print_items(printer, section, first, end);

    struct program *program = printer->listing.program;
    VEC_EACH (kernel, &program->kernels) {
        if ((*kernel)->entry == function) {
            print_items(printer, (*kernel)->descriptor->section, 0, 0);
            listing_kernel(program, *kernel, printer->listing.out);
        }
    }
}

void listing_source(struct program *program, const struct listing_options *options, struct buffer *out)
{
    struct arena *arena = &program->job->arena;
    struct target defaults = {0};
    target_select(&defaults, program->target.processor);
    const uint32_t slots = memo_size(options->is_outline || options->function ? 0 : program->item_count);
    struct printer printer = {.listing = {.program = program, .out = out, .operand.arena = arena},
                              .options = options,
                              .printed = ARENA_ARRAY(arena, struct printed_line, slots + 1),
                              .printed_mask = slots - 1,
                              .roles = ARENA_ARRAY(arena, uint8_t, program->symbols.count),
                              .wave_size = defaults.wave_size};
    VEC_EACH (symbol, &program->symbols) {
        if (program->editable.count && !(*symbol)->name && !(*symbol)->used)
            printer.roles[(*symbol)->index] = ROLE_IDLE;
    }
    if (slots > 1) /* a buffer that grows loses its huge pages */
        buffer_grow(out, (size_t)program->item_count * USUAL_LINE_SIZE);
    name_nameless_symbols(program);
    print_target(&program->target, out);
    if (options->function)
        print_function(&printer, options->function);
    else
        print_program(&printer);
    if (options->drops_items)
        program_drop_items(program);
}
