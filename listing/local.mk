libcore_a_SOURCES += listing/kernel.c listing/kernel.h
libcore_a_SOURCES += listing/encoding.c
libcore_a_SOURCES += listing/item.c listing/item.h
libcore_a_SOURCES += listing/source.c listing/source.h
libcore_a_SOURCES += listing/info.c listing/info.h
libcore_a_SOURCES += listing/summary.c listing/summary.h
