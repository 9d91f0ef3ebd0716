/* Runs the programs in `.debug_line`, and makes a `.loc` of each row. All units share one list of files. */
#include "lift/dwarf/reader.h"

struct line_table {
    uint64_t version, code_step, line_range, first_special;
    int64_t line_base;
    bool starts_as_statement;
    const uint8_t *operand_counts; /* from opcode 1 on */
    VEC(const char *) directories;
    VEC(struct debug_file) files; /* each has number 0 until a row uses it */
};

struct line_lifter {
    struct lifter *lifter;
    struct names paths; /* a file's number is 1 + its path's */
    uint32_t sequence_count;
    struct line_table table;

    struct spot address;
    struct line_position position;
    int64_t last_row; /* the offset of the sequence's last `.loc`, or -1 */
};

static void add_directory(struct line_lifter *lines, const char *path)
{
    struct line_table *table = &lines->table;
    if (table->directories.count && *path != '/' && *table->directories.at[0])
        path = arena_format(lines->lifter->arena, "%s/%s", table->directories.at[0], path);
    *VEC_PUSH(lines->lifter->scratch, &table->directories) = path;
}

static void add_file(struct line_lifter *lines, struct debug_file file, uint64_t directory)
{
    struct line_table *table = &lines->table;
    file.name = *file.name ? file.name : "-";
    file.directory =
        *file.name != '/' && directory < table->directories.count ? table->directories.at[directory] : "";
    *VEC_PUSH(lines->lifter->scratch, &table->files) = file;
}

static void read_older_lists(struct line_lifter *lines, struct dwarf_reader *header, const char *start)
{
    add_directory(lines, start);
    for (const char *path; *(path = read_string(header));)
        add_directory(lines, path);
    add_file(lines, (struct debug_file){.name = ""}, UINT64_MAX); /* there is no file 0 */
    for (const char *name; *(name = read_string(header));) {
        add_file(lines, (struct debug_file){.name = name}, read_unsigned(header));
        read_unsigned(header); /* its time and size */
        read_unsigned(header);
    }
}

/* From version 5 on, a list first describes its columns. */
static void read_list(struct line_lifter *lines, struct dwarf_reader *header, bool has_files)
{
    const uint64_t column_count = read_number(header, 1);
    const struct dwarf_reader first_column = *header;
    for (uint64_t i = 0; i < 2 * column_count; i++)
        read_unsigned(header);
    for (uint64_t left = read_unsigned(header); left && !header->broken; left--) {
        struct dwarf_reader columns = first_column;
        struct debug_file file = {0};
        uint64_t directory = 0;
        for (uint64_t i = 0; i < column_count; i++) {
            const uint64_t content = read_unsigned(&columns);
            const struct dwarf_value value = read_value(header, read_unsigned(&columns));
            if (content == DW_LNCT_PATH)
                file.name = value.text;
            else if (content == DW_LNCT_DIRECTORY_INDEX)
                directory = value.number;
            else if (content == DW_LNCT_LLVM_SOURCE && value.text && *value.text)
                file.source = value.text;
            else if (content == DW_LNCT_MD5 && value.bytes)
                file.has_md5 = memcpy(file.md5, value.bytes, MD5_SIZE);
        }
        if (!file.name)
            header->broken = true;
        else if (has_files)
            add_file(lines, file, directory);
        else
            add_directory(lines, file.name);
    }
}

static bool read_header(struct line_lifter *lines, struct dwarf_reader *unit, const char *directory)
{
    struct line_table *table = &lines->table;
    table->directories.count = table->files.count = 0;
    table->version = read_number(unit, 2);
    read_part(unit, table->version >= 5 ? 2 : 0); /* the sizes of an address and of a segment selector */
    struct dwarf_reader header = read_part(unit, read_number(unit, unit->offset_size));
    table->code_step = read_number(&header, 1);
    read_part(&header, table->version >= 4); /* operations in an instruction */
    table->starts_as_statement = read_number(&header, 1);
    table->line_base = ((int64_t)read_number(&header, 1) ^ -INT8_MIN) + INT8_MIN; /* a signed byte */
    table->line_range = read_number(&header, 1);
    table->first_special = read_number(&header, 1);
    table->operand_counts = unit->draft->section->bytes + read_part(&header, table->first_special - 1).at;
    if (table->version < 5) {
        read_older_lists(lines, &header, directory);
    } else {
        read_list(lines, &header, false);
        read_list(lines, &header, true);
    }
    return !header.broken && table->line_range && table->version >= 2 && table->version <= 5;
}

