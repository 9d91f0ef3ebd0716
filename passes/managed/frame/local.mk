core_sources += passes/managed/frame/arguments.c
core_sources += passes/managed/frame/code.c
core_sources += passes/managed/frame/entries.c
core_sources += passes/managed/frame/frame.c passes/managed/frame/frame.h
core_sources += passes/managed/frame/incoming.c
core_sources += passes/managed/frame/layout.c
core_sources += passes/managed/frame/registers.c
core_sources += passes/managed/frame/uses.c
