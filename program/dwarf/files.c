/* The directories and files in a line table's header. */
#include "program/dwarf/dwarf.h"

struct file_entry {
    const struct debug_file *file;
    const char *name;
    uint32_t directory;
};

struct file_table {
    struct dwarf_writer *out;
    struct arena *arena;
    struct names directory_names;
    VEC(const char *) directories; /* from number 1 on; 0 is where the compiler ran */
    struct file_entry *entries;    /* by number */
    uint32_t count;

    /* Version 5 keeps its strings apart, each once. */
    struct dwarf_writer strings;
    struct names known_strings;
    VEC(uint32_t) string_offsets;
};

static uint32_t directory_number(struct file_table *table, const char *path, size_t length)
{
    const struct name *name = names_intern(&table->directory_names, path, length);
    if (name->number == table->directories.count)
        *VEC_PUSH(table->arena, &table->directories) = name->text;
    return name->number + 1;
}

/* A file that is not given a directory of its own has the start of its path as one. */
static struct file_entry entry_for(struct file_table *table, const struct debug_file *file,
                                   const struct debug_file *root)
{
    const char *name = file->name, *slash = strrchr(name, '/');
    if (*file->directory && !(root->name && strcmp(file->directory, root->directory) == 0))
        return (struct file_entry){file, name,
                                   directory_number(table, file->directory, strlen(file->directory))};
    if (!slash || !slash[1])
        return (struct file_entry){file, name, 0};
    return (struct file_entry){file, slash + 1,
                               directory_number(table, name, slash == name ? 1 : (size_t)(slash - name))};
}

static bool number_files(struct file_table *table, const struct debug_info *debug)
{
    const struct debug_file *stray = NULL;
    table->count = debug->files.count + 1;
    table->entries = ARENA_ARRAY(table->arena, struct file_entry, table->count);
    VEC_EACH (file, &debug->files) {
        if (file->number < table->count)
            table->entries[file->number] = entry_for(table, file, &debug->root);
        else if (!stray)
            stray = file;
    }
    if (stray) {
        uint32_t missing = 1;
        while (table->entries[missing].file)
            missing++;
        return diag_error(&table->out->program->job->diags, stray->where,
                          "there is a file %u but no file %u; number the files from 1, without gaps",
                          stray->number, missing);
    }
    table->entries[0] =
        debug->root.name ? (struct file_entry){&debug->root, debug->root.name, 0} : table->entries[1];
    return true;
}

static void write_older_lists(const struct file_table *table)
{
    struct dwarf_writer *out = table->out;
    VEC_EACH (directory, &table->directories)
        dwarf_string(out, *directory);
    dwarf_byte(out, 0);
    for (uint32_t number = 1; number < table->count; number++) {
        dwarf_string(out, table->entries[number].name);
        dwarf_unsigned(out, table->entries[number].directory);
        dwarf_unsigned(out, 0); /* its time and size are unknown */
        dwarf_unsigned(out, 0);
    }
    dwarf_byte(out, 0);
}

static void write_shared_string(struct file_table *table, const char *text)
{
    const uint32_t number = names_intern_string(&table->known_strings, text)->number;
    if (number == table->string_offsets.count) {
        *VEC_PUSH(table->arena, &table->string_offsets) = dwarf_position(&table->strings);
        dwarf_string(&table->strings, text);
    }
    dwarf_reference(table->out, RELOC_ABS32, table->strings.section, table->string_offsets.at[number]);
}

static void write_column(struct dwarf_writer *out, unsigned content, enum dwarf_form form)
{
    dwarf_unsigned(out, content);
    dwarf_unsigned(out, form);
}

static void write_directories(struct file_table *table)
{
    const struct program *program = table->out->program;
    const struct debug_file *root = &program->debug->root;
    const char *start = root->name && *root->directory ? root->directory : program->debug_options.directory;
    dwarf_byte(table->out, 1);
    write_column(table->out, DW_LNCT_PATH, DW_FORM_LINE_STRP);
    dwarf_unsigned(table->out, table->directories.count + 1);
    write_shared_string(table, start ? start : "");
    VEC_EACH (directory, &table->directories)
        write_shared_string(table, *directory);
}

/* Every entry has the same columns, and there is no value that means "no checksum". */
static void write_entries(struct file_table *table)
{
    struct dwarf_writer *out = table->out;
    const struct file_entry *end = table->entries + table->count;
    bool with_md5 = true, with_source = false;
    for (const struct file_entry *entry = table->entries; entry < end; entry++) {
        with_md5 &= entry->file->has_md5;
        with_source |= entry->file->source != NULL;
    }
    dwarf_byte(out, 2 + with_md5 + with_source);
    write_column(out, DW_LNCT_PATH, DW_FORM_LINE_STRP);
    write_column(out, DW_LNCT_DIRECTORY_INDEX, DW_FORM_UDATA);
    if (with_md5)
        write_column(out, DW_LNCT_MD5, DW_FORM_DATA16);
    if (with_source)
        write_column(out, DW_LNCT_LLVM_SOURCE, DW_FORM_LINE_STRP);

    dwarf_unsigned(out, table->count);
    for (const struct file_entry *entry = table->entries; entry < end; entry++) {
        write_shared_string(table, entry->name);
        dwarf_unsigned(out, entry->directory);
        if (with_md5)
            buffer_add(&out->bytes, entry->file->md5, MD5_SIZE);
        if (with_source)
            write_shared_string(table, entry->file->source ? entry->file->source : "");
    }
}

void dwarf_write_files(struct dwarf_writer *out)
{
    struct program *program = out->program;
    struct arena *arena = &program->job->arena;
    struct file_table table = {
        .out = out, .arena = arena, .directory_names.arena = arena, .known_strings.arena = arena};
    if (!number_files(&table, program->debug))
        return;
    if (debug_dwarf_version(program) < 5) {
        write_older_lists(&table);
        return;
    }
    table.strings = dwarf_open(program, ".debug_line_str", SHF_MERGE | SHF_STRINGS);
    write_directories(&table);
    write_entries(&table);
    dwarf_close(&table.strings);
}
