core_sources += elf/bundle/bundle.c elf/bundle/bundle.h
core_sources += elf/bundle/compressed.c
core_sources += elf/bundle/container.c elf/bundle/container.h
core_sources += elf/bundle/host_elf.c
core_sources += elf/bundle/host_windows.c
core_sources += elf/bundle/offload_binary.c
core_sources += elf/bundle/write.c elf/bundle/write.h
