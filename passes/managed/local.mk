core_sources += passes/managed/busy_sgprs.c
core_sources += passes/managed/control.c
core_sources += passes/managed/copies.c
core_sources += passes/managed/discards.c
core_sources += passes/managed/divergence.c
core_sources += passes/managed/dump.c
core_sources += passes/managed/emit.c
core_sources += passes/managed/indexing.c
core_sources += passes/managed/lines.c
core_sources += passes/managed/managed.c passes/managed/managed.h
core_sources += passes/managed/marking.c
core_sources += passes/managed/modes.c
core_sources += passes/managed/ordered_section.c
core_sources += passes/managed/plan.h
core_sources += passes/managed/registers.c
core_sources += passes/managed/repair_priority.c
core_sources += passes/managed/structure.c
core_sources += passes/managed/wide_writes.c
core_sources += passes/managed/wwm_vgprs.c passes/managed/wwm_vgprs.h

include passes/managed/frame/local.mk
