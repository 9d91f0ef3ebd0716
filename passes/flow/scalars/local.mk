core_sources += passes/flow/scalars/results.c
core_sources += passes/flow/scalars/scalar.c passes/flow/scalars/scalar.h
core_sources += passes/flow/scalars/step.c passes/flow/scalars/step.h
core_sources += passes/flow/scalars/tables.c
