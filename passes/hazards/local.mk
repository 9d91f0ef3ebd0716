core_sources += passes/hazards/hazard_reach.c passes/hazards/hazard_reach.h
core_sources += passes/hazards/hazard_search.c passes/hazards/hazard_search.h
core_sources += passes/hazards/loads.c passes/hazards/loads.h