static uint32_t file_number(struct line_lifter *lines, struct debug_file *file)
{
    struct program *program = lines->lifter->program;
    if (file->number)
        return file->number;
    struct debug_info *debug = program_debug(program);
    debug->wants_unit = true;
    if (lines->table.version >= 5 && !debug->root.name) {
        debug->root = lines->table.files.at[0];
        debug->root.number = 0;
    }
    /* llvm-mc gives no second number to the main file. */
    if (debug->root.name && !strcmp(file->name, debug->root.name) &&
        !strcmp(file->directory, debug->root.directory))
        return 0;
    const char *path = arena_format(lines->lifter->scratch, "%s/%s", file->directory, file->name);
    file->number = names_intern_string(&lines->paths, path)->number + 1;
    if (file->number > debug->files.count)
        debug_add_file(program, file);
    return file->number;
}

static void add_mark(struct line_lifter *lines, uint32_t offset, enum rank rank, struct debug_mark mark)
{
    struct lifter *lifter = lines->lifter;
    mark.place = program_add_symbol(lifter->program, NULL, NO_LOCATION);
    mark.place->kind = SYMBOL_LABEL;
    mark.place->section = lines->address.draft->section;
    mark.place->value = offset;
    lift_mark(lifter, lines->address.draft, rank,
              &(struct item){.kind = ITEM_LABEL,
                             .offset = offset,
                             .label = mark.place,
                             .mark = arena_copy(lifter->arena, &mark, sizeof mark)});
}

/* A linker leaves the rows of code that it discarded at an address such as 0. Padding takes no `.loc`. */
static void add_row(struct line_lifter *lines)
{
    const struct draft *draft = lines->address.draft;
    const int64_t offset = lines->address.offset;
    struct line_position position = lines->position;
    lines->position.flags = lines->position.discriminator = 0;
    if (!draft || !draft->code.count || (uint64_t)offset >= draft->section->size || draft->claimed[offset] ||
        position.file >= lines->table.files.count)
        return;
    const struct item *item = lift_instruction_at(draft, (uint32_t)offset);
    if (item && item->offset != offset)
        return;
    position.file = file_number(lines, &lines->table.files.at[position.file]);
    add_mark(lines, (uint32_t)offset, RANK_LINE,
             (struct debug_mark){.kind = MARK_LINE, .position = position});
    lines->last_row = offset;
}

/* Else the last line would also be that of any code after it which has none. */
static void end_sequence(struct line_lifter *lines)
{
    const struct draft *draft = lines->address.draft;
    if (lines->last_row >= 0 && (uint64_t)lines->address.offset < draft->section->size) {
        uint32_t end = (uint32_t)lines->address.offset;
        while (end > lines->last_row && draft->claimed[end] && draft->claimed[end - 1])
            end--;
        const struct item *item = draft->claimed[end] ? NULL : lift_instruction_at(draft, end);
        const char *name = arena_format(lines->lifter->arena, ".Lsequence%u", lines->sequence_count++);
        add_mark(lines, item ? item->offset : end, RANK_END_LABEL,
                 (struct debug_mark){.kind = MARK_SEQUENCE,
                                     .sequence_label = lift_new_symbol(lines->lifter, name)});
    }
}

static void start_sequence(struct line_lifter *lines)
{
    lines->address = (struct spot){0};
    lines->position =
        (struct line_position){.file = 1, .line = 1, .is_statement = lines->table.starts_as_statement};
    lines->last_row = -1;
}

