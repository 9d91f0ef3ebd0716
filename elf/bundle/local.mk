core_sources += elf/bundle/bundle.c elf/bundle/bundle.h
core_sources += elf/bundle/container.c elf/bundle/container.h
core_sources += elf/bundle/expand.c
