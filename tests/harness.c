/* Assembles each file under tests/cases in process, and compares the result with the file's own comments.
 * Every mismatch is printed as FILE:LINE before the case fails. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/render.h"
#include "cli/input.h"
#include "tests/expectation.h"
#include "tests/suite.h"

struct trial {
    const char *path;
    struct job job;
    struct settings settings;
    struct expectations expectations;
    struct program *program; /* NULL if the options were refused */
    struct buffer output;
    unsigned mismatches;
};

/* Check passes a test only its index. */
static glob_t case_paths;

static void mismatch(struct trial *trial, uint32_t line, const char *format, ...) PRINTF_LIKE(3);

static void mismatch(struct trial *trial, uint32_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%u: %s\n", trial->path, line, arena_vformat(&trial->job.arena, format, arguments));
    va_end(arguments);
    trial->mismatches++;
}

static char **split_words(struct arena *arena, const char *text)
{
    VEC(char *) words = {0};
    char *rest;
    char *word = strtok_r(arena_string(arena, text, strlen(text)), " \t", &rest);
    for (; word; word = strtok_r(NULL, " \t", &rest))
        *VEC_PUSH(arena, &words) = word;
    *VEC_PUSH(arena, &words) = NULL;
    return words.at;
}

static const char *join_words(struct arena *arena, const char *text, const char *separator)
{
    struct buffer joined = {.arena = arena};
    for (char **word = split_words(arena, text); *word; word++)
        buffer_printf(&joined, "%s%s", joined.size ? separator : "", *word);
    return buffer_string(&joined);
}

static void assemble(struct trial *trial, const char *flags, bool drops_items)
{
    struct settings *settings = &trial->settings;
    settings_init(settings, &trial->job, find_command(NULL));
    settings->request.output = OUTPUT_RELOCATABLE;
    settings->request.drops_items = drops_items;
    trial->job.diags.error_limit = 0;
    add_input_path(settings, trial->path);
    if (!read_command_options(settings, split_words(&trial->job.arena, flags)) || !load_inputs(settings))
        return;
    struct result result;
    ck_assert(pipeline_run(&trial->job, &settings->request, &result) != OUTCOME_OUT_OF_MEMORY);
    trial->program = result.programs ? result.programs[0] : NULL;
    trial->output = result.output;
}

/* Text from a macro or an included file is also at each line that led to it. What has no place is at
 * line 1. */
static bool is_at_line(struct trial *trial, location where, uint32_t line)
{
    struct sources *sources = &trial->job.sources;
    if (where == NO_LOCATION)
        return line == 1;
    for (; where != NO_LOCATION; where = sources_find(sources, where)->parent) {
        struct place place = sources_place(sources, where);
        if (place.line == line && strcmp(place.file, trial->path) == 0)
            return true;
    }
    return false;
}

static void add_hex(struct buffer *out, const uint8_t *bytes, size_t size)
{
    for (size_t index = 0; index < size; index++)
        buffer_printf(out, "%s%02x", out->size ? " " : "", bytes[index]);
}

static void compare_bytes(struct trial *trial, uint32_t line, const char *expected, const char *actual)
{
    struct arena *arena = &trial->job.arena;
    if (strcmp(join_words(arena, expected, ""), join_words(arena, actual, "")) != 0)
        mismatch(trial, line, "expected the bytes [%s], found [%s]", expected, actual);
}

/* A program with errors has no layout, so only instructions have bytes. */
static void add_item_bytes(struct buffer *out, const struct section *section, const struct item *item)
{
    uint32_t end = item == VEC_LAST(&section->items) ? section->size : item[1].offset;
    if (section->bytes)
        add_hex(out, section->bytes + item->offset, end - item->offset);
    else if (item->kind == ITEM_INSTRUCTION)
        add_hex(out, (const uint8_t *)item->instruction.words, item->instruction.size);
}

static void add_item_text(struct buffer *out, const struct program *program, const struct item *item)
{
    if (item->kind != ITEM_INSTRUCTION)
        return;
    struct buffer pending = {.arena = out->arena};
    if (item->expr)
        expr_print(item->expr, &pending);
    isa_print(&program->target, &item->instruction, item->expr ? buffer_string(&pending) : NULL, out);
    buffer_add_char(out, ' ');
}

static void check_items(struct trial *trial, const struct expectation *expectation)
{
    struct arena *arena = &trial->job.arena;
    struct buffer found = {.arena = arena};
    VEC_EACH (section, &trial->program->sections) {
        VEC_EACH (item, &(*section)->items) {
            if (!is_at_line(trial, item->where, expectation->line))
                continue;
            if (expectation->kind == EXPECT_ENCODING)
                add_item_bytes(&found, *section, item);
            else
                add_item_text(&found, trial->program, item);
        }
    }
    const char *actual = join_words(arena, buffer_string(&found), " ");
    if (expectation->kind == EXPECT_ENCODING)
        compare_bytes(trial, expectation->line, expectation->text, actual);
    else if (strcmp(join_words(arena, expectation->text, " "), actual) != 0)
        mismatch(trial, expectation->line, "expected the listing '%s', found '%s'", expectation->text,
                 actual);
}

