include passes/flow/jumps/local.mk
include passes/flow/scalars/local.mk

core_sources += passes/flow/call_graph.c passes/flow/call_graph.h
core_sources += passes/flow/call_sites.c
core_sources += passes/flow/callees.c passes/flow/callees.h
core_sources += passes/flow/code_map.h
core_sources += passes/flow/conditions.c passes/flow/conditions.h
core_sources += passes/flow/data.c passes/flow/data.h
core_sources += passes/flow/dataflow.c passes/flow/dataflow.h
core_sources += passes/flow/dominators.c passes/flow/dominators.h
core_sources += passes/flow/extents.c passes/flow/extents.h
core_sources += passes/flow/function.h
core_sources += passes/flow/functions.c
core_sources += passes/flow/graph.c
core_sources += passes/flow/liveness.c passes/flow/liveness.h
core_sources += passes/flow/nodes.c
core_sources += passes/flow/open_ends.c
core_sources += passes/flow/register_set.h
core_sources += passes/flow/routines.c
core_sources += passes/flow/stack.c
core_sources += passes/flow/stack_depth.c passes/flow/stack_depth.h
core_sources += passes/flow/stage.c passes/flow/stage.h
core_sources += passes/flow/usage.c passes/flow/usage.h
core_sources += passes/flow/values.c passes/flow/values.h
core_sources += passes/flow/visit.c passes/flow/visit.h
core_sources += passes/flow/walk.c passes/flow/walk.h
core_sources += passes/flow/words.c passes/flow/words.h
core_sources += passes/flow/worklist.c passes/flow/worklist.h
