/* Runs the lines of examples.txt, whose opening comment says how to write one. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/instructions.h"
#include "tests/suite.h"

enum { LANE = 21 };

static uint64_t value_of(const char *word)
{
    char *end;
    if (!strchr(word, '.') && !strstr(word, "inf") && !strstr(word, "nan"))
        return strtoull(word, NULL, 0);
    const double real = strtod(word, &end);
    return *end == 'd' ? double_bits(real) : single_bits((float)real);
}

static void fill(lane_row *rows, uint64_t value)
{
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        rows[0][lane] = (uint32_t)value;
        rows[1][lane] = (uint32_t)(value >> 32);
    }
}

static void set_inputs(const struct operation *operation, char *words, struct operation_rows *rows)
{
    unsigned source = 0;
    for (char *rest, *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        while (source < operation->source_count && operation->sources[source].is_constant)
            source++;
        if (!strcmp(word, "flag")) {
            rows->values.flags_in = UINT64_MAX;
        } else if (!strncmp(word, "mode=", 5)) {
            rows->values.mode = (uint32_t)value_of(word + 5);
        } else if (!strncmp(word, "was=", 4)) {
            fill(rows->previous, operation->reads_result ? value_of(word + 4) : 0);
        } else {
            ck_assert_uint_lt(source, operation->source_count);
            fill(rows->sources[source++], value_of(word));
        }
    }
}

static void check_example(const char *processor, char *line, struct buffer *faults)
{
    static struct operation_rows rows;
    char *inputs = strchr(line, ';'), *outputs = strstr(line, "->"), expected[40];
    ck_assert_msg(inputs && outputs && sscanf(outputs + 2, "%39s", expected) == 1, "%s", line);
    *inputs++ = *outputs++ = '\0';
    const struct operation operation = operation_from_text(processor, line);
    prepare_rows(&operation, 32, &rows);
    set_inputs(&operation, inputs, &rows);
    operation.run(&operation, &rows.values);

    const unsigned lane = LANE % rows.values.lanes, bits = 32 * operation.result.count;
    const bool flag = operation.flags_out.count && rows.values.flags_out >> lane & 1;
    const uint64_t result = ((uint64_t)rows.result[1][lane] << 32 | rows.result[0][lane]) & low_bits(bits);
    if (result != (value_of(expected) & low_bits(bits)) || flag != (strstr(outputs, "flag") != NULL))
        buffer_printf(faults, "\n%s gave %#" PRIx64 "%s, not%s", line, result, flag ? " flag" : "",
                      outputs + 1);
}

START_TEST(each_example_gives_its_result)
{
    struct arena arena = {0};
    struct buffer faults = {.arena = &arena};
    FILE *file =
        fopen(arena_format(&arena, "%s/tests/unit/isa/semantics/examples.txt", getenv("SRCDIR")), "r");
    ck_assert_ptr_nonnull(file);
    const char *processor = "";
    unsigned count = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "#\n")] = '\0';
        if (line[0] == ' ') {
            check_example(processor, line, &faults);
            count++;
        } else if (line[0]) {
            processor = arena_format(&arena, "%s", line);
        }
    }
    fclose(file);
    ck_assert_uint_gt(count, 0);
    ck_assert_msg(!faults.size, "%.3000s", buffer_string(&faults));
    arena_reset(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("operations");
    TCase *cases = tcase_create("operations");
    tcase_add_test(cases, each_example_gives_its_result);
    suite_add_tcase(suite, cases);
    return suite;
}
