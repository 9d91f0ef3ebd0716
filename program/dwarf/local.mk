core_sources += program/dwarf/debug.c program/dwarf/debug.h
core_sources += program/dwarf/dwarf.c program/dwarf/dwarf.h
core_sources += program/dwarf/dwarf_files.c
core_sources += program/dwarf/dwarf_frames.c
core_sources += program/dwarf/dwarf_lines.c
core_sources += program/dwarf/dwarf_source.c
core_sources += program/dwarf/dwarf_unit.c
