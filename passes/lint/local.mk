core_sources += passes/lint/findings.c passes/lint/findings.h
core_sources += passes/lint/hazards.c passes/lint/hazards.h
core_sources += passes/lint/lint.c passes/lint/lint.h
core_sources += passes/lint/rule.h
core_sources += passes/lint/waits.c passes/lint/waits.h
core_sources += passes/lint/stories.c passes/lint/stories.h
