core_sources += passes/hazards/reach.c passes/hazards/reach.h
core_sources += passes/hazards/scoreboard.c passes/hazards/scoreboard.h
core_sources += passes/hazards/search.c passes/hazards/search.h
