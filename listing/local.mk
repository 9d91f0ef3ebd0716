libcore_a_SOURCES += listing/kernel.c listing/kernel.h