/* The first line that names a section checks it against all that do. */
static void check_section(struct trial *trial, const struct expectation *first)
{
    struct arena *arena = &trial->job.arena;
    struct buffer expected = {.arena = arena}, actual = {.arena = arena};
    size_t length = strcspn(first->text, ": ");
    if (first->text[length] != ':')
        return; /* an ordinary comment */
    VEC_EACH (other, &trial->expectations.all) {
        if (other->kind != EXPECT_SECTION || strncmp(other->text, first->text, length + 1) != 0)
            continue;
        if (other < first)
            return;
        buffer_add_string(&expected, other->text + length + 1);
    }
    const char *name = arena_string(arena, first->text, length);
    const struct section *section = program_find_section(trial->program, name);
    if (!section || (section->size && !section->bytes)) {
        mismatch(trial, first->line, "section %s was not made, or has no bytes", name);
        return;
    }
    add_hex(&actual, section->bytes, section->size);
    compare_bytes(trial, first->line, buffer_string(&expected), buffer_string(&actual));
}

static bool meets(struct trial *trial, const struct diagnostic *diagnostic,
                  const struct expectation *expectation)
{
    static const enum expectation_kind kinds[] = {
        [SEVERITY_NOTE] = EXPECT_NOTE, [SEVERITY_WARNING] = EXPECT_WARNING, [SEVERITY_ERROR] = EXPECT_ERROR};
    return kinds[diagnostic->severity] == expectation->kind &&
           (strstr(diagnostic->message, expectation->text) ||
            (diagnostic->rule && strcmp(diagnostic->rule, expectation->text) == 0)) &&
           is_at_line(trial, diagnostic->where, expectation->line);
}

static void check_drawn(struct trial *trial, const struct expectation *expectation)
{
    VEC_EACH (diagnostic, &trial->job.diags.all) {
        if (meets(trial, diagnostic, expectation))
            return;
    }
    mismatch(trial, expectation->line, "expected a diagnostic with '%s'", expectation->text);
}

static void check_foreseen(struct trial *trial, const struct diagnostic *diagnostic)
{
    VEC_EACH (expectation, &trial->expectations.all) {
        if (meets(trial, diagnostic, expectation))
            return;
    }
    mismatch(trial, sources_place(&trial->job.sources, diagnostic->where).line, "unexpected %s: %s",
             diagnostic->severity == SEVERITY_ERROR ? "error" : "warning", diagnostic->message);
}

static void check_all(struct trial *trial)
{
    VEC_EACH (expectation, &trial->expectations.all) {
        if (expectation->kind == EXPECT_FLAGS)
            continue;
        if (expectation->kind >= EXPECT_ERROR)
            check_drawn(trial, expectation);
        else if (!trial->program)
            mismatch(trial, expectation->line, "nothing was assembled");
        else if (expectation->kind == EXPECT_SECTION)
            check_section(trial, expectation);
        else
            check_items(trial, expectation);
    }
    VEC_EACH (diagnostic, &trial->job.diags.all) {
        if (diagnostic->severity != SEVERITY_NOTE)
            check_foreseen(trial, diagnostic);
    }
}

static struct buffer all_results(struct trial *trial)
{
    struct buffer all = {.arena = &trial->job.arena};
    for (uint32_t index = 0; index < trial->job.diags.all.count; index++)
        render_diagnostic(&trial->job, index, false, &all);
    buffer_add(&all, trial->output.data, trial->output.size);
    return all;
}

/* The command line lets lines share items, which must change no byte and no message. */
static void check_without_items(struct trial *trial, const char *flags)
{
    struct trial again = {.path = trial->path};
    job_init(&again.job);
    assemble(&again, flags, true);
    const struct buffer expected = all_results(trial), actual = all_results(&again);
    if (actual.size != expected.size || (actual.size && memcmp(actual.data, expected.data, actual.size) != 0))
        mismatch(trial, 1, "the bytes or messages differ where lines share items");
    arena_reset(&again.job.arena);
}

START_TEST(source_case)
{
    struct trial trial = {.path = case_paths.gl_pathv[_i]};
    job_init(&trial.job);
    struct arena *arena = &trial.job.arena;
    ck_assert_int_eq(chdir(arena_string(arena, trial.path, (size_t)directory_length(trial.path))), 0);

    struct file_contents file;
    ck_assert_int_eq(read_file(arena, trial.path, &file), 0);
    trial.expectations = read_expectations(arena, &file);
    const struct expectation *first = trial.expectations.all.at;
    if (first && first->kind == EXPECT_FLAGS && trial.expectations.all.count > 1) {
        assemble(&trial, first->text, false);
        check_all(&trial);
        check_without_items(&trial, first->text);
    } else {
        mismatch(&trial, 1, "a case starts with '// flags:', and expects something");
    }
    arena_reset(arena);
    ck_assert_msg(!trial.mismatches, "%s: %u mismatches", trial.path, trial.mismatches);
}
END_TEST

Suite *test_suite(void)
{
    const char *root = getenv("SRCDIR");
    struct arena arena = {0};
    Suite *suite = suite_create("cases");
    if (!root || root[0] != '/') {
        fputs("SRCDIR must be the absolute path of the source tree\n", stderr);
        return suite;
    }
    glob(arena_format(&arena, "%s/tests/cases/*/*.s", root), 0, NULL, &case_paths);
    glob(arena_format(&arena, "%s/tests/cases/*/*/*.s", root), GLOB_APPEND, NULL, &case_paths);
    arena_reset(&arena);
    for (size_t index = 0; index < case_paths.gl_pathc; index++) {
        TCase *test = tcase_create(case_paths.gl_pathv[index] + strlen(root) + strlen("/tests/cases/"));
        tcase_add_loop_test(test, source_case, (int)index, (int)index + 1);
        suite_add_tcase(suite, test);
    }
    return suite;
}
