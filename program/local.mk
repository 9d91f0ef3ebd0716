core_sources += program/append.c
core_sources += program/assertions.c program/assertions.h
core_sources += program/builtins.c program/builtins.h
core_sources += program/editable.h
core_sources += program/emit.c program/emit.h
core_sources += program/evaluate.c program/evaluate.h
core_sources += program/expr.c program/expr.h
core_sources += program/expr_print.c
core_sources += program/finish.c
core_sources += program/fixup.c program/fixup.h
core_sources += program/layout.c program/layout.h
core_sources += program/managed.h
core_sources += program/packing.c program/packing.h
core_sources += program/pc_sequence.c program/pc_sequence.h
core_sources += program/placement.h
core_sources += program/program.c program/program.h
core_sources += program/readers.c program/readers.h
core_sources += program/spelling.c program/spelling.h

include program/dwarf/local.mk
include program/kernel/local.mk
include program/metadata/local.mk

core_sources += program/symbol.c
