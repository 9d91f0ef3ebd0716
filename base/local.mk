libcore_a_SOURCES += base/arena.c base/arena.h
libcore_a_SOURCES += base/buffer.c base/buffer.h
libcore_a_SOURCES += base/diag.c base/diag.h
libcore_a_SOURCES += base/job.h
libcore_a_SOURCES += base/names.c base/names.h
libcore_a_SOURCES += base/source.c base/source.h
libcore_a_SOURCES += base/suggestion.c base/suggestion.h
libcore_a_SOURCES += base/vec.c base/vec.h
