core_sources += passes/lint/findings.c passes/lint/findings.h
core_sources += passes/lint/lint.c passes/lint/lint.h
core_sources += passes/lint/lint_comments.c passes/lint/lint_comments.h
core_sources += passes/lint/rule.h
