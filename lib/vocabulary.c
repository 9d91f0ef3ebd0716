#include "lib/vocabulary.h"

#include "passes/flow/stage.h"
#include "passes/managed/managed.h"

const char *vocabulary_word(enum vocabulary vocabulary, unsigned index)
{
    if (vocabulary == PASS_NAMES)
        return managed_pass_name(index);
    if (vocabulary == WARNING_NAMES)
        return warning_name(index);
    if (vocabulary == RULE_NAMES)
        return index < RULE_COUNT ? lint_rules[index].name : NULL;
    return index < COUNT_OF(processors) ? processors[index].name : NULL;
}

bool request_stage(struct request *request, const char *name)
{
    request->lint.stage = stage_named(name, strlen(name));
    return request->lint.stage != STAGE_UNKNOWN;
}
