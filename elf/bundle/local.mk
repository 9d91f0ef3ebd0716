core_sources += elf/bundle/bundle.c elf/bundle/bundle.h
core_sources += elf/bundle/bundle_expand.c
core_sources += elf/bundle/container.c elf/bundle/container.h
