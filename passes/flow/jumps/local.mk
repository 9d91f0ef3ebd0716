core_sources += passes/flow/jumps/aim.c
core_sources += passes/flow/jumps/tail_calls.c
core_sources += passes/flow/jumps/trace.c passes/flow/jumps/trace.h