static void advance(struct line_lifter *lines, uint64_t bytes)
{
    lines->address.offset = (int64_t)((uint64_t)lines->address.offset + bytes);
}

static void run_extended(struct line_lifter *lines, struct dwarf_reader operation)
{
    const uint64_t opcode = read_number(&operation, 1);
    if (opcode == DW_LNE_END_SEQUENCE) {
        end_sequence(lines);
        start_sequence(lines);
    } else if (opcode == DW_LNE_SET_ADDRESS) {
        const struct spot address = read_address(&operation);
        lines->address = address.offset < 0 ? (struct spot){0} : address;
        lines->last_row = -1;
    } else if (opcode == DW_LNE_SET_DISCRIMINATOR) {
        lines->position.discriminator = (uint32_t)read_unsigned(&operation);
    }
}

static void run_standard(struct line_lifter *lines, struct dwarf_reader *unit, uint64_t opcode)
{
    const struct line_table *table = &lines->table;
    struct line_position *position = &lines->position;
    switch (opcode) {
    case DW_LNS_EXTENDED:
        run_extended(lines, read_part(unit, read_unsigned(unit)));
        break;
    case DW_LNS_COPY:
        add_row(lines);
        break;
    case DW_LNS_ADVANCE_PC:
        advance(lines, read_unsigned(unit) * table->code_step);
        break;
    case DW_LNS_ADVANCE_LINE:
        position->line += (uint32_t)read_signed(unit);
        break;
    case DW_LNS_SET_FILE:
        position->file = (uint32_t)read_unsigned(unit);
        break;
    case DW_LNS_SET_COLUMN:
        position->column = (uint32_t)read_unsigned(unit);
        break;
    case DW_LNS_NEGATE_STMT:
        position->is_statement = !position->is_statement;
        break;
    case DW_LNS_SET_BASIC_BLOCK:
        position->flags |= LINE_BASIC_BLOCK;
        break;
    case DW_LNS_CONST_ADD_PC:
        advance(lines, (UINT8_MAX - table->first_special) / table->line_range * table->code_step);
        break;
    case DW_LNS_FIXED_ADVANCE_PC:
        advance(lines, read_number(unit, 2));
        break;
    case DW_LNS_SET_PROLOGUE_END:
        position->flags |= LINE_PROLOGUE_END;
        break;
    case DW_LNS_SET_EPILOGUE_BEGIN:
        position->flags |= LINE_EPILOGUE_BEGIN;
        break;
    case DW_LNS_SET_ISA:
        position->isa = (uint32_t)read_unsigned(unit);
        break;
    default:
        for (unsigned i = 0; i < table->operand_counts[opcode - 1]; i++)
            read_unsigned(unit);
    }
}

static void run_program(struct line_lifter *lines, struct dwarf_reader *unit)
{
    const struct line_table *table = &lines->table;
    for (start_sequence(lines); has_more(unit);) {
        const uint64_t opcode = read_number(unit, 1), special = opcode - table->first_special;
        if (opcode < table->first_special) {
            run_standard(lines, unit, opcode);
            continue;
        }
        advance(lines, special / table->line_range * table->code_step);
        lines->position.line += (uint32_t)(table->line_base + (int64_t)(special % table->line_range));
        add_row(lines);
    }
}

bool lift_line_tables(struct lifter *lifter, struct dwarf_units *units)
{
    struct line_lifter lines = {.lifter = lifter, .paths.arena = lifter->scratch};
    bool is_whole = true;
    for (struct dwarf_reader all = read_section(lifter, ".debug_line"); has_more(&all);) {
        const uint32_t known = *number_map_at(&units->by_line_table, all.at);
        struct dwarf_reader unit = read_unit(&all);
        unit.broken |=
            !read_header(&lines, &unit, known == NUMBER_ABSENT ? "" : units->directories.at[known]);
        run_program(&lines, &unit);
        is_whole &= !unit.broken;
    }
    return is_whole;
}
