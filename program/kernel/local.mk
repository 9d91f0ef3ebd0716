core_sources += program/kernel/kernel.c program/kernel/kernel.h
core_sources += program/kernel/kernel_code.c program/kernel/kernel_code.h
core_sources += program/kernel/kernel_fields.c
core_sources += program/kernel/kernel_read.c
core_sources += program/kernel/kernel_values.c
