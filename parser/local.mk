libcore_a_SOURCES += parser/kernel_directives.c
