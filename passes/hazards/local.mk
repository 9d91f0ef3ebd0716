core_sources += passes/hazards/clashes.c passes/hazards/clashes.h
core_sources += passes/hazards/missing_waits.c passes/hazards/missing_waits.h
core_sources += passes/hazards/reach.c passes/hazards/reach.h
core_sources += passes/hazards/scoreboard.c passes/hazards/scoreboard.h
core_sources += passes/hazards/search.c passes/hazards/search.h
core_sources += passes/hazards/waits.c passes/hazards/waits.h
