/* --print and --trace: registers as text. */
#include <ctype.h>
#include <stdlib.h>

#include "sim/machine.h"

enum { FLUSH_SIZE = 1 << 16, MAX_KEPT_TEXT = 1 << 30 };

struct shown_register {
    struct reg reg;
    const struct number_type *type; /* NULL for hexadecimal */
};

struct watch {
    const char *label;
    uint64_t address;
    VEC(struct shown_register) registers;
};

/* ---- Reading LABEL:REG[/TYPE],... ---- */

static const char *read_index(const char *text, int64_t *index)
{
    char *end = NULL;
    if (text && isdigit((unsigned char)*text))
        *index = strtoll(text, &end, 10);
    return end;
}

static bool read_numbered(const char *text, size_t length, struct reg *reg)
{
    static const char *const prefixes[] = {
        [FILE_SGPR] = "s", [FILE_TTMP] = "ttmp", [FILE_VGPR] = "v", [FILE_AGPR] = "a"};
    enum register_file file = 0;
    while (file < COUNT_OF(prefixes) && strncmp(text, prefixes[file], strlen(prefixes[file])) != 0)
        file++;
    if (file == COUNT_OF(prefixes))
        return false;
    const char *at = text + strlen(prefixes[file]);
    const bool is_range = *at == '[';
    int64_t first = 0;
    at = read_index(at + is_range, &first);
    int64_t last = first;
    if (at && is_range && *at == ':')
        at = read_index(at + 1, &last);
    return at && at + is_range == text + length && (!is_range || *at == ']') &&
           !register_range(file, first, last, reg);
}

static bool read_register(struct machine *machine, const char *text, size_t length,
                          struct shown_register *shown)
{
    const size_t name_length = strcspn(text, "/,");
    if (!register_named(isa_find_word(text, name_length), &shown->reg) &&
        !read_numbered(text, name_length, &shown->reg))
        return diag_error(machine->diags, NO_LOCATION,
                          "cannot print '%.*s'; expected a register such as v1, s[4:5] or vcc",
                          (int)name_length, text);
    shown->type =
        name_length < length ? number_type_named(text + name_length + 1, length - name_length - 1) : NULL;
    if (name_length < length && !shown->type)
        return diag_error(machine->diags, NO_LOCATION, "cannot print '%.*s'; a type is " NUMBER_TYPE_NAMES,
                          (int)length, text);
    if (shown->type && shown->type->size == 8 && shown->reg.count == 1 &&
        register_file(shown->reg.first) != FILE_SPECIAL)
        shown->reg.count = 2;
    return true;
}

/* A label may hold a colon, and so may a range of registers. */
static const char *label_end(const char *text)
{
    const char *end = NULL;
    for (const char *at = text; *at && *at != '[' && *at != ','; at++)
        end = *at == ':' ? at : end;
    return end;
}

bool read_watches(struct machine *machine)
{
    VEC_EACH (text, &machine->launch->prints) {
        const char *at = label_end(*text);
        if (!at)
            return diag_error(machine->diags, NO_LOCATION, "cannot print '%s'; expected LABEL:REG[/TYPE],...",
                              *text);
        struct watch watch = {.label = arena_string(machine->arena, *text, (size_t)(at - *text))};
        if (!label_address(machine, watch.label, &watch.address))
            return diag_error(machine->diags, NO_LOCATION, "%s has no label '%s' in its code",
                              machine->executable->program->path, watch.label);
        for (size_t length; *at++; at += length) {
            length = strcspn(at, ",");
            if (!read_register(machine, at, length, VEC_PUSH(machine->arena, &watch.registers)))
                return false;
        }
        *VEC_PUSH(machine->arena, &machine->watches) = watch;
    }
    return true;
}

bool is_watched(const struct machine *machine, uint64_t address)
{
    VEC_EACH (watch, &machine->watches) {
        if (watch->address == address)
            return true;
    }
    return false;
}

/* ---- Printing ---- */

static void print_value(struct scalar scalar, const struct number_type *type, struct buffer *out)
{
    const unsigned size = type ? type->size : sizeof(uint32_t);
    buffer_add_char(out, ' ');
    if (scalar.unwritten << (64 - 8 * size))
        buffer_add_char(out, '?');
    else if (type)
        number_print(type, scalar.value, out);
    else
        buffer_printf(out, "0x%08" PRIx32, (uint32_t)scalar.value);
}

