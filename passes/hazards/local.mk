core_sources += passes/hazards/loads.c passes/hazards/loads.h
core_sources += passes/hazards/reach.c passes/hazards/reach.h
core_sources += passes/hazards/search.c passes/hazards/search.h
