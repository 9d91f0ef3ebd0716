#include "base/warnings.h"

#include <stddef.h>

#define DEFINE_WARNING(constant, name) const char WARNING_##constant[] = name;
EACH_WARNING(DEFINE_WARNING)

const char *warning_name(unsigned index)
{
#define LIST_WARNING(constant, name) WARNING_##constant,
    static const char *const names[] = {EACH_WARNING(LIST_WARNING) NULL};
    return names[index];
}
