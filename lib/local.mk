libcore_a_SOURCES += lib/guard.c
libcore_a_SOURCES += lib/pipeline.c lib/pipeline.h
libcore_a_SOURCES += lib/target.c lib/target.h
libcore_a_SOURCES += lib/binary.c lib/binary.h
libcore_a_SOURCES += lib/inspect.c lib/inspect.h
libcore_a_SOURCES += lib/explain.c lib/explain.h
libcore_a_SOURCES += lib/sarif.c lib/sarif.h
