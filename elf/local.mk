core_sources += elf/archive.c elf/archive.h
core_sources += elf/compression.c elf/compression.h
core_sources += elf/file.c elf/file.h
core_sources += elf/file_read.c
core_sources += elf/file_write.c
core_sources += elf/header.c elf/header.h
core_sources += elf/note.c elf/note.h
core_sources += elf/object.h
core_sources += elf/read.c elf/read.h
core_sources += elf/read_linked.c
core_sources += elf/relocation.c elf/relocation.h
core_sources += elf/symbol_table.c elf/symbol_table.h
core_sources += elf/write.c

include elf/bundle/local.mk
include elf/link/local.mk
