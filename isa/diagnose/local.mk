core_sources += isa/diagnose/explain.h
core_sources += isa/diagnose/explain_arguments.c
core_sources += isa/diagnose/explain_mnemonic.c
core_sources += isa/diagnose/suspect.h
core_sources += isa/diagnose/suspect_checks.c
core_sources += isa/diagnose/suspect_numbers.c
