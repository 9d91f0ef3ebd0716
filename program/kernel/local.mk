core_sources += program/kernel/fields.c
core_sources += program/kernel/info.c program/kernel/info.h
core_sources += program/kernel/kernel.c program/kernel/kernel.h
core_sources += program/kernel/legacy_header.c program/kernel/legacy_header.h
core_sources += program/kernel/preset.c program/kernel/preset.h
core_sources += program/kernel/read.c
core_sources += program/kernel/values.c