static void print_line(const struct machine *machine, const struct wave *wave, struct shown_register shown,
                       uint64_t lanes)
{
    struct buffer *out = machine->text;
    buffer_add_string(out, "  ");
    if (shown.reg.first == REG_SCC)
        buffer_add_string(out, "scc");
    else
        register_print(shown.reg, out);
    buffer_add_char(out, ':');
    if (!is_vector(shown.reg))
        print_value(read_scalar(wave, shown.reg), shown.type, out);
    for (unsigned lane = 0; is_vector(shown.reg) && lane < machine->lanes; lane++) {
        struct scalar scalar = {0, 0};
        for (unsigned i = 0, row = shown.reg.first - REG_V0; i < shown.reg.count; i++) {
            scalar.value |= (uint64_t)wave->vectors[row + i][lane] << 32 * i;
            scalar.unwritten |= (uint64_t)unwritten_bits(wave, row + i, lane) << 32 * i;
        }
        if (lanes >> lane & 1)
            print_value(scalar, shown.type, out);
        else
            buffer_add_string(out, " -");
    }
    buffer_add_char(out, '\n');
}

/* A line for each dword, or for each pair if the type has 64 bits. */
static void print_register(const struct machine *machine, const struct wave *wave,
                           struct shown_register shown, uint64_t lanes)
{
    const unsigned stride = shown.type && shown.type->size == 8 ? 2 : 1;
    for (unsigned i = 0; i < shown.reg.count; i += stride) {
        const struct reg part = {(uint16_t)(shown.reg.first + i),
                                 (uint8_t)(i + 1 < shown.reg.count ? stride : 1), HALF_NONE};
        print_line(machine, wave, (struct shown_register){part, shown.type}, lanes);
    }
}

static void print_heading(const struct machine *machine, const struct wave *wave, uint64_t exec)
{
    buffer_add_string(machine->text, ": ");
    print_wave(machine, wave, machine->text);
    buffer_printf(machine->text, ", exec 0x%0*" PRIx64, (int)machine->lanes / 4, exec);
}

static void pass_text_on(struct machine *machine)
{
    const struct launch *launch = machine->launch;
    if (machine->text->size > MAX_KEPT_TEXT)
        refuse_step(machine, "the prints and the trace pass the limit of 1 GiB");
    if (launch->flush && machine->text->size > FLUSH_SIZE && !launch->flush(launch->context, machine->text)) {
        machine->has_stopped = true;
        machine->end = RUN_REFUSED;
    }
}

void print_watches(struct machine *machine, const struct wave *wave, const struct step *step)
{
    VEC_EACH (watch, &machine->watches) {
        if (watch->address != step->address)
            continue;
        buffer_add_string(machine->text, watch->label);
        print_heading(machine, wave, wave_exec(wave));
        buffer_add_char(machine->text, '\n');
        VEC_EACH (shown, &watch->registers)
            print_register(machine, wave, *shown, wave_exec(wave));
    }
    pass_text_on(machine);
}

static void print_place(struct machine *machine, struct step *step)
{
    const struct place place = sources_place(machine->diags->sources, step_where(machine, step));
    if (place.line)
        buffer_printf(machine->text, "%s:%u:%u", place.file, place.line, place.column);
    else
        buffer_printf(machine->text, "%s+0x%x", place.file ? place.file : "", place.column);
}

/* Without the suffix that nobody writes. */
static void print_instruction(const struct machine *machine, const struct instruction *instruction)
{
    struct buffer *out = machine->text;
    const size_t name_end = out->size + strlen(isa_name(instruction));
    const char *suffix = suffix_text(SUFFIX_E32);
    isa_print(&machine->target, instruction, NULL, out);
    if (out->size > name_end && strncmp(buffer_string(out) + name_end, suffix, strlen(suffix)) == 0) {
        out->size -= strlen(suffix);
        memmove(out->data + name_end, out->data + name_end + strlen(suffix), out->size - name_end);
    }
}

void print_trace(struct machine *machine, const struct wave *wave, struct step *step, uint64_t exec)
{
    if (!step->next)
        return;
    print_place(machine, step);
    print_heading(machine, wave, exec);
    buffer_add_string(machine->text, ": ");
    print_instruction(machine, &step->instruction);
    buffer_add_char(machine->text, '\n');
    struct operand operands[MAX_OPERANDS];
    const unsigned count =
        machine->has_stopped ? 0 : isa_operands(&machine->target, &step->instruction, operands);
    for (struct operand *operand = operands; operand < operands + count; operand++) {
        if (!operand->writes || operand->kind != OPERAND_REGISTER || operand->reg.first == REG_NULL)
            continue;
        operand->reg.first += operand == operands ? machine->result_index : 0;
        print_register(machine, wave, (struct shown_register){operand->reg, NULL},
                       step->traits & TRAIT_IGNORES_EXEC ? wave->all_lanes : exec);
    }
    machine->result_index = 0;
    pass_text_on(machine);
}
