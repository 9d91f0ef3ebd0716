core_sources += program/dwarf/debug.c program/dwarf/debug.h
core_sources += program/dwarf/dwarf.c program/dwarf/dwarf.h
core_sources += program/dwarf/files.c
core_sources += program/dwarf/frames.c
core_sources += program/dwarf/lines.c
core_sources += program/dwarf/source.c
core_sources += program/dwarf/unit.c
